"""Picks the few lines of an edit that tell a reader most."""

from __future__ import annotations

from collections.abc import Sequence

from recursive_gate.documents.edits import changes
from recursive_gate.documents.shortening import lines_cut, narrowed, shared_start


def excerpt(diff: Sequence[str], most: int | None, width: int) -> tuple[list[str], int]:
    """Changed lines that start with - or +, and how many were left out. With `most`, each fits about `width`."""
    changed = [text for _, text in changes(diff)]
    if most is None:
        return changed, lines_cut(diff)
    shown = changed if len(changed) <= most + 1 else _both_sides(changed, most)
    return narrowed(shown, width, lambda characters: "..."), len(changed) - len(shown) + lines_cut(diff)


def _both_sides(changed: list[str], most: int) -> list[str]:
    worded = [text for text in changed if any(char.isalnum() for char in text)] or changed
    first_added = next((at for at, text in enumerate(worded) if text[0] == "+"), None)
    if first_added is None or first_added < most:
        return worded[:most]
    # The removal that the first addition replaces is the one that starts most like it.
    replaced = max(range(first_added), key=lambda at: shared_start(worded[at][1:], worded[first_added][1:]))
    return worded[replaced : min(replaced + most // 2, first_added)] + worded[first_added : first_added + most // 2]
