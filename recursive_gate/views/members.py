"""Describes a run's documents, for `status`, `log`, `show`, `export` and the HTML report."""

from __future__ import annotations

from recursive_gate.files import STEM
from recursive_gate.model.story import MemberRow, SignOff, State
from recursive_gate.runs.kinds import NOTE, PHASE
from recursive_gate.runs.layouts import Phase
from recursive_gate.runs.member import Member
from recursive_gate.runs.run import Run, document_label
from recursive_gate.store.session import Session


def member_rows(run: Run) -> tuple[MemberRow, ...]:
    """Return a row for each document, in phase order, with addenda after their phase.

    A note is included only if it is sealed.
    """
    index_by_phase = {phase: index for index, phase in enumerate(run.layout_phases)}

    def sort_key(member: Member) -> tuple[int, bool]:
        is_addition = member.name not in run.phases
        if member.phase:
            return index_by_phase[member.phase], is_addition
        return len(index_by_phase), is_addition

    members = [member for member in run.members if member.kind != NOTE or member.seal]
    members.sort(key=sort_key)
    return tuple(_member_row(run, member) for member in members)


def phase_rows(run: Run) -> tuple[MemberRow, ...]:
    """Return a row for each phase of the run's layout, whether or not its document exists."""
    rows = []
    for phase in run.layout_phases:
        if phase.file in run.phases:
            rows.append(_member_row(run, run.phases[phase.file]))
        else:
            rows.append(_unwritten_phase_row(run, phase))
    return tuple(rows)


def folder_on_disk(run_folder: str) -> str:
    """Return the real folder that holds a run's files.

    A run that is one file, or a pair of files, has no folder of its own. Its `Run.folder` ends
    with `STEM`, and its files are in the parent folder.
    """
    if run_folder.endswith(STEM):
        return run_folder.rpartition("/")[0]
    return run_folder


def member_state(member: Member) -> State:
    """Return whether the document is a draft, sealed, altered and so on."""
    if member.document is None:
        return State.DELETED
    if member.altered:
        return State.ALTERED
    if member.seal:
        return State.SEALED
    if not member.sealing.can_seal(member):
        return State.EDITABLE
    # A valid lock header would have given it a seal.
    if member.sealing.has_lock_header and member.locked:
        return State.FAULTY
    return State.DRAFT


def read_sign_off(member: Member | None) -> SignOff | None:
    """Return the sign-off in a locked QA document.

    A draft's is ignored, because it may name a person who has not looked yet.
    """
    if member is None:
        return None
    document = member.locked_document
    if document and (document.qa_mode or document.signed_off_by):
        return SignOff(document.qa_mode, document.signed_off_by)
    return None


def read_text(session: Session, member: Member) -> str:
    """Return the document's present text."""
    return session.texts.text(member.version.file)


def _member_row(run: Run, member: Member) -> MemberRow:
    phase_name = ""
    role = ""
    called = ""
    if member.form:
        role = member.role
        called = member.form.called
    if member.phase:
        phase_name = document_label(run.folder, member.phase.file)
        role = member.phase.role

    return MemberRow(
        name=member.label,
        kind=member.kind,
        phase=phase_name,
        role=role,
        state=member_state(member),
        blob=member.version.blob,
        called=called,
    )


def _unwritten_phase_row(run: Run, phase: Phase) -> MemberRow:
    name = document_label(run.folder, phase.file)
    row = MemberRow(name=name, kind=PHASE, phase=name, role=phase.role, state=State.OPTIONAL)
    if run.requires(phase):
        row = row._replace(state=State.MISSING)
    if phase.form:
        row = row._replace(called=phase.form.called)
    return row
