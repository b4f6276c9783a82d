"""The difference between a sealed text and what it became."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

_CONTEXT = 2
# Matching is quadratic. Beyond this many pairs of lines, the differing stretch is shown whole.
_PAIRS_MATCHED = 4_000_000
_HUNK = re.compile(r"@@ -(\d+),\d+ \+(\d+),\d+ @@")
_LOCK_FIELD = re.compile(r"\W*+(?:lock[ _-]?hash\W*+(?:[0-9a-f]{64})?|locked[ _-]?at\W*+[-+:.\dTZ ]*+)\W*+$", re.I)


def unified(old_text: str, new_text: str) -> list[str]:
    """Unified diff lines, with no file header and no line ends."""
    old, new = old_text.split("\n"), new_text.split("\n")
    start = next(
        (at for at, (one, other) in enumerate(zip(old, new, strict=False)) if one != other), min(len(old), len(new))
    )
    end = 0
    while end < min(len(old), len(new)) - start and old[-1 - end] == new[-1 - end]:
        end += 1
    start, end = max(start - _CONTEXT, 0), max(end - _CONTEXT, 0)
    old, new = old[start : len(old) - end], new[start : len(new) - end]
    groups: Iterator[Sequence[tuple[str, int, int, int, int]]] = iter([[("replace", 0, len(old), 0, len(new))]])
    if len(old) * len(new) <= _PAIRS_MATCHED:
        groups = iter(SequenceMatcher(None, old, new).get_grouped_opcodes(_CONTEXT))
    lines = []
    for group in groups:
        (_, old_start, _, new_start, _), (_, _, old_end, _, new_end) = group[0], group[-1]
        lines.append(
            f"@@ -{start + old_start + 1},{old_end - old_start} +{start + new_start + 1},{new_end - new_start} @@"
        )
        for action, old_from, old_to, new_from, new_to in group:
            if action == "equal":
                lines += [f" {line}" for line in old[old_from:old_to]]
            else:
                lines += [f"-{line}" for line in old[old_from:old_to]] + [f"+{line}" for line in new[new_from:new_to]]
    return lines


def changes(diff: Sequence[str]) -> list[tuple[int, str]]:
    """The added and removed lines with their place in the new text. A new hash or time is left out if there is more."""
    found = []
    line, removed = 1, 0
    for text in diff:
        if hunk := _HUNK.match(text):
            line, removed = int(hunk[2]), 0
        elif text.startswith("-"):
            found.append((line + removed, text))
            removed += 1
        else:
            found += [(line, text)] if text.startswith("+") else []
            line, removed = line + 1, 0
    return [(line, text) for line, text in found if not _LOCK_FIELD.match(text[1:])] or found


def first_changed_line(diff: Sequence[str]) -> int | None:
    return next((line for line, _ in changes(diff)), None)


def only_whitespace_differs(old_text: str, new_text: str) -> bool:
    return "".join(old_text.split()) == "".join(new_text.split())
