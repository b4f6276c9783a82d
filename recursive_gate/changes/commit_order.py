"""The order of the commits inside some steps.

A merge, or a whole range, is one step of many commits. Whether code came before the plan or after
the summary is a question about those commits.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property

from recursive_gate.changes.steps import Step
from recursive_gate.files import Delta


class CommitOrder:
    """Numbers the non-merge commits of consecutive steps, from 0. That number is a position."""

    # The position of anything that was written before the first commit.
    BEFORE_ALL = -1

    def __init__(self, steps: Sequence[Step]) -> None:
        self._steps = steps

    @cached_property
    def positions(self) -> dict[str, int]:
        """Return positions by object id. A blob has that of the first commit that wrote it."""
        positions = {}
        for position, (commit, deltas) in enumerate(self._commits()):
            positions[commit] = position
            for delta in deltas:
                if delta.new:
                    positions.setdefault(delta.new.blob, position)
        return positions

    def is_undone_after(self, path: str, position: int) -> bool:
        """Return whether later commits change a file, and leave it as it was at `position`."""
        later_edits = []
        for edit_position, delta in self._edits_by_path.get(path, ()):
            if edit_position > position:
                later_edits.append(delta)
        if len(later_edits) < 2:
            return False
        return later_edits[0].old == self._steps[-1].head.tree.file(path)

    def deletion_position(self, path: str) -> int | None:
        """Return the position of the last commit that changes a file, if it deletes the file."""
        edits = self._edits_by_path.get(path)
        if not edits:
            return None
        position, delta = edits[-1]
        if delta.new:
            return None
        return position

    @cached_property
    def _edits_by_path(self) -> dict[str, list[tuple[int, Delta]]]:
        edits: dict[str, list[tuple[int, Delta]]] = {}
        for position, (_, deltas) in enumerate(self._commits()):
            for delta in deltas:
                edits.setdefault(delta.path, []).append((position, delta))
        return edits

    def _commits(self) -> Iterator[tuple[str, Sequence[Delta]]]:
        for step in self._steps:
            yield from step.commits
