"""`why`, against `git blame` on the file of code that most commits changed."""

from __future__ import annotations

import subprocess
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from timing import GATE, Bench, Job, Row

from rows.many_runs import LARGE, project

ROUNDS = 7


def rows(bench: Bench) -> Iterator[Row]:
    if bench.corpus:
        yield from asking_why(bench, "Corpus", bench.clone(bench.corpus))
    yield from asking_why(bench, "350 runs", project(bench, *LARGE))


def asking_why(bench: Bench, name: str, folder: Path) -> Iterator[Row]:
    log = subprocess.check_output(["git", "log", "--format=", "--name-only"], cwd=folder, text=True)
    changes = Counter(
        path for path in log.splitlines() if not path.endswith(".md") and (folder / path).is_file()
    )
    ((path, _),) = changes.most_common(1)
    blame = bench.ratio(Job(["git", "blame", "--", path], folder), rounds=ROUNDS)
    for work, target in (("PATH", path), ("PATH:LINE", f"{path}:1")):
        beyond = bench.ratio(Job([GATE, "why", target], folder, exits=(0,)), rounds=ROUNDS) - blame
        yield Row(f"{name}: `why {work}`, warm cache", beyond, "F more than `git blame`", 3)
