"""Sealing by a lock header, as recursive-mode and its relatives do it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from recursive_gate.documents.document import SKIPPED, Document
from recursive_gate.runs.kinds import ADDENDUM, PHASE
from recursive_gate.runs.sealing.strategy import Sealing
from recursive_gate.wording import command

if TYPE_CHECKING:
    from recursive_gate.runs.run import Member

_NOUNS = {
    "requirements": "requirements document",
    "worktree": "worktree document",
    "analysis": "analysis",
    "root-cause": "root-cause analysis",
    "plan": "plan",
    "summary": "implementation summary",
    "review": "code review",
    "tests": "test summary",
    "qa": "QA document",
    "decisions": "decisions update",
    "state": "state update",
    "memory": "memory review",
}


class HeaderSealing(Sealing):
    """A document seals, whole, in the first commit where its header holds a valid lock."""

    has_lock_header = True
    uses_addenda = True
    requires_file_list = True

    sealed_word = "locked"
    correction_place = "in an addendum"
    addendum_options = ("--lock",)

    def can_seal(self, member: Member) -> bool:
        return True

    def is_ready_to_sign(self, member: Member) -> bool:
        return member.locked

    def activates_run(self, member: Member) -> bool:
        if member.document is None:
            return False
        role = member.phase.role if member.phase else ""
        return activates_run(member.kind, role, member.document)

    def has_new_file_list(self, before: Member, after: Member) -> bool:
        return True

    def noun(self, member: Member) -> str:
        if member.kind == ADDENDUM:
            return "the addendum"
        role = member.phase.role if member.phase else ""
        return f"the {_NOUNS.get(role, 'document')}"

    def moment(self, member: Member) -> str:
        return "it was locked"

    def correction_hint(self, member: Member, what: str) -> str:
        return f"record {what} in an addendum: {command('addendum', member.path)}"

    def restored_text(self, member: Member, sealed: str, present: str) -> str:
        return sealed


def activates_run(kind: str, role: str, document: Document) -> bool:
    """Return whether writing this document starts work on its run."""
    if document.is_scaffold or document.status == SKIPPED:
        return False
    if kind != PHASE:
        return kind == ADDENDUM

    # Requirements and a draft worktree document are often queued long before their run starts.
    if role == "requirements":
        return False
    if role == "worktree":
        return document.claims_lock
    return True
