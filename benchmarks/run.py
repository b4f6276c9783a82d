"""Times the gate against its targets, and exits 1 if it misses one.

Every figure is a ratio of two things timed in the same run. F is the time that Python takes to
import click and GitPython. Each module in rows/ has a function `rows(bench)` that yields its part
of the table.
"""

from __future__ import annotations

import argparse
import compileall
import importlib
import pkgutil
import statistics
import sys
import tempfile
from pathlib import Path

import rows
from timing import FLOOR, Bench, Job, Row

import recursive_gate

PARTS = sorted(module.name for module in pkgutil.iter_modules(rows.__path__))


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, help="a repository or bundle with real runs")
    parser.add_argument(
        "--peer", metavar="CMD", help="another tool to time in the same repositories"
    )
    parser.add_argument(
        "--rounds", type=int, default=21, help="turns for work that takes under a second"
    )
    parser.add_argument(
        "--quick", action="store_true", help="leave out the repositories of 100,000 commits"
    )
    parser.add_argument(
        "--keep", type=Path, metavar="DIR", help="build the repositories here, and reuse them"
    )
    parser.add_argument(
        "--only", action="append", choices=PARTS, help="run this part alone; may be repeated"
    )
    parser.add_argument(
        "--cpu", action="store_true", help="compare processor time, for a machine that is busy"
    )
    return parser.parse_args()


def as_line(row: Row) -> str:
    figure = f"{row.measured:.2f}" if row.measured < 20 else f"{row.measured:.0f}"
    verdict = "" if row.target is None else f"at most {row.target:g}"
    if row.missed:
        verdict += ", MISSED"
    return f"| {row.work} | {figure} {row.unit} | {verdict} |"


def main() -> int:
    options = read_options()
    # pip compiles what it installs, but not an editable checkout.
    compileall.compile_dir(Path(recursive_gate.__file__).parent, quiet=1)
    missed = False
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        bench = Bench(
            kept=(options.keep or scratch).resolve(),
            scratch=scratch,
            rounds=options.rounds,
            corpus=options.corpus and options.corpus.resolve(),
            peer=options.peer,
            quick=options.quick,
            processor_time=options.cpu,
        )
        floor = statistics.median(bench.seconds(Job(FLOOR, scratch)) for _ in range(bench.rounds))
        print(f"F = {floor * 1000:.0f} ms\n\n| Work | Measured | Target |\n|---|---|---|")
        for part in options.only or PARTS:
            for row in importlib.import_module(f"rows.{part}").rows(bench):
                print(as_line(row), flush=True)
                missed |= row.missed
    if not options.corpus:
        print("\nThe rows on real projects were left out: name one with --corpus.")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
