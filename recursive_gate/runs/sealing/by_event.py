"""Sealing by an event in history, for workflows whose documents have no lock header."""

from __future__ import annotations

from typing import TYPE_CHECKING

from recursive_gate.documents.forms import Form, Trigger
from recursive_gate.runs.sealing.strategy import Sealing

if TYPE_CHECKING:
    from recursive_gate.runs.run import Member


class EventSealing(Sealing):
    """A document seals when the trigger of its `Form` fires, for example when its status becomes Accepted."""

    has_lock_header = False
    uses_addenda = False
    requires_file_list = False

    sealed_word = "sealed"
    correction_place = "under Amendments"
    addendum_options = ()

    def can_seal(self, member: Member) -> bool:
        if member.document is None or not member.document.outline.has_sealed_part:
            return False
        return _form(member).trigger is not Trigger.NEVER

    def is_ready_to_sign(self, member: Member) -> bool:
        if member.document is None:
            return member.locked
        if not member.document.outline.has_sealed_part:
            return False
        # Only a status records agreement. The other triggers fire when the work is already done.
        return member.locked or _form(member).trigger is not Trigger.STATUS

    def activates_run(self, member: Member) -> bool:
        return True

    def has_new_file_list(self, before: Member, after: Member) -> bool:
        if before.document is None or after.document is None:
            return True
        form = _form(after)
        stays_done = form.is_done_under(before.document.status) and form.is_done_under(after.document.status)
        if form.lists_when and not stays_done:
            return True
        # A finished document may be touched long after its work, and its old list is not about that change.
        return before.document.outline.list_digest != after.document.outline.list_digest

    def noun(self, member: Member) -> str:
        return f"the {_form(member).called}"

    def moment(self, member: Member) -> str:
        return _form(member).moment

    def correction_hint(self, member: Member, what: str) -> str:
        if _form(member).seals_whole:
            return f"record {what} in {member.label}, under Amendments"
        return f"record {what} in {member.label}"

    def restored_text(self, member: Member, sealed: str, present: str) -> str:
        # Imported here, so that the commit hook does not load the parsers.
        from recursive_gate.documents.outlines import restore_sealed_parts

        return restore_sealed_parts(_form(member), sealed, present)


def _form(member: Member) -> Form:
    assert member.form, "every document that an event seals has a form"
    return member.form
