"""Recognizes listed files that were real, and that later work on the same branch removed.

    ───C───S───D      C adds old.py, S locks a list that names it, and D deletes or moves it

The net change has no old.py, but the list was true, so the entry is not reported as invented.
"""

from __future__ import annotations

from recursive_gate.changes.intervals import RunInterval
from recursive_gate.changes.ranges import CommitRange
from recursive_gate.changes.steps import Step
from recursive_gate.model.coverage import Claim
from recursive_gate.runs.locator import Locator


class RemovedFiles:
    """Says which of a step's listed but missing files were removed by later work."""

    def __init__(
        self, commit_range: CommitRange, locator: Locator, step: Step, unmatched: list[Claim]
    ) -> None:
        self._locator = locator
        self._step = step
        self._may_be_squash = commit_range.steps and not step.is_merge

        self._folders_by_path: dict[str, set[str]] = {}
        for claim in unmatched:
            for path in claim.reading.paths:
                self._folders_by_path.setdefault(path, set()).add(claim.run.folder)

    def explains(self, claim: Claim, interval: RunInterval) -> bool:
        """Return whether an entry names a file that is gone because later work removed it."""
        paths = claim.reading.paths
        if any(self._step.head.tree.file(path) for path in paths):
            return False
        return any(self._was_removed(path, claim, interval) for path in paths)

    def _was_removed(self, path: str, claim: Claim, interval: RunInterval) -> bool:
        # A squash erases the commits. These two signs are left: a second run lists the file, or
        # it is one of the files that the workflow's own commands move about.
        was_surely_real = len(self._folders_by_path[path]) > 1 or self._locator.is_own_file(path)
        if was_surely_real and self._may_be_squash:
            return True

        position = interval.commit_order.deletion_position(path)
        if position is None:
            return False
        if was_surely_real:
            return True

        # Under `require-run` the squash would be refused, so the pull request has to say so first.
        if self._locator.settings.require_run:
            return False
        return position > interval.list_position(claim.member)
