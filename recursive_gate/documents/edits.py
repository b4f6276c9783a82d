"""Computes and reads the diff between a sealed text and its edited version."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher

_CONTEXT_LINES = 2
# Matching is quadratic. With more pairs of lines than this, the differing part is shown whole.
_MAX_LINE_PAIRS = 4_000_000
# "@@ -3,5 +3,6 @@". The groups are the first old line and the first new line.
_HUNK_HEADER = re.compile(r"@@ -(\d+),\d+ \+(\d+),\d+ @@")
# A line that holds only "LockHash: `<hash>`" or "LockedAt: `<time>`".
_HASH_FIELD = r"lock[ _-]?hash\W*+(?:[0-9a-f]{64})?"
_TIME_FIELD = r"locked[ _-]?at\W*+[-+:.\dTZ ]*+"
_LOCK_FIELD = re.compile(rf"\W*+(?:{_HASH_FIELD}|{_TIME_FIELD})\W*+$", re.IGNORECASE)

# difflib's opcodes: an action, a range of old lines and a range of new lines.
_Hunk = Sequence[tuple[str, int, int, int, int]]


def unified_diff(old_text: str, new_text: str) -> list[str]:
    """Return the lines of a unified diff, without a file header or line endings."""
    old = old_text.split("\n")
    new = new_text.split("\n")

    # Leave out the lines that both share at either end, so that there is less to match.
    prefix, suffix = _count_shared_lines(old, new)
    prefix = max(prefix - _CONTEXT_LINES, 0)
    suffix = max(suffix - _CONTEXT_LINES, 0)
    old = old[prefix : len(old) - suffix]
    new = new[prefix : len(new) - suffix]

    lines = []
    for hunk in _hunks(old, new):
        lines.append(_hunk_header(hunk, prefix))
        for action, old_start, old_end, new_start, new_end in hunk:
            if action == "equal":
                lines.extend(f" {line}" for line in old[old_start:old_end])
            else:
                lines.extend(f"-{line}" for line in old[old_start:old_end])
                lines.extend(f"+{line}" for line in new[new_start:new_end])
    return lines


def _count_shared_lines(old: list[str], new: list[str]) -> tuple[int, int]:
    """Return how many lines are the same at the start, and how many more at the end."""
    shorter = min(len(old), len(new))
    prefix = 0
    while prefix < shorter and old[prefix] == new[prefix]:
        prefix += 1
    suffix = 0
    while prefix + suffix < shorter and old[-1 - suffix] == new[-1 - suffix]:
        suffix += 1
    return prefix, suffix


def _hunks(old: list[str], new: list[str]) -> Iterable[_Hunk]:
    if len(old) * len(new) > _MAX_LINE_PAIRS:
        return [[("replace", 0, len(old), 0, len(new))]]
    return SequenceMatcher(None, old, new).get_grouped_opcodes(_CONTEXT_LINES)


def _hunk_header(hunk: _Hunk, skipped_lines: int) -> str:
    _, old_start, _, new_start, _ = hunk[0]
    _, _, old_end, _, new_end = hunk[-1]
    old_range = f"{skipped_lines + old_start + 1},{old_end - old_start}"
    new_range = f"{skipped_lines + new_start + 1},{new_end - new_start}"
    return f"@@ -{old_range} +{new_range} @@"


def changed_lines(diff: Sequence[str]) -> list[tuple[int, str]]:
    """Return the added and removed lines of a diff, each with its line number in the new text.

    A changed LockHash or LockedAt is left out, unless nothing else changed.
    """
    changed = []
    number = 1
    removed = 0  # How many lines in a row have been removed at that number.
    for line in diff:
        hunk = _HUNK_HEADER.match(line)
        if hunk:
            number = int(hunk[2])
            removed = 0
        elif line.startswith("-"):
            changed.append((number + removed, line))
            removed += 1
        else:
            if line.startswith("+"):
                changed.append((number, line))
            number += 1
            removed = 0
    content = [(number, line) for number, line in changed if not _LOCK_FIELD.match(line[1:])]
    return content or changed


def first_changed_line(diff: Sequence[str]) -> int | None:
    """Return the line number of the first change, or None if the diff has none."""
    changed = changed_lines(diff)
    if not changed:
        return None
    number, _ = changed[0]
    return number


def only_whitespace_differs(old_text: str, new_text: str) -> bool:
    return "".join(old_text.split()) == "".join(new_text.split())
