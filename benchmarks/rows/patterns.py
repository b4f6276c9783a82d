"""5,000 `**` patterns over 20,000 files, against a tenth of each, in processor time."""

from __future__ import annotations

import gc
import itertools
import re
import statistics
import time
from collections.abc import Callable, Iterator

from timing import A_TENTH, Bench, Row

from recursive_gate.matching.globs import PathIndex
from recursive_gate.runs.patterns import matches, translate

PATTERNS, FILES_EACH, ROUNDS, TARGET = 5_000, 4, 3, 12
# A pattern, and the files that it takes in. The plain text that tells patterns apart is first, inside or last.
SHAPES = {
    "src/part{n}/**/*.py": "src/part{n}/deep/file{k}.py",
    "src/**/part{n}/*.py": "src/deep/part{n}/file{k}.py",
    "src/**/*_part{n}.py": "src/deep/file{k}_part{n}.py",
}

Work = Callable[[list[str], list[str]], int]


def in_a_file_list(patterns: list[str], paths: list[str]) -> int:
    index = PathIndex(paths)
    return sum(len(index.select(pattern)) for pattern in patterns)


def in_the_configuration(patterns: list[str], paths: list[str]) -> int:
    translated = tuple(filter(None, map(translate, patterns)))
    return sum(matches(translated, path) for path in paths)


def seconds_for(work: Work, shape: str, size: int, turn: int) -> float:
    """Each turn has patterns of its own, so that none finds them compiled."""
    names = [f"{number}r{turn:02}" for number in range(size)]
    patterns = [shape.format(n=name) for name in names]
    paths = [SHAPES[shape].format(n=name, k=k) for name in names for k in range(FILES_EACH)]
    re.purge()
    gc.collect()
    began = time.process_time()
    taken = work(patterns, paths)
    seconds = time.process_time() - began
    if taken != len(paths):
        raise SystemExit(f"{shape} took in {taken} of {len(paths)} files")
    return seconds


def growth(work: Work, shape: str) -> float:
    """The small size runs ten times in each round, so that a busy moment is as likely to slow either."""
    turns = itertools.count()
    ratios = []
    for _ in range(ROUNDS):
        small = statistics.mean(seconds_for(work, shape, PATTERNS // 10, next(turns)) for _ in range(10))
        ratios.append(seconds_for(work, shape, PATTERNS, next(turns)) / small)
    return statistics.median(ratios)


def rows(bench: Bench) -> Iterator[Row]:
    gc.set_threshold(200_000, 20, 100)  # As the command line does.
    for where, work in (("in a file list", in_a_file_list), ("in the configuration", in_the_configuration)):
        worst = max(growth(work, shape) for shape in SHAPES)
        yield Row(f"5,000 `**` patterns {where}, over 20,000 files", worst, A_TENTH, TARGET)
