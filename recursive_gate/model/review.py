"""`Report.review`. Read the fields by name: later releases may add more."""

from __future__ import annotations

from collections.abc import Collection
from enum import StrEnum
from typing import NamedTuple

RENAMED = "renamed"


class Kind(StrEnum):
    """Why something deserves a look, in the order of a brief."""

    AMENDED = "amended"
    TESTS_REMOVED = "tests-removed"
    POLICY = "policy"
    UNTESTED = "untested"
    UNPLANNED = "unplanned"
    NO_RUN = "no-run"


class Attention(NamedTuple):
    kind: Kind
    path: str
    message: str
    folder: str | None = None  # Of its run.
    # For `amended`:
    source: str = ""  # The addendum.
    reason: str = ""
    diff: tuple[str, ...] = ()  # Unified diff lines: the words before and after.


class Qa(NamedTuple):
    """What the locked QA document says of itself. Anyone can type it."""

    mode: str | None = None
    signed_off_by: str | None = None


class Approval(NamedTuple):
    path: str
    by: str


class ReviewedRun(NamedTuple):
    id: str
    folder: str
    requirements: tuple[str, ...]
    qa: Qa
    approvals: tuple[Approval, ...] = ()
    titles: tuple[tuple[str, str], ...] = ()  # The first words of each requirement, with its id.
    qa_path: str | None = None
    is_queued: bool = False  # It has only a draft of its requirements.
    waits_for: str | None = None  # The file name of its next phase, if it is unfinished.
    next_step: str = ""  # What is left to do, where git alone seals.


class ReviewedFile(NamedTuple):
    path: str
    change: str  # "added", "modified", "deleted" or "renamed".
    run: str | None
    listed_in: str | None
    planned: bool | None  # None where the plan names no files.
    folder: str | None = None  # Of its run.
    old_path: str | None = None  # If it was renamed.


class Addendum(NamedTuple):
    path: str
    about: str | None  # None if its name gives no phase.
    reason: str  # Empty if it gives none.
    folder: str = ""  # Of its run.


class RunlessCommit(NamedTuple):
    commit: str
    files: tuple[str, ...]


class Review(NamedTuple):
    runs: tuple[ReviewedRun, ...] = ()
    files: tuple[ReviewedFile, ...] = ()
    addenda: tuple[Addendum, ...] = ()
    attention: tuple[Attention, ...] = ()
    runless: tuple[RunlessCommit, ...] = ()  # Oldest first, where the range is judged by its steps.
    policy: tuple[tuple[str, str], ...] = ()  # The files that the range was judged under, each with its blob id.
    has_locks: bool = True  # False where git alone seals every layout in use.

    def of_runs(self, folders: Collection[str]) -> Review:
        return Review(
            runs=tuple(run for run in self.runs if run.folder in folders),
            files=tuple(file for file in self.files if file.folder in folders),
            addenda=tuple(addendum for addendum in self.addenda if addendum.folder in folders),
            attention=tuple(item for item in self.attention if item.folder in folders),
            policy=self.policy,
            has_locks=self.has_locks,
        )
