"""Phases are begun and sealed in their order."""

from __future__ import annotations

from collections.abc import Iterator

from recursive_gate.files import basename
from recursive_gate.model.change import Texts
from recursive_gate.rules.finding import Finding
from recursive_gate.rules.messages import noun
from recursive_gate.rules.rule import Level, Rule
from recursive_gate.runs.layouts import Phase
from recursive_gate.runs.run import Member, Run
from recursive_gate.wording import command, waive


def _overtaken(run: Run) -> Iterator[tuple[Phase, Member | None, Member]]:
    """Each phase that is not locked although a later one has begun: its draft, if any, and that later one."""
    for phase in run.sequence if run.exists else ():
        if run.is_waiting_for(phase) and (later := _first_after(run, phase)):
            yield phase, run.phases.get(phase.file), later


def _first_after(run: Run, phase: Phase) -> Member | None:
    later = (member for member in run.phases.values() if member.phase and member.phase.step > phase.step)
    return next((member for member in later if member.document and member.begun), None)


def _too_late(later: Member) -> str:
    if later.seal is None or not later.seal.commit:
        return ""
    return f"a commit has sealed {later.label}, so undo that commit first, or this phase will count as backfilled"


def _missing_phases(run: Run, texts: Texts) -> Iterator[Finding]:
    for phase, draft, later in _overtaken(run):
        if draft is None:
            yield _skipped(run, phase, later)


def _skipped(run: Run, phase: Phase, later: Member) -> Finding:
    path = run.path_of(phase)
    hint = f"write it, then run: {command('lock', path)}"
    if phase.form:
        hint = "write it, or add it to this commit if it is written"
    return PHASE_SKIPPED.finding(
        path,
        f"{basename(path)} is missing, but {later.label} exists",
        hint,
        content=later.name,
        note="" if run.by_git else _too_late(later),
        forgiven=run.by_git,
        run=run,
        commit=later.version.commit or None,
    )


PHASE_SKIPPED = Rule(
    "phase-skipped",
    "order",
    Level.ERROR,
    "A required earlier phase is missing",
    check_run=_missing_phases,
    priority=2,
    plural="{} required earlier phases are missing",
)


def _drafts_left_behind(run: Run, texts: Texts) -> Iterator[Finding]:
    for _, draft, later in _overtaken(run):
        if draft is not None:
            yield _early(run, draft, later)


def _early(run: Run, draft: Member, later: Member) -> Finding:
    assert draft.document
    message = f"{later.name} was begun while {noun(draft)} is still a draft"
    if draft.skipped:
        message = f"{later.name} was begun, but {noun(draft)} is required and cannot be skipped"
    hint = command("lock", draft.path)
    commit = later.version.commit or None
    return PHASE_EARLY.about(
        run, draft, message, hint, line=draft.document.status_line, commit=commit, note=_too_late(later)
    )


PHASE_EARLY = Rule(
    "phase-early",
    "order",
    Level.ERROR,
    "A phase began while an earlier one is a draft",
    check_run=_drafts_left_behind,
    priority=1,
    plural="{} phases were still drafts when a later one began",
)


def _late_seals(run: Run, texts: Texts) -> Iterator[Finding]:
    for phase in run.sequence if run.exists else ():
        member = run.phases.get(phase.file)
        if member and run.requires(phase) and (backfilled := _backfilled(run, phase, member)):
            yield backfilled


def _was_sealed_without(run: Run, later: Phase, phase: Phase) -> bool:
    member = run.phases.get(later.file)
    return bool(later.step > phase.step and member and member.seal and phase.file not in member.seal.beside)


def _backfilled(run: Run, phase: Phase, member: Member) -> Finding | None:
    seal = member.seal
    if seal is None or member.document is None:
        return None
    later = next((other for other in run.sequence if _was_sealed_without(run, other, phase)), None)
    if later is None:
        return None
    return PHASE_BACKFILLED.finding(
        member.path,
        f"{noun(member)} was sealed after {basename(run.path_of(later))}, which should follow it",
        f"redo the branch in phase order, or have a maintainer land: {waive('phase-backfilled', member.path)}",
        content=seal.digest,
        run=run,
        commit=seal.commit or None,
        sealed_in=seal.commit or None,
    )


PHASE_BACKFILLED = Rule(
    "phase-backfilled",
    "order",
    Level.ERROR,
    "A required phase was sealed after a phase that follows it",
    check_run=_late_seals,
    priority=2,
    plural="{} required phases were sealed after a phase that follows them",
)
