"""A change as the rules see it. The ownership pass builds it whole, and nothing alters it afterwards."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from enum import Enum, auto
from typing import NamedTuple, Protocol

from recursive_gate.documents.document import Entry, Listing
from recursive_gate.documents.receipts import Receipt
from recursive_gate.files import Delta, File, Tree
from recursive_gate.model.approval import DocumentApproval
from recursive_gate.model.coverage import Claim
from recursive_gate.runs.locator import Locator
from recursive_gate.runs.record import Record
from recursive_gate.runs.run import Member, Run
from recursive_gate.runs.settings import Settings

RunMember = tuple[Run, Member]


class Texts(Protocol):
    """What blobs say. Each answer is worked out once."""

    def listing(self, blob: str, addendum: bool, headings: tuple[str, ...]) -> Listing: ...

    def receipt(self, file: File) -> Receipt: ...

    def subagent_claims(self, file: File) -> Sequence[Entry]: ...

    def watched_paths(self, file: File) -> Sequence[Entry]: ...

    def text(self, file: File) -> str: ...


class Side(Protocol):
    """The repository before or after a change."""

    @property
    def record(self) -> Record: ...

    @property
    def tree(self) -> Tree: ...

    def run(self, folder: str) -> Run | None: ...

    def run_around(self, path: str) -> Run | None:
        """The run whose folder holds `path`."""

    def listing(self, member: Member) -> Listing: ...

    def tree_before_run(self, folder: str) -> Tree | None:
        """The files as they were before that run came into play, if it has."""

    def once_held(self, paths: Collection[str]) -> set[str]:
        """Those of `paths` that an earlier commit deleted."""


class FileStatus(Enum):
    """What accounts for a changed file of code."""

    LISTED = auto()
    BACKPORTED = auto()  # It repeats a change that a landed run lists.
    UNASKED = auto()  # Its run's layout keeps no lists.
    IMPORTED = auto()  # It came with the repository's first commit.
    UNDER_WAY = auto()  # Its run is unfinished, and it is not landing yet.
    UNSUMMARISED = auto()  # It lands, and its run has no summary.
    UNLISTED = auto()
    NO_RUN = auto()

    @property
    def is_fault(self) -> bool:
        return self in (FileStatus.UNSUMMARISED, FileStatus.UNLISTED, FileStatus.NO_RUN)


class Owned(NamedTuple):
    """One changed file of code: whose it is, and which documents list it."""

    delta: Delta  # The net change over `steps`.
    status: FileStatus
    steps: tuple[str, ...]  # The commits that it landed in, oldest first.
    commits: tuple[str, ...]  # The non-merge commits that changed it, where those were looked at.
    runs: tuple[Run, ...] = ()  # Those that list it, or that should.
    claims: tuple[Claim, ...] = ()  # Oldest first.
    other_name: str = ""  # The name that the claims give, if it was renamed.
    required: bool = False  # `require-run` names it.
    in_doubt: bool = False  # It may be other work that went on beside the run.
    renames_cut_short: bool = False
    after_lock: bool = False
    before_plan: bool = False
    resolved_in: str | None = None  # The commit of a later list that makes the fault good.

    @property
    def path(self) -> str:
        return self.delta.path

    @property
    def commit(self) -> str | None:
        """The last commit that changed it."""
        return (self.commits[-1] if self.commits else "") or None

    @property
    def is_broad(self) -> bool:
        return bool(self.claims) and all(claim.is_broad for claim in self.claims)


class Change(NamedTuple):
    """One step of a range, with the earlier code that its lists answer for."""

    commit: str | None  # None where the range is judged as one change.
    base: Side
    head: Side
    deltas: Mapping[str, Delta]
    files: tuple[Owned, ...]
    workflow_files: Mapping[str, bool]  # The workflow's own files that changed, and whether a list names each.
    added_documents: tuple[RunMember, ...]
    active_runs: tuple[Run, ...]
    unmatched: tuple[Claim, ...]  # Entries of the lists that it brings which fit no file that the run changed.
    final: Mapping[str, Run]  # Each run in play as it stands at the end of the range.
    written: Mapping[str, int]  # Orders the texts, by blob, in which its runs' commits wrote them.
    merge: bool  # It is landing, so only what is locked counts.
    is_import: bool  # It is the repository's first commit.
    texts: Texts
    locator: Locator
    settings: Settings
    nearest_run: Run | None = None  # For code with no run: the one that it most likely belongs to.
    must_be_complete: bool = False  # A plain commit under `require-run`, which may be a squashed pull request.
    may_hold_several: bool = False  # A merge of changes that may have landed one by one.
    replaced: Side | None = None  # The old tip of a branch that is pushed by force.
    approvals: tuple[DocumentApproval, ...] = ()  # Of the landings that begin with this step.

    @property
    def code(self) -> list[str]:
        return list(dict.fromkeys(file.path for file in self.files))

    def files_that_are(self, status: FileStatus) -> list[Owned]:
        return [file for file in self.files if file.status is status]

    def files_of(self, run: Run) -> list[Owned]:
        return [file for file in self.files if any(owner.folder == run.folder for owner in file.runs)]

    def locks(self, role: str) -> list[RunMember]:
        """The locked phases of that role that the change brings."""
        return [
            (run, member)
            for run, member in self.added_documents
            if member is run.member_for(role) and member.locked_document
        ]

    def run_around(self, path: str) -> Run | None:
        return self.head.run_around(path)

    def changed_during(self, run: Run, path: str) -> bool:
        """Whether `path` changed here, or in what has already landed since the run came into play."""
        if path in self.deltas:
            return True
        earlier = self.base.tree_before_run(run.folder)
        return earlier is not None and earlier.file(path) != self.head.tree.file(path)
