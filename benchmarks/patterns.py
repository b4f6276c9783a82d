"""Times 5,000 `**` patterns over 20,000 files against a tenth of each: python benchmarks/patterns.py"""

from __future__ import annotations

import gc
import re
import sys
import time
from collections.abc import Callable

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


def seconds_for(work: Work, shape: str, size: int, round_: int) -> float:
    """Each round has patterns of its own, so that none finds them compiled."""
    names = [f"{number}r{round_}" for number in range(size)]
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


def main() -> int:
    gc.set_threshold(200_000, 20, 100)  # As the command line does.
    print("| Patterns | Where | Processor time | Against a tenth of that size |\n|---|---|---|---|")
    worst = 0.0
    for shape in SHAPES:
        for work in (in_a_file_list, in_the_configuration):
            small, large = [], []
            for round_ in range(ROUNDS):
                small.append(seconds_for(work, shape, PATTERNS // 10, 2 * round_))
                large.append(seconds_for(work, shape, PATTERNS, 2 * round_ + 1))
            ratio = sum(large) / sum(small)
            worst = max(worst, ratio)
            where = work.__name__.replace("_", " ")
            print(f"| `{shape.format(n='N')}` | {where} | {min(large):.1f} s | {ratio:.1f} times |", flush=True)
    return int(worst > TARGET)


if __name__ == "__main__":
    sys.exit(main())
