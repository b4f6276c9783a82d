"""`Report.stories`: each run's history, as plain values."""

from __future__ import annotations

from enum import StrEnum
from typing import NamedTuple


class State(StrEnum):
    SEALED = "sealed"
    DRAFT = "draft"
    EDITABLE = "editable"  # Its workflow will never seal it.
    FAULTY = "faulty"  # It says that it is locked, and its lock is bad.
    ALTERED = "altered"
    DELETED = "deleted"  # After it was sealed.
    REMOVED = "removed"  # As a draft.
    MISSING = "missing"  # A required phase that is still to come.
    OPTIONAL = "optional"


class MemberRow(NamedTuple):
    name: str  # Its path within the run's folder.
    kind: str
    phase: str  # The file name of the phase that it is or adds to; may be empty.
    role: str
    state: State
    blob: str = ""
    called: str = ""  # The workflow's own word for it, where git alone seals.


class SignOff(NamedTuple):
    """What a run's QA says of itself."""

    mode: str
    by: str


class Action(StrEnum):
    DRAFTED = "drafted"
    REVISED = "revised"
    REMOVED = "removed"  # As a draft.
    LOCKED_BADLY = "locked badly"
    SEALED = "sealed"
    AMENDED = "amended"  # Under its own Amendments, where git alone seals.
    REWRITTEN = "rewritten"
    DELETED = "deleted"  # After it was sealed.
    RESTORED = "restored"
    MOVED_IN = "moved in"
    MOVED_AWAY = "moved away"


class Event(NamedTuple):
    name: str  # Within the run's folder.
    action: Action
    commit: str
    detail: str = ""  # For a move, the other folder.


class Listed(StrEnum):
    """How a run's lists cover a file."""

    NAMED = "named"
    PATTERN = "pattern"  # Or by a folder, or a passing mention.
    RENAMED = "renamed"
    UNASKED = "unasked"  # Its workflow asks no list for it.
    NOT = ""


class FileRow(NamedTuple):
    path: str
    changed: str  # A Delta's action; empty if it did not change.
    listed: Listed
    finding: str = ""  # The fingerprint of the one that says that the list and the diff disagree.


class Delivery(NamedTuple):
    """A commit on the first-parent chain that holds some of a run's code."""

    commit: str
    files: tuple[str, ...]
    unlisted: frozenset[str]


class Story(NamedTuple):
    id: str
    folder: str
    layout: str
    phase: str  # The file name of the furthest phase that has begun.
    role: str
    next: str | None  # None once every phase is locked.
    members: tuple[MemberRow, ...]  # In phase order, addenda after their phase.
    events: tuple[Event, ...]  # Oldest first.
    files: tuple[FileRow, ...]
    deliveries: tuple[Delivery, ...]  # Oldest first.
    commits: tuple[str, ...]  # Those of its events and deliveries, and those that resolved its findings; oldest first.
    former_folders: tuple[str, ...]
    sign_off: SignOff | None
    by_git: bool
