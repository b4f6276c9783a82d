"""Picks the few lines of a diff that tell a reader the most."""

from __future__ import annotations

from collections.abc import Sequence

from recursive_gate.documents.edits import changed_lines
from recursive_gate.documents.shortening import common_prefix_length, limit_diff_width, lines_cut


def excerpt(diff: Sequence[str], max_lines: int | None, width: int) -> tuple[list[str], int]:
    """Return some changed lines, each starting with "-" or "+", and how many were left out.

    Lines are cut to about `width`. If `max_lines` is None, all are returned, and none is cut.
    """
    changed = [line for _, line in changed_lines(diff)]
    if max_lines is None:
        return changed, lines_cut(diff)

    shown = changed
    # One extra line takes no more room than saying that it was left out.
    if len(changed) > max_lines + 1:
        shown = _pick_lines(changed, max_lines)
    omitted = len(changed) - len(shown) + lines_cut(diff)
    return limit_diff_width(shown, width, lambda characters: "..."), omitted


def _pick_lines(changed: list[str], max_lines: int) -> list[str]:
    """Return up to `max_lines` lines, which include an added line if there is one."""
    lines = [line for line in changed if _has_words(line)]
    if not lines:
        lines = changed

    first_added = _index_of_first_added(lines)
    if first_added is None or first_added < max_lines:
        return lines[:max_lines]

    # Show the first added line with the removed line that it replaces: the one that starts most
    # like it.
    def similarity(index: int) -> int:
        return common_prefix_length(lines[index][1:], lines[first_added][1:])

    replaced = max(range(first_added), key=similarity)
    lines_per_side = max_lines // 2
    removed = lines[replaced:first_added]
    added = lines[first_added:]
    return removed[:lines_per_side] + added[:lines_per_side]


def _has_words(line: str) -> bool:
    return any(char.isalnum() for char in line)


def _index_of_first_added(lines: list[str]) -> int | None:
    for index, line in enumerate(lines):
        if line.startswith("+"):
            return index
    return None
