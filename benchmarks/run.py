"""Times the gate against F, the time that Python takes to import click and GitPython in the same run."""

from __future__ import annotations

import argparse
import compileall
import json
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from generate import generate

import recursive_gate

GATE = str(Path(sys.executable).with_name("recursive-gate"))
FLOOR = [sys.executable, "-c", "import click, git"]
STAGED = [GATE, "check", "--staged"]
SIZES = {"small": (35, 1_000, 3_000), "large": (350, 10_000, 30_000), "huge": (1_000, 100_000, 100_000)}


class Job(NamedTuple):
    command: list[str]
    folder: Path
    stdin: str = ""


class Row(NamedTuple):
    work: str
    measured: float
    unit: str
    target: float | None = None


def once(job: Job) -> tuple[float, float]:
    """Seconds, and the peak megabytes of the largest process."""
    start = time.perf_counter()
    quiet = subprocess.DEVNULL
    with subprocess.Popen(job.command, cwd=job.folder, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet) as process:
        assert process.stdin
        process.stdin.write(job.stdin.encode())
        process.stdin.close()
        _, status, usage = os.wait4(process.pid, 0)
    if job.command[0] == GATE and "guard" not in job.command and os.waitstatus_to_exitcode(status) > 1:
        raise SystemExit(f"{shlex.join(job.command)} gave no verdict in {job.folder}")
    return time.perf_counter() - start, usage.ru_maxrss / (1 << 20 if sys.platform == "darwin" else 1 << 10)


def ratio(job: Job, reference: Job, rounds: int) -> float:
    """The two take turns, so that a busy moment slows both. A first turn warms the caches."""
    once(job), once(reference)
    return statistics.median(once(job)[0] / once(reference)[0] for _ in range(rounds))


def stage_a_change(folder: Path) -> None:
    (folder / "benchmark.py").write_text("# A change for the hook to judge.\n")
    subprocess.run(["git", "add", "benchmark.py"], cwd=folder, check=True)


def on_the_corpus(folder: Path, rounds: int, peer: str | None) -> Iterator[Row]:
    floor = Job(FLOOR, folder)
    stage_a_change(folder)
    plan = next(folder.glob(".recursive/run/*/02-*.md"))
    event = json.dumps({"tool_name": "Edit", "tool_input": {"file_path": str(plan)}})
    for work, job, target in (
        ("corpus: `check --staged`, warm cache", Job(STAGED, folder), 1.5),
        ("corpus: `check`, no cache", Job([GATE, "check", "--no-cache"], folder), 4),
        ("corpus: `audit`, no cache", Job([GATE, "audit", "--no-cache"], folder), 6),
        ("corpus: `guard`, refusing an edit", Job([GATE, "guard"], folder, event), 0.6),
    ):
        yield Row(work, ratio(job, floor, rounds), "F", target)
    if peer:
        yield Row(f"corpus: `{peer}`", ratio(Job(shlex.split(peer), folder), floor, rounds), "F")


def on_generated(folders: dict[str, Path], rounds: int, peer: str | None) -> Iterator[Row]:
    small, large = folders["small"], folders["large"]
    audit = [GATE, "audit", "--no-cache"]
    tenth = "times a tenth of that size"
    yield Row("350 runs: `check --staged`, warm cache", ratio(Job(STAGED, large), Job(STAGED, small), rounds), tenth, 2)
    yield Row("350 runs: `audit`, no cache", ratio(Job(audit, large), Job(audit, small), 3), tenth, 12)
    yield Row("350 runs: `audit`, peak memory", once(Job(audit, large))[1], "MB", 300)
    if peer:
        yield Row(f"350 runs: `{peer}`", ratio(Job(shlex.split(peer), large), Job(FLOOR, large), 3), "F")
    if huge := folders.get("huge"):
        floor = Job(FLOOR, huge)
        cold = once(Job([*STAGED, "--no-cache"], huge))[0] / once(floor)[0]
        yield Row("1,000 runs: `check --staged`, warm cache", ratio(Job(STAGED, huge), floor, rounds), "F", 4)
        yield Row("1,000 runs: `check --staged`, no cache", cold, "F")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", help="a repository or bundle with real runs")
    parser.add_argument("--peer", metavar="CMD", help="another tool to time in the same repositories")
    parser.add_argument("--rounds", type=int, default=21)
    parser.add_argument("--quick", action="store_true", help="leave out the repository of 1,000 runs")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="build the repositories here, and reuse them")
    options = parser.parse_args()
    # pip compiles what it installs, but not an editable checkout.
    compileall.compile_dir(Path(recursive_gate.__file__).parent, quiet=1)
    with tempfile.TemporaryDirectory() as scratch:
        home = (options.keep or Path(scratch)).resolve()
        folders = {name: home / name for name in SIZES if name != "huge" or not options.quick}
        for name, folder in folders.items():
            if not folder.exists():
                print(f"building {folder}", file=sys.stderr)
                generate(folder, *SIZES[name])
            stage_a_change(folder)
        rows = []
        if options.corpus:
            corpus = Path(scratch, "corpus")
            subprocess.run(["git", "clone", "-q", options.corpus, corpus], check=True)
            rows += on_the_corpus(corpus, options.rounds, options.peer)
        rows += on_generated(folders, options.rounds, options.peer)
        floor = statistics.median(once(Job(FLOOR, home))[0] for _ in range(options.rounds))
    print(f"F = {floor * 1000:.0f} ms\n\n| Work | Measured | Target |\n|---|---|---|")
    for work, measured, unit, target in rows:
        verdict = f"at most {target:g}{', MISSED' if measured > target else ''}" if target else ""
        print(f"| {work} | {measured:.{2 if measured < 20 else 0}f} {unit} | {verdict} |")
    return int(any(row.target and row.measured > row.target for row in rows))


if __name__ == "__main__":
    sys.exit(main())
