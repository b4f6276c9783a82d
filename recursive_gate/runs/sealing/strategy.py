"""The interface that both sealing strategies implement."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from recursive_gate.runs.run import Member


class Sealing(ABC):
    """Answers every question that depends on how a layout seals its documents."""

    # Whether documents carry a lock header, and with it gate lines and receipts.
    has_lock_header: bool
    # Whether a correction is a separate addendum. If not, it goes under the document's Amendments.
    uses_addenda: bool
    # Whether code needs a locked file list to land. If not, only a list that exists must be complete.
    requires_file_list: bool

    # The workflow's word for a sealed document: "locked" or "sealed".
    sealed_word: str
    # Where a correction goes, as the end of a sentence: "in an addendum".
    correction_place: str
    # The options that make the `addendum` command finish a correction in one go.
    addendum_options: tuple[str, ...]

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
    def has_new_file_list(self, before: Member, after: Member) -> bool:
        """Return whether an edit of a document that already had a file list makes the list count again."""

    @abstractmethod
    def noun(self, member: Member) -> str:
        """Return what a message calls the document, such as "the plan" or "the story"."""

    @abstractmethod
    def moment(self, member: Member) -> str:
        """Return when the document seals, to follow "after" or "once". Example: "it was archived"."""

    @abstractmethod
    def correction_hint(self, member: Member, what: str) -> str:
        """Return a hint that says how to record `what` as a correction to the document."""

    @abstractmethod
    def restored_text(self, member: Member, sealed: str, present: str) -> str:
        """Return the text that undoes the edit from `sealed` to `present`, and keeps what may change."""
