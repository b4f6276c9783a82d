"""Brace patterns, within limits."""

from __future__ import annotations

import re

from recursive_gate.errors import Unreadable

PATH_LIMIT = 1000
DOCUMENT_BYTES = 4 << 20
LONGEST_PATH = 4096


def expand(pattern: str) -> list[str]:
    """`src/{a,b}.ts` as its paths. Counted before anything is built."""
    if "," not in pattern:
        return []
    if count(pattern) > PATH_LIMIT:
        raise Unreadable(f"a brace pattern expands past the limit of {PATH_LIMIT:,} paths")
    if len(pattern) > LONGEST_PATH:
        pieces = re.split(r"[{}]", pattern)
        if len(pieces) != 3 or len(pieces[0]) + len(pieces[2]) > LONGEST_PATH:
            return []
    done: dict[str, None] = {}
    pending = [pattern]
    while pending:
        text = pending.pop()
        if group := _outer_group(text):
            start, end, options = group
            pending += [text[:start] + option.strip() + text[end:] for option in reversed(options)]
        else:
            done[text] = None
    return list(done)


def _outer_group(text: str) -> tuple[int, int, list[str]] | None:
    marks: list[list[int]] = []
    found = None
    for mark in re.finditer(r"[{},]", text):
        if mark[0] == "{":
            marks.append([mark.start()])
        elif marks and mark[0] == ",":
            marks[-1].append(mark.start())
        elif marks and len(cuts := [*marks.pop(), mark.start()]) > 2:
            found = cuts
            if not marks:
                break
    if found is None:
        return None
    return found[0], found[-1] + 1, [text[found[at] + 1 : found[at + 1]] for at in range(len(found) - 1)]


def count(pattern: str) -> int:
    """How many paths it stands for; once past the limit, any number beyond it."""
    levels = [[0, 1]]  # For each open group: the paths of its finished options, and of the current one.
    for mark in re.findall(r"[{},]", pattern):
        if mark == "{":
            levels.append([0, 1])
        elif len(levels) > 1 and mark == ",":
            levels[-1] = [sum(levels[-1]), 1]
        elif len(levels) > 1:
            paths = sum(levels.pop())
            levels[-1][1] *= paths
            if levels[-1][1] > PATH_LIMIT:
                return levels[-1][1]
    total = 1
    for _, current in levels:
        total = min(total * current, PATH_LIMIT + 1)
    return total
