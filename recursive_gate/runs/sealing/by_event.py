"""Sealing by an event in history, for workflows whose documents have no lock header."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from recursive_gate.documents.forms import Form, Trigger
from recursive_gate.runs.run_locations import RunFinder, WildcardRootFinder
from recursive_gate.runs.sealing.strategy import ABANDONED_LABEL, Sealing

if TYPE_CHECKING:
    from recursive_gate.documents.document import Document
    from recursive_gate.runs.layouts import Layout, Phase
    from recursive_gate.runs.locator import PathLocation
    from recursive_gate.runs.member import Member
    from recursive_gate.runs.record_builder import RecordBuilder, TextReader, WrittenDocument
    from recursive_gate.runs.run import Run


class EventSealing(Sealing):
    """A document seals when the trigger of its `Form` fires, such as a status of Accepted."""

    has_lock_header = False
    uses_addenda = False
    requires_file_list = False

    sealed_word = "sealed"
    correction_place = "under Amendments"
    addendum_options = ()

    # Layouts

    def run_finders(self, layouts: Sequence[Layout]) -> Sequence[RunFinder]:
        finders = []
        for layout in layouts:
            # The archive is tried first, because it may be inside a root.
            for root in (*layout.archives, *layout.roots):
                finders.append(WildcardRootFinder(root, layout))
        return finders

    def describes_code(self, phase: Phase) -> bool:
        return phase.role in ("requirements", "plan", "summary") or _has_file_list(phase)

    # Commits

    def seal_documents(
        self, builder: RecordBuilder, written: Sequence[WrittenDocument], texts: TextReader
    ) -> None:
        # Imported here, because it imports this module indirectly, and the guard seldom needs it.
        from recursive_gate.runs.sealing.triggers import seal_triggered_documents

        seal_triggered_documents(builder, written, texts)

    def opens_run(self, location: PathLocation, document: Document) -> bool:
        return True

    def is_ready_to_land_after(self, location: PathLocation) -> bool:
        return True

    # Runs

    def phases_by_role(self, run: Run) -> dict[str, Phase]:
        alternatives: dict[str, list[Phase]] = {}
        for phase in run.layout_phases:
            if phase.role != "summary":
                alternatives.setdefault(phase.role, []).append(phase)
            # The summary is whichever phase has the file list. A BMAD story is also the plan.
            if _has_file_list(phase):
                alternatives.setdefault("summary", []).append(phase)
        return {role: _prefer_present(run, phases) for role, phases in alternatives.items()}

    def is_waiting_for(self, run: Run, phase: Phase, member: Member) -> bool:
        if member.document is None or not member.document.outline.has_sealed_part:
            return False
        form = _form(member)
        if form.is_dropped_under(member.document.status):
            return False
        if form.lists and not run.has_locked("summary"):
            return True
        will_seal = form.trigger is not Trigger.NEVER and not run.is_archived
        return will_seal and not member.locked

    def next_phase(self, run: Run, waiting: Sequence[Phase]) -> Phase:
        # A document that only waits for another is done as far as its author is concerned.
        for phase in waiting:
            if phase.file not in run.phases:
                return phase
        return waiting[0]

    def next_step(self, run: Run, phase: Phase) -> str:
        # These workflows have no `lock` command, so the hint names the step that fires the trigger.
        member = run.phases.get(phase.file)
        if member is None or member.document is None:
            return f"write {run.label_of(phase.file)}"

        form = _form(member)
        status = member.document.status or "not set"
        if member.locked and form.lists_when and not member.document.outline.list_digest:
            # It has no place for a list. The last status is the one that every such document has.
            return f"finish the work, and set its status to {form.lists_when[-1]} (it is {status})"
        if member.locked and form.lists_when:
            return f"list its files, and set its status to {form.lists_when[0]} (it is {status})"
        if form.trigger is Trigger.STATUS:
            return f"once agreed, set its status to {form.statuses[0]} (it is {status})"
        if form.trigger is Trigger.TICKED:
            return f"finish and tick every task in {run.label_of(form.sibling)}"
        if form.trigger is Trigger.SIBLING:
            return f"write {run.label_of(form.sibling)}"
        if form.trigger is Trigger.ARCHIVE:
            return "once it is done, archive it"
        return f"commit {member.label}"

    def may_change_more_code(self, run: Run) -> bool:
        return run.phase_for("summary") is not None and not run.has_locked("summary")

    def may_land_code(self, run: Run) -> bool:
        return True

    def may_list_files(self, run: Run, member: Member) -> bool:
        if member.document is None or not member.document.outline.list_digest:
            return False
        return member.phase == run.phase_for("summary") and run.has_locked("summary")

    # Documents

    def claims_seal(self, member: Member, document: Document) -> bool:
        return _form(member).seals_under(document.status)

    def is_agreed(self, member: Member, role: str) -> bool:
        if member.document is None:
            return member.locked
        form = _form(member)
        if role == "summary":
            return form.lists_under(member.document.status)
        # Only a status records agreement. The other triggers fire when the work is already done.
        return member.locked or form.trigger is not Trigger.STATUS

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

    def abandons_run(self, member: Member) -> bool:
        amendments = member.amendments
        if member.seal and member.document is None:
            amendments = member.seal.amendments

        # Amendments are kept without their white space.
        label = f"{ABANDONED_LABEL}:".replace(" ", "")
        return any(block.startswith(label) for block in amendments)

    def has_new_file_list(self, before: Member, after: Member) -> bool:
        if before.document is None or after.document is None:
            return True
        form = _form(after)
        was_done = form.is_done_under(before.document.status)
        is_done = form.is_done_under(after.document.status)
        if form.lists_when and not (was_done and is_done):
            return True
        # A finished document may be edited long after its work. Its old list does not cover that.
        return before.document.outline.list_digest != after.document.outline.list_digest

    # Messages and repairs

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


def _has_file_list(phase: Phase) -> bool:
    return bool(phase.form and phase.form.lists)


def _prefer_present(run: Run, alternatives: list[Phase]) -> Phase:
    """Return the first of the phases that has a document in the run, or else the first of all."""
    for phase in alternatives:
        if phase.file in run.phases:
            return phase
    return alternatives[0]


def _form(member: Member) -> Form:
    assert member.form, "every document that an event seals has a form"
    return member.form
