"""A run's members as `status`, `log`, `show`, `export` and the page present them."""

from __future__ import annotations

from recursive_gate.documents.forms import Trigger
from recursive_gate.files import STEM
from recursive_gate.model.story import MemberRow, SignOff, State
from recursive_gate.runs.kinds import NOTE, PHASE
from recursive_gate.runs.layouts import Phase
from recursive_gate.runs.run import Member, Run, label


def member_rows(run: Run) -> tuple[MemberRow, ...]:
    """In phase order, addenda after their phase."""
    places = {phase: place for place, phase in enumerate(run.sequence)}

    def place_of(member: Member) -> tuple[int, bool]:
        return places[member.phase] if member.phase else len(places), member.name not in run.phases

    members = [member for member in run.members if member.kind != NOTE or member.seal]
    return tuple(_row(run, member) for member in sorted(members, key=place_of))


def phase_rows(run: Run) -> tuple[MemberRow, ...]:
    """One for each phase of the layout, whether it is there or not."""
    return tuple(_phase_row(run, phase) for phase in run.sequence)


def home_of(folder: str) -> str:
    """The folder on disk that holds a run's files. A pair or one file has none of its own."""
    return folder.rpartition("/")[0] if folder.endswith(STEM) else folder


def state_of(member: Member) -> State:
    if member.document is None:
        return State.DELETED
    if member.seal:
        return State.ALTERED if member.altered else State.SEALED
    if member.form:
        can_seal = member.form.trigger is not Trigger.NEVER and member.document.outline.has_sealed_part
        return State.DRAFT if can_seal else State.EDITABLE
    return State.FAULTY if member.locked else State.DRAFT


def sign_off_in(member: Member | None) -> SignOff | None:
    """A draft may name a person who has not looked yet."""
    document = member.locked_document if member else None
    if document and (document.qa_mode or document.signed_off_by):
        return SignOff(document.qa_mode, document.signed_off_by)
    return None


def _phase_row(run: Run, phase: Phase) -> MemberRow:
    if member := run.phases.get(phase.file):
        return _row(run, member)
    state = State.MISSING if run.requires(phase) else State.OPTIONAL
    name = label(run.folder, phase.file)
    return MemberRow(name, PHASE, name, phase.role, state, called=phase.form.called if phase.form else "")


def _row(run: Run, member: Member) -> MemberRow:
    phase, role = "", member.role if member.form else ""
    if member.phase:
        phase, role = label(run.folder, member.phase.file), member.phase.role
    called = member.form.called if member.form else ""
    return MemberRow(member.label, member.kind, phase, role, state_of(member), member.version.blob, called)
