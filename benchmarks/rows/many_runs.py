"""Generated projects that have used the workflow for a long time."""

from __future__ import annotations

import shlex
from collections.abc import Iterator
from pathlib import Path

from generate import generate
from timing import A_TENTH, GATE, SLOW_ROUNDS, STAGED, Bench, Job, Row, once, stage_a_change

AUDIT = [GATE, "audit", "--no-cache"]
PASSES = (0,)
# Runs, commits and files.
SMALL, LARGE, HUGE = (35, 1_000, 3_000), (350, 10_000, 30_000), (1_000, 100_000, 100_000)


def project(bench: Bench, runs: int, commits: int, files: int) -> Path:
    folder = bench.repository(f"{runs}-runs", lambda folder: generate(folder, runs, commits, files))
    stage_a_change(folder)
    return folder


def rows(bench: Bench) -> Iterator[Row]:
    small, large = project(bench, *SMALL), project(bench, *LARGE)
    hook, small_hook = (Job(STAGED, folder, exits=PASSES) for folder in (large, small))
    audit, small_audit = (Job(AUDIT, folder, exits=PASSES) for folder in (large, small))
    yield Row("350 runs: `check --staged`, warm cache", bench.ratio(hook, small_hook), A_TENTH, 2)
    yield Row(
        "350 runs: `audit`, no cache",
        bench.ratio(audit, small_audit, rounds=SLOW_ROUNDS),
        A_TENTH,
        12,
    )
    yield Row("350 runs: `audit`, peak memory", once(audit).megabytes, "MB", 300)
    if bench.peer:
        peer = Job(shlex.split(bench.peer), large)
        yield Row(f"350 runs: `{bench.peer}`", bench.ratio(peer, rounds=SLOW_ROUNDS), "F")
    if bench.quick:
        return
    huge = project(bench, *HUGE)
    warm, cold = Job(STAGED, huge, exits=PASSES), Job([*STAGED, "--no-cache"], huge, exits=PASSES)
    yield Row("1,000 runs: `check --staged`, warm cache", bench.ratio(warm), "F", 4)
    yield Row("1,000 runs: `check --staged`, no cache", bench.ratio(cold, rounds=SLOW_ROUNDS), "F")
