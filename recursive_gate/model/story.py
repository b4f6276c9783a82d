"""The types of `Report.stories`, which holds each run's history as plain values.

The Python API returns these, so their fields are public. `views/` builds them.
"""

from __future__ import annotations

from enum import StrEnum
from typing import NamedTuple

from recursive_gate.model.requirements import TracedRequirement


class State(StrEnum):
    """The condition of one document, or of a phase that has no document yet."""

    SEALED = "sealed"
    DRAFT = "draft"
    EDITABLE = "editable"  # Its workflow will never seal it.
    FAULTY = "faulty"  # Its header says LOCKED, but the lock is not valid.
    ALTERED = "altered"  # It was edited after it was sealed.
    DELETED = "deleted"  # It was deleted after it was sealed.
    REMOVED = "removed"  # It was deleted while it was a draft.
    MISSING = "missing"  # The phase is required, and is not written yet.
    OPTIONAL = "optional"  # The phase is not required, and is not written.


class MemberRow(NamedTuple):
    """One document of a run, as a row in a table."""

    name: str  # The path within the run's folder.
    kind: str  # One of the constants in `runs/kinds.py`.
    phase: str  # The file name of the phase that it is, or that it adds to. May be empty.
    role: str
    state: State
    blob: str = ""  # Empty if there is no file.
    called: str = ""  # The workflow's word for it, such as "story". Empty if it has a lock header.


class SignOff(NamedTuple):
    """The QA mode and the signer's name, as typed into a run's QA document."""

    mode: str
    by: str


class Action(StrEnum):
    """What a commit did to a document."""

    DRAFTED = "drafted"
    REVISED = "revised"  # It edited a draft.
    REMOVED = "removed"  # It deleted a draft.
    LOCKED_BADLY = "locked badly"  # It wrote a lock header that is not valid.
    SEALED = "sealed"
    AMENDED = "amended"  # It added to the Amendments of a document that has no lock header.
    REWRITTEN = "rewritten"  # It changed the sealed text.
    DELETED = "deleted"  # It deleted a sealed document.
    RESTORED = "restored"  # It put the sealed text back.
    MOVED_IN = "moved in"
    MOVED_AWAY = "moved away"


class Event(NamedTuple):
    """One entry in a document's history."""

    name: str  # The document's path within the run's folder.
    action: Action
    commit: str
    detail: str = ""  # For a move, the other folder.


class Listed(StrEnum):
    """How a run's file lists cover a file."""

    NAMED = "named"  # By its path.
    PATTERN = "pattern"  # By a pattern, a folder, or a passing mention.
    RENAMED = "renamed"  # By another name that it had.
    UNASKED = "unasked"  # The workflow does not require a list for it.
    PARTLY = "partly"  # A list names it, but none covers one of its changes.
    NOT = ""


class FileRow(NamedTuple):
    """A file that a run changed or listed, as a row in a table."""

    path: str
    changed: str  # A `Delta.action`. Empty if the file did not change.
    listed: Listed
    finding: str = ""  # The fingerprint of the finding, if the list and the diff disagree.
    # The commit of the change that no list covers, for `Listed.PARTLY`, or that is outside the run.
    commit: str = ""
    is_outside_run: bool = False  # The run lists the file, but the change is tied to no run.


class Delivery(NamedTuple):
    """A commit on the first-parent chain that holds some of a run's code."""

    commit: str
    files: tuple[str, ...]
    unlisted: frozenset[str]  # Those of `files` that needed a list entry and have none.


class Story(NamedTuple):
    """One run's history: what happened to its documents, and which code it changed."""

    id: str
    folder: str
    layout: str
    phase: str  # The file name of the furthest phase that has begun.
    role: str  # The role of that phase.
    next: str | None  # The file name of the next phase. None once every phase is locked.
    members: tuple[MemberRow, ...]  # In phase order, with addenda after their phase.
    events: tuple[Event, ...]  # Oldest first.
    files: tuple[FileRow, ...]
    deliveries: tuple[Delivery, ...]  # Oldest first.
    # The commits of its events and deliveries, and those that resolved its findings. Oldest first.
    commits: tuple[str, ...]
    former_folders: tuple[str, ...]  # Where the run was before it was moved.
    sign_off: SignOff | None
    by_git: bool  # Whether its layout has no lock headers.
    requirements: tuple[TracedRequirement, ...] = ()
    is_abandoned: bool = False  # Its record says that it will not be finished.
