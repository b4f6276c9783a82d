"""Expands brace patterns such as `src/{a,b}.ts`, within limits."""

from __future__ import annotations

import re
from itertools import pairwise

from recursive_gate.errors import Unreadable

PATH_LIMIT = 1000  # How many paths one pattern may stand for.
DOCUMENT_BYTES = 4 << 20  # How long the paths from all the patterns of a document may be.
LONGEST_PATH = 4096

_BRACE = re.compile(r"[{}]")
BRACE_OR_COMMA = re.compile(r"[{},]")


def expand(pattern: str) -> list[str]:
    """Return the paths that a pattern stands for, or none if it has no comma or is too long.

    Raise Unreadable if there would be too many. They are counted before any is built.
    """
    if "," not in pattern:
        return []
    if count(pattern) > PATH_LIMIT:
        raise Unreadable(f"a brace pattern expands past the limit of {PATH_LIMIT:,} paths")
    if len(pattern) > LONGEST_PATH and not _is_one_long_group(pattern):
        return []

    paths: dict[str, None] = {}  # An ordered set.
    pending = [pattern]
    while pending:
        text = pending.pop()
        marks = _find_group(text)
        if not marks:
            paths[text] = None
            continue
        prefix = text[: marks[0]]
        suffix = text[marks[-1] + 1 :]
        # In reverse, so that the first option is the next to be popped.
        for start, end in reversed(list(pairwise(marks))):
            pending.append(prefix + text[start + 1 : end].strip() + suffix)
    return list(paths)


def _is_one_long_group(pattern: str) -> bool:
    """Return whether a pattern is long only because its single group has many options."""
    pieces = _BRACE.split(pattern)
    if len(pieces) != 3:
        return False
    prefix, _, suffix = pieces
    return len(prefix) + len(suffix) <= LONGEST_PATH


def _find_group(text: str) -> list[int]:
    """Return the offsets of the braces and commas of the group to expand next, if there is one.

    That is the first outermost group with a comma, or else the last inner one.
    """
    open_groups: list[list[int]] = []
    group: list[int] = []
    for mark in BRACE_OR_COMMA.finditer(text):
        if mark[0] == "{":
            open_groups.append([mark.start()])
            continue
        if not open_groups:
            continue
        open_groups[-1].append(mark.start())
        if mark[0] == "}":
            closed = open_groups.pop()
            if len(closed) > 2:
                group = closed
                if not open_groups:
                    break
    return group


def count(pattern: str) -> int:
    """Return how many paths a pattern stands for. Past the limit, return any larger number."""
    # For the pattern and each open group: the paths of the finished options, and of the current.
    finished = [0]
    current = [1]
    for mark in BRACE_OR_COMMA.findall(pattern):
        is_in_group = len(current) > 1
        if mark == "{":
            finished.append(0)
            current.append(1)
        elif is_in_group and mark == ",":
            finished[-1] += current[-1]
            current[-1] = 1
        elif is_in_group:
            group_paths = finished.pop() + current.pop()
            current[-1] *= group_paths
            if current[-1] > PATH_LIMIT:
                return current[-1]

    total = 1
    for paths in current:
        total = min(total * paths, PATH_LIMIT + 1)
    return total
