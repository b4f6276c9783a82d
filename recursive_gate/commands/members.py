"""A run's members as `status`, `log`, `show`, `export` and the page present them."""

from __future__ import annotations

from enum import StrEnum
from typing import NamedTuple

from recursive_gate.runs.layouts import Phase
from recursive_gate.runs.locator import NOTE, PHASE
from recursive_gate.runs.run import Member, Run


class State(StrEnum):
    SEALED = "sealed"
    DRAFT = "draft"
    FAULTY = "faulty"  # It says that it is locked, and its lock is bad.
    ALTERED = "altered"
    DELETED = "deleted"  # After it was sealed.
    REMOVED = "removed"  # As a draft.
    MISSING = "missing"  # A required phase that is still to come.
    OPTIONAL = "optional"


class MemberRow(NamedTuple):
    name: str
    kind: str
    phase: str  # The file name of the phase that it is or adds to; may be empty.
    role: str
    state: State
    blob: str = ""


class SignOff(NamedTuple):
    """What a run's QA says of itself."""

    mode: str
    by: str


def member_rows(run: Run) -> tuple[MemberRow, ...]:
    """In phase order, addenda after their phase."""
    places = {phase: place for place, phase in enumerate(run.sequence)}

    def place_of(member: Member) -> tuple[int, bool]:
        return places[member.phase] if member.phase else len(places), member.name not in run.phases

    members = [member for member in run.members if member.kind != NOTE or member.seal]
    return tuple(row_of(member) for member in sorted(members, key=place_of))


def phase_rows(run: Run) -> tuple[MemberRow, ...]:
    """One for each phase of the layout, whether it is there or not."""
    return tuple(_phase_row(run, phase) for phase in run.sequence)


def row_of(member: Member) -> MemberRow:
    phase, role = (member.phase.file, member.phase.role) if member.phase else ("", "")
    return MemberRow(member.name, member.kind, phase, role, state_of(member), member.held.blob)


def state_of(member: Member) -> State:
    if member.document is None:
        return State.DELETED
    if member.seal:
        return State.ALTERED if member.altered else State.SEALED
    return State.FAULTY if member.locked else State.DRAFT


def sign_off_in(member: Member | None) -> SignOff | None:
    """A draft may name a person who has not looked yet."""
    document = member.sound if member else None
    if document and (document.qa_mode or document.signed_off_by):
        return SignOff(document.qa_mode, document.signed_off_by)
    return None


def _phase_row(run: Run, phase: Phase) -> MemberRow:
    if member := run.phases.get(phase.file):
        return row_of(member)
    state = State.MISSING if run.requires(phase) else State.OPTIONAL
    return MemberRow(phase.file, PHASE, phase.file, phase.role, state)
