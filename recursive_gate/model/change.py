"""A change as the rules see it. `changes.build` makes it, and no rule alters it."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from enum import Enum, auto
from typing import NamedTuple, Protocol

from recursive_gate.documents.document import Document, Entry, Listing
from recursive_gate.documents.forms import Comparison
from recursive_gate.documents.receipts import Receipt
from recursive_gate.files import Delta, File, Tree
from recursive_gate.model.approval import DocumentApproval
from recursive_gate.model.coverage import Claim
from recursive_gate.runs.locator import Locator, PathLocation
from recursive_gate.runs.member import Member
from recursive_gate.runs.record import Record
from recursive_gate.runs.run import Run
from recursive_gate.runs.settings import Settings

# A document, with the run that it is in.
RunMember = tuple[Run, Member]


class Texts(Protocol):
    """Reads and parses blobs for the rules. Each result is cached."""

    def document(self, location: PathLocation, file: File) -> Document:
        """Return a file parsed as the kind of document that belongs at `location`."""

    def compare(self, location: PathLocation, sealed_blob: str, file: File) -> Comparison:
        """Return what `file` keeps of an earlier version of the document."""

    def listing(self, blob: str, addendum: bool, headings: tuple[str, ...]) -> Listing:
        """Return a document's file list."""

    def receipt(self, file: File) -> Receipt:
        """Return what a lock's receipt says."""

    def subagent_claims(self, file: File) -> Sequence[Entry]:
        """Return the files that a subagent's record says it changed."""

    def watched_paths(self, file: File) -> Sequence[Entry]:
        """Return the paths that a memory note says it is about."""

    def text(self, file: File) -> str:
        """Return a file's content."""


class Side(Protocol):
    """The repository before or after a change."""

    @property
    def record(self) -> Record:
        """Return all runs' documents and seals."""

    @property
    def tree(self) -> Tree:
        """Return all files."""

    def run(self, folder: str) -> Run | None:
        """Return the run in a folder, or None if the record has no such folder."""

    def run_around(self, path: str) -> Run | None:
        """Return the run whose folder contains `path`."""

    def listing(self, member: Member) -> Listing:
        """Return a document's file list."""

    def tree_before_run(self, folder: str) -> Tree | None:
        """Return the files as they were before the commit that opened a run, if one has."""

    def deleted_earlier(self, paths: Collection[str]) -> set[str]:
        """Return those of `paths` that an earlier commit deleted."""


class FileStatus(Enum):
    """What accounts for a changed file of code."""

    LISTED = auto()  # A file list covers it.
    BACKPORTED = auto()  # It repeats a change that a landed run lists.
    NEEDS_NO_LIST = auto()  # Its run needs no file list, or no workflow has runs for code.
    IMPORTED = auto()  # It came with the repository's first commit.
    UNDER_WAY = auto()  # Its run is unfinished, and it is not landing yet.
    UNSUMMARISED = auto()  # It is landing, and its run has no locked summary.
    UNLISTED = auto()  # Its run has a file list that leaves it out.
    NO_RUN = auto()  # It belongs to no run.

    @property
    def is_fault(self) -> bool:
        """Return whether the file lacks a run or a list entry that it needs."""
        return self in (FileStatus.UNSUMMARISED, FileStatus.UNLISTED, FileStatus.NO_RUN)


class OwnedFile(NamedTuple):
    """One changed file of code, with the runs that it belongs to and the entries that list it."""

    delta: Delta  # The net change over `steps`.
    status: FileStatus
    steps: tuple[str, ...]  # The commits of the steps that changed it, oldest first.
    commits: tuple[str, ...]  # The commits that wrote to it. Empty if no run is near.
    runs: tuple[Run, ...] = ()  # The runs that list it, or that should.
    claims: tuple[Claim, ...] = ()  # The entries that cover it, oldest first.
    other_name: str = ""  # The name that the claims give, if it was renamed.
    required: bool = False  # It is at fault, and `require-run` names it.
    # It may be separate work, or a later push may still finish its run. Its finding is then milder.
    in_doubt: bool = False
    renames_cut_short: bool = False  # There were too many files to tell whether it was renamed.
    after_lock: bool = False  # It changed after its lists were sealed.
    before_plan: bool = False  # It changed before its run's plan was locked.
    resolved_in: str | None = None  # The commit of a later list that resolves the fault.
    likely_run: Run | None = None  # If it has no run: the one that last listed it, for the hint.

    @property
    def path(self) -> str:
        return self.delta.path

    @property
    def commit(self) -> str | None:
        """Return the last commit that changed it, or None if that is unknown or uncommitted."""
        if not self.commits:
            return None
        return self.commits[-1] or None

    @property
    def is_broad(self) -> bool:
        """Return whether it is covered, but no list has an entry of its own for it."""
        return bool(self.claims) and all(claim.is_broad for claim in self.claims)


class Change(NamedTuple):
    """One step of a range, together with the earlier code that is judged at that step."""

    # The step's commit, or None if the whole range is judged as one change.
    commit: str | None
    base: Side
    head: Side
    # Every changed path, whether it is code or not.
    deltas: Mapping[str, Delta]
    # The code, sorted by path. A path appears twice if its changes have different statuses.
    files: tuple[OwnedFile, ...]
    # The workflow's own files that changed, and whether a list names each.
    workflow_files: Mapping[str, bool]
    added_documents: tuple[RunMember, ...]
    active_runs: tuple[Run, ...]
    # The entries of the added lists that match no file that their run changed.
    unmatched: tuple[Claim, ...]
    # Each active run as it stands at the end of the range, by its folder in this change.
    final_runs: Mapping[str, Run]
    # The order in which the active runs' commits were made, by commit id and by the blobs written.
    commit_positions: Mapping[str, int]
    # It is a merge commit, or is checked with `--merge`, so only what is locked counts.
    merge: bool
    # It is the repository's first commit.
    is_import: bool
    texts: Texts
    locator: Locator
    settings: Settings
    # It is a step under `require-run`, where a plain commit may be a squashed pull request.
    # So the rules also check it as a merge.
    must_be_complete: bool = False
    # It merges changes that may have landed one by one.
    may_hold_several: bool = False
    # The old tip of a branch that is pushed by force.
    replaced: Side | None = None
    # The approvals of the landings that begin with this step.
    approvals: tuple[DocumentApproval, ...] = ()

    @property
    def code(self) -> list[str]:
        """Return the paths of the changed code, each once."""
        return list(dict.fromkeys(file.path for file in self.files))

    def files_with_status(self, status: FileStatus) -> list[OwnedFile]:
        """Return the files that have a status."""
        return [file for file in self.files if file.status is status]

    def files_of(self, run: Run) -> list[OwnedFile]:
        """Return the files that a run lists, or should list."""
        files = []
        for file in self.files:
            if any(owner.folder == run.folder for owner in file.runs):
                files.append(file)
        return files

    def added_locked_phases(self, role: str) -> list[RunMember]:
        """Return the locked phases with a role that the change adds."""
        phases = []
        for run, member in self.added_documents:
            if member is run.member_for(role) and member.locked_document:
                phases.append((run, member))
        return phases

    def run_around(self, path: str) -> Run | None:
        """Return the run whose folder contains `path` after the change."""
        return self.head.run_around(path)

    def changed_during(self, run: Run, path: str) -> bool:
        """Return whether `path` changed here, or in what has landed since the run was opened."""
        if path in self.deltas:
            return True
        earlier = self.base.tree_before_run(run.folder)
        return earlier is not None and earlier.file(path) != self.head.tree.file(path)
