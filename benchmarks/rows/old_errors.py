"""A pull request in a large project, under `old-errors: ignore`.

W is git's own search for the workflow's commits, plus F.
"""

from __future__ import annotations

import subprocess
from collections.abc import Iterator
from pathlib import Path

from generate import STRICT, History, generate
from timing import FLOOR, GATE, Bench, Job, Row, once

from recursive_gate.files import CONFIG_FILE

RUNS, COMMITS, FILES, ROUNDS = 1_000, 30_000, 30_000, 5
FOLDERS = (".recursive", ".codex", "rlm")


def build(folder: Path) -> None:
    generate(folder, RUNS, COMMITS, FILES)
    add_pull_request(folder)


def add_pull_request(folder: Path) -> None:
    """`landed` is main with the setting, and `work` adds a run to it."""
    with subprocess.Popen(
        ["git", "fast-import", "--quiet", "--force"], cwd=folder, stdin=subprocess.PIPE
    ) as importer:
        assert importer.stdin
        importer.stdin.write(b"reset refs/heads/landed\nfrom refs/heads/main^0\n\n")
        history = History(importer.stdin, FILES)
        history.rng.seed(2)
        history.commits = 2 * COMMITS  # This sets the dates, which must follow those of main.
        config = {CONFIG_FILE: f"{STRICT}old-errors: ignore\n"}
        history.run(f"{RUNS + 1}-work", history.commit("landed", "Ignore old errors", config))
    if importer.returncode:
        raise SystemExit("git fast-import failed")


def rows(bench: Bench) -> Iterator[Row]:
    if bench.quick:
        return
    folder = bench.repository("old-errors", build)
    search = Job(["git", "rev-list", "--full-history", "work", "--", *FOLDERS], folder)
    command = [GATE, "check", "--base", "landed", "--head", "work", "--merge"]
    check = Job(command, folder, exits=(0,), cold=True)

    work = "1,000 runs, `old-errors: ignore`: a pull request that adds one"
    ratio = bench.ratio(check, search, Job(FLOOR, folder), rounds=ROUNDS)
    yield Row(f"{work}, cold", ratio, "W", 1.5)
    yield Row(f"{work}, peak memory", once(check).megabytes, "MB", 100)
