"""Picks the few lines of an edit that tell a reader most."""

from __future__ import annotations

from collections.abc import Sequence

from recursive_gate.documents.edits import changes

_CONTEXT = 30


def excerpt(diff: Sequence[str], most: int | None, width: int) -> tuple[list[str], int]:
    """Changed lines that start with - or +, and how many were left out."""
    changed = [text for _, text in changes(diff)]
    if most is None:
        return changed, 0
    shown = changed if len(changed) <= most + 1 else _both_sides(changed, most)
    removed, added = (next((at for at, text in enumerate(shown) if text[0] == sign), None) for sign in "-+")
    if removed is not None and added is not None:
        # Long lines that differ late would look the same if both were cut at the end.
        common = _shared_start(shown[removed], shown[added])
        for at in (removed, added) if common > width - 2 * _CONTEXT else ():
            shown[at] = f"{shown[at][0]}...{shown[at][common - _CONTEXT :]}"
    return shown, len(changed) - len(shown)


def _shared_start(removed: str, added: str) -> int:
    pairs = enumerate(zip(removed[1:], added[1:], strict=False))
    return next((at for at, (one, other) in pairs if one != other), min(len(removed), len(added)) - 1)


def _both_sides(changed: list[str], most: int) -> list[str]:
    worded = [text for text in changed if any(char.isalnum() for char in text)] or changed
    first_added = next((at for at, text in enumerate(worded) if text[0] == "+"), None)
    if first_added is None or first_added < most:
        return worded[:most]
    # The removal that the first addition replaces is the one that starts most like it.
    replaced = max(range(first_added), key=lambda at: _shared_start(worded[at], worded[first_added]))
    return worded[replaced : min(replaced + most // 2, first_added)] + worded[first_added : first_added + most // 2]
