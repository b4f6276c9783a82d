"""The interface that both sealing strategies implement."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from recursive_gate.documents.document import Document
    from recursive_gate.runs.layouts import Layout, Phase
    from recursive_gate.runs.locator import PathLocation
    from recursive_gate.runs.member import Member
    from recursive_gate.runs.record_builder import RecordBuilder, TextReader, WrittenDocument
    from recursive_gate.runs.run import Run
    from recursive_gate.runs.run_locations import RunFinder

# The label of the header field, or of the amendment, that `abandon` writes.
ABANDONED_LABEL = "Run abandoned"
# The topic in the name of that addendum.
ABANDONED_TOPIC = ".abandoned."


class Sealing(ABC):
    """Answers every question that depends on how a layout seals its documents."""

    # Whether documents carry a lock header, and with it gate lines and receipts.
    has_lock_header: bool
    # Whether a correction is a separate addendum. If not, it goes under Amendments.
    uses_addenda: bool
    # Whether code needs a locked file list to land. If not, a list is checked only if it exists.
    requires_file_list: bool

    # The workflow's word for a sealed document: "locked" or "sealed".
    sealed_word: str
    # Where a correction goes, as the end of a sentence: "in an addendum".
    correction_place: str
    # The options that make the `addendum` command finish a correction in one go.
    addendum_options: tuple[str, ...]

    # Layouts

    @abstractmethod
    def run_finders(self, layouts: Sequence[Layout]) -> Sequence[RunFinder]:
        """Return a finder for each root of these layouts, in the order in which to try them."""

    @abstractmethod
    def describes_code(self, phase: Phase) -> bool:
        """Return whether having this phase means that a layout's runs come with code."""

    # Commits

    @abstractmethod
    def seal_documents(
        self, builder: RecordBuilder, written: Sequence[WrittenDocument], texts: TextReader
    ) -> None:
        """Add, update and undo seals for a commit that adds or modifies the `written` documents."""

    @abstractmethod
    def opens_run(self, location: PathLocation, document: Document) -> bool:
        """Return whether the commit that writes this document makes its run active."""

    @abstractmethod
    def is_ready_to_land_after(self, location: PathLocation) -> bool:
        """Return whether a run may be assumed to land once this document is sealed."""

    # Runs

    @abstractmethod
    def phases_by_role(self, run: Run) -> dict[str, Phase]:
        """Return the phase that fills each role in the run."""

    @abstractmethod
    def is_waiting_for(self, run: Run, phase: Phase, member: Member) -> bool:
        """Return whether a phase is incomplete although its document, `member`, is there."""

    @abstractmethod
    def next_phase(self, run: Run, waiting: Sequence[Phase]) -> Phase:
        """Return which of the incomplete phases to work on first. There is at least one."""

    @abstractmethod
    def next_step(self, run: Run, phase: Phase) -> str:
        """Return what the author has to do next for a phase. Example: "write plan.md"."""

    @abstractmethod
    def may_change_more_code(self, run: Run) -> bool:
        """Return whether the run may still change more code."""

    @abstractmethod
    def may_land_code(self, run: Run) -> bool:
        """Return whether the run has come far enough for its file lists to cover code."""

    @abstractmethod
    def may_list_files(self, run: Run, member: Member) -> bool:
        """Return whether this document's file list says what code the run changed."""

    # Documents

    @abstractmethod
    def claims_seal(self, member: Member, document: Document) -> bool:
        """Return whether the text counts as locked, although history has not sealed it."""

    @abstractmethod
    def is_agreed(self, member: Member, role: str) -> bool:
        """Return whether the document has settled what its run needs from this role."""

    @abstractmethod
    def can_seal(self, member: Member) -> bool:
        """Return whether this draft will ever be sealed."""

    @abstractmethod
    def is_ready_to_sign(self, member: Member) -> bool:
        """Return whether the document's text is settled enough for an approver to sign it."""

    @abstractmethod
    def activates_run(self, member: Member) -> bool:
        """Return whether a change that adds this document is work on its run."""

    @abstractmethod
    def abandons_run(self, member: Member) -> bool:
        """Return whether the document records that its run will not be finished."""

    @abstractmethod
    def has_new_file_list(self, before: Member, after: Member) -> bool:
        """Return whether editing a document that had a file list makes the list count again."""

    # Messages and repairs

    @abstractmethod
    def noun(self, member: Member) -> str:
        """Return what a message calls the document, such as "the plan" or "the story"."""

    @abstractmethod
    def moment(self, member: Member) -> str:
        """Return when it seals, to follow "after" or "once". Example: "it was archived"."""

    @abstractmethod
    def correction_hint(self, member: Member, what: str) -> str:
        """Return a hint that says how to record `what` as a correction to the document."""

    @abstractmethod
    def restored_text(self, member: Member, sealed: str, present: str) -> str:
        """Return the text that undoes the edit from `sealed` to `present`, except where allowed."""
