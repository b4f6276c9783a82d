"""The facts about a range that every part of the brief can read."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from recursive_gate.changes.sides import StoredSide
from recursive_gate.files import Delta
from recursive_gate.model.change import Change, Texts
from recursive_gate.model.review import ReviewedFile, ReviewedRun
from recursive_gate.runs.locator import Locator
from recursive_gate.runs.member import Member
from recursive_gate.runs.run import Run
from recursive_gate.store.cache import Cache


class AddedAddendum(NamedTuple):
    """An addendum that the range adds, as it is at the end of the range."""

    run: Run
    member: Member
    reason: str  # Empty if it gives none.
    correction: tuple[str, ...]  # The lines of the diff that it proposes.


class BriefContext(NamedTuple):
    """The input of every source of attention items."""

    changes: Sequence[Change]  # Oldest first.
    head: StoredSide
    texts: Texts
    cache: Cache
    locator: Locator
    deltas: Mapping[str, Delta]  # The net change of every path, whether it is code or not.
    files: Sequence[ReviewedFile]  # Grouped by run.
    files_by_folder: Mapping[str | None, Sequence[ReviewedFile]]
    runs: Sequence[ReviewedRun]
    # The runs that the range works on, by the folder that each has at the head.
    runs_at_head: Mapping[str, Run]
    runs_at_base: Mapping[str, Run]  # Only those that the base has.
    is_landing: bool  # The range is a pull request, or has landed.
    addenda: Sequence[AddedAddendum]
    loosened: Mapping[str, str]  # For each policy file that became less strict, in what way.

    def files_of(self, folder: str) -> Sequence[ReviewedFile]:
        """Return the files that the range changes in the run with this folder."""
        return self.files_by_folder.get(folder, ())

    def was_complete(self, folder: str) -> bool:
        """Return whether the run with this folder was already complete at the base."""
        return folder in self.runs_at_base and is_complete(self.runs_at_base[folder])


def is_complete(run: Run) -> bool:
    """Return whether a run is finished, or only waits for its review, as a BMAD story may."""
    return run.is_finished or (run.next is None and run.exists and run.has_locked("summary"))
