"""A change of 20,000 files that 5,000 `**` patterns take in, against a tenth of each."""

from __future__ import annotations

import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from generate import GATES, importing, locked
from timing import A_TENTH, GATE, SLOW_ROUNDS, Bench, Job, Row

from recursive_gate.files import CONFIG_FILE

PATTERNS, FILES_EACH = 5_000, 4
# A pattern, and the files that it takes in. The plain text that tells patterns apart is first, inside or last.
SHAPES = (
    ("src/part{n}/**/*.py", "src/part{n}/deep/file{k}.py"),
    ("src/**/part{n}/*.py", "src/deep/part{n}/file{k}.py"),
    ("src/**/*_part{n}.py", "src/deep/file{k}_part{n}.py"),
)
ADDENDUM = ".recursive/run/0001-work/addenda/03-implementation-summary.addendum-01.md"


def build(size: int, folder: Path) -> None:
    """Each branch passes only if every file is taken in: `listed` by a file list, `ignored` by `ignore-paths`."""
    patterns, code = [], {}
    for number in range(size):
        pattern, file = SHAPES[number % len(SHAPES)]
        patterns.append(pattern.format(n=number))
        code |= {file.format(n=number, k=k): f"# {number} {k}\n" for k in range(FILES_EACH)}
    with importing(folder, files=100) as history:
        main = history.commit("main", "Adopt the gate", {CONFIG_FILE: "require-run: [src/]\n"}, history.start())
        tip, written = history.run("0001-work", main)
        main = history.commit("main", "Merge the run", written, main, tip)

        entries = "".join(f"- `{pattern}`\n" for pattern in patterns)
        addendum = locked("", f"\n## Files Changed\n\n{entries}\n{GATES}")
        history.commit("listed", "Generate", {ADDENDUM: addendum, **code}, main)

        config = f"require-run: [src/]\nignore-paths: {json.dumps(patterns)}\n"
        history.commit("ignored", "Generate", code, history.commit("ignored", "Ignore", {CONFIG_FILE: config}, main))


def rows(bench: Bench) -> Iterator[Row]:
    folders = [bench.repository(f"{size}-patterns", partial(build, size)) for size in (PATTERNS, PATTERNS // 10)]
    for where, branch in (("in a file list", "listed"), ("in the configuration", "ignored")):
        check = [GATE, "check", "--no-cache", "--merge", "--base", f"{branch}~", "--head", branch]
        many, few = (Job(check, folder, exits=(0,)) for folder in folders)
        work = f"5,000 `**` patterns {where}, over 20,000 files: `check`"
        yield Row(work, bench.ratio(many, few, rounds=SLOW_ROUNDS), A_TENTH, 12)
