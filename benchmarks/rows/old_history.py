"""An old repository that has just taken up the workflow.

W is git's own search for the workflow's commits, plus F.
"""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from generate import STRICT, History, importing
from timing import FLOOR, GATE, Bench, Job, Row

from recursive_gate.files import CONFIG_FILE

COMMITS, FILES, ROUNDS = 100_000, 20_000, 5
FOLDERS = (".recursive", ".codex", "rlm")
PLAN = ".recursive/run/0001-work/02-to-be-plan.md"


def build(folder: Path) -> None:
    """`run` and `configured` are pull requests against main.

    `landed`, which is checked out, has merged the first.
    """
    with importing(folder, FILES, checked_out="landed") as history:
        main = busy_years(history)
        main = history.commit("main", "Adopt the gate", {CONFIG_FILE: STRICT}, main)
        tip, files = history.run("0001-work", main)
        history.branch("run", tip)
        history.commit("landed", "Merge the run", files, main, tip)
        history.commit(
            "configured", "Ignore builds", {CONFIG_FILE: f"{STRICT}ignore-paths: [build/]\n"}, tip
        )


def busy_years(history: History) -> int:
    """Short branches, each from one of the last twenty merges, so that they overlap."""
    merges = [history.start()]
    while history.commits < COMMITS:
        tip, files = history.rng.choice(merges[-20:]), {}
        for _ in range(history.rng.randint(1, 3)):
            edit = history.edit()
            tip = history.commit("work", "Work", edit, tip)
            files |= edit
        merges.append(history.commit("main", "Merge some work", files, merges[-1], tip))
    return merges[-1]


def rows(bench: Bench) -> Iterator[Row]:
    if bench.quick:
        return
    folder = bench.repository("old-history", build)
    search = Job(["git", "rev-list", "--full-history", "HEAD", "--", *FOLDERS], folder)
    check = [GATE, "check", "--base", "main", "--merge", "--head"]
    for work, job, target in (
        ("a pull request, cold", Job([*check, "run"], folder, exits=(0,), cold=True), 1.4),
        (
            "one that edits the configuration, cold",
            Job([*check, "configured"], folder, exits=(0,), cold=True),
            1.6,
        ),
        ("`log`, warm cache", Job([GATE, "log", PLAN], folder, exits=(0,)), 1.4),
        ("`export`, warm cache", Job([GATE, "export"], folder, exits=(0,)), 1.4),
    ):
        yield Row(
            f"100,000 commits: {work}",
            bench.ratio(job, search, Job(FLOOR, folder), rounds=ROUNDS),
            "W",
            target,
        )
