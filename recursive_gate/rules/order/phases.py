"""Phases must be begun and sealed in their order."""

from __future__ import annotations

from collections.abc import Iterator

from recursive_gate.files import basename
from recursive_gate.model.change import Texts
from recursive_gate.rules.finding import Finding
from recursive_gate.rules.messages import waiver_hint
from recursive_gate.rules.rule import Level, Rule
from recursive_gate.runs.layouts import Phase
from recursive_gate.runs.member import Member
from recursive_gate.runs.run import Run
from recursive_gate.wording import command


def _overtaken_phases(run: Run) -> Iterator[tuple[Phase, Member]]:
    """Yield each unlocked phase that a later phase has overtaken, with that later document."""
    if not run.exists:
        return
    for phase in run.layout_phases:
        if not run.is_waiting_for(phase):
            continue
        later = _first_begun_after(run, phase)
        if later:
            yield phase, later


def _first_begun_after(run: Run, phase: Phase) -> Member | None:
    for member in run.phases.values():
        is_later = member.phase is not None and member.phase.step > phase.step
        if is_later and member.document and member.begun:
            return member
    return None


def _backfill_note(later: Member) -> str:
    """Return a warning if locking the earlier phase now would only cause `phase-backfilled`."""
    if later.seal is None or not later.seal.commit:
        return ""
    return (
        f"{later.label} is already locked and committed, so undo that commit first, "
        "or this phase will be reported as written too late"
    )


def _check_no_phase_is_skipped(run: Run, texts: Texts) -> Iterator[Finding]:
    """Yield a finding for each required phase that is missing although a later one has begun."""
    for phase, later in _overtaken_phases(run):
        if phase.file not in run.phases:
            yield _skipped_phase_finding(run, phase, later)


def _skipped_phase_finding(run: Run, phase: Phase, later: Member) -> Finding:
    path = run.path_of(phase)
    if phase.sealing.has_lock_header:
        hint = f"write it, then run: {command('lock', path)}"
    else:
        hint = "write it, or add it to this commit if it is written"

    # In a layout without lock headers, writing the phase late is an acceptable repair.
    may_be_backfilled = not run.sealing.has_lock_header
    return PHASE_SKIPPED.finding(
        path,
        f"{basename(path)} is missing, but {later.label} exists",
        hint,
        content=later.name,
        note="" if may_be_backfilled else _backfill_note(later),
        forgiven=may_be_backfilled,
        run=run,
        commit=later.version.commit or None,
    )


PHASE_SKIPPED = Rule(
    id="phase-skipped",
    group="order",
    default=Level.ERROR,
    summary="A required earlier phase is missing",
    check_run=_check_no_phase_is_skipped,
    priority=2,
    plural="{} required earlier phases are missing",
)


def _check_no_phase_begins_early(run: Run, texts: Texts) -> Iterator[Finding]:
    """Yield a finding for each phase that is still a draft although a later one has begun."""
    for phase, later in _overtaken_phases(run):
        draft = run.phases.get(phase.file)
        if draft:
            yield _overtaken_draft_finding(run, draft, later)


def _overtaken_draft_finding(run: Run, draft: Member, later: Member) -> Finding:
    assert draft.document
    noun = draft.sealing.noun(draft)
    if draft.skipped:
        message = f"{later.name} was begun, but {noun} is required and cannot be skipped"
    else:
        message = f"{later.name} was begun while {noun} is still a draft"

    return PHASE_EARLY.about_document(
        run,
        draft,
        message,
        command("lock", draft.path),
        line=draft.document.status_line,
        commit=later.version.commit or None,
        note=_backfill_note(later),
    )


PHASE_EARLY = Rule(
    id="phase-early",
    group="order",
    default=Level.ERROR,
    summary="A phase was begun before an earlier one was locked",
    check_run=_check_no_phase_begins_early,
    priority=1,
    plural="{} phases were still drafts when a later one began",
)


def _check_phases_sealed_in_order(run: Run, texts: Texts) -> Iterator[Finding]:
    """Yield a finding for each required phase that was sealed after a phase that follows it."""
    if not run.exists:
        return
    for phase in run.layout_phases:
        member = run.phases.get(phase.file)
        if member is None or member.seal is None or member.document is None:
            continue
        if not run.requires(phase):
            continue
        later_phase = _first_sealed_without(run, phase)
        if later_phase is None:
            continue

        noun = member.sealing.noun(member)
        later_name = basename(run.path_of(later_phase))
        accept = waiver_hint(PHASE_BACKFILLED.id, member.path)
        yield PHASE_BACKFILLED.finding(
            member.path,
            f"{noun} was {member.sealing.sealed_word} after {later_name}, but must come before it",
            f"redo the branch in phase order, or {accept}",
            content=member.seal.digest,
            run=run,
            commit=member.seal.commit or None,
            sealed_in=member.seal.commit or None,
        )


def _first_sealed_without(run: Run, phase: Phase) -> Phase | None:
    """Return the first later phase that was sealed while `phase` was not yet locked."""
    for later_phase in run.layout_phases:
        if later_phase.step <= phase.step:
            continue
        member = run.phases.get(later_phase.file)
        if member and member.seal and phase.file not in member.seal.locked_phases:
            return later_phase
    return None


PHASE_BACKFILLED = Rule(
    id="phase-backfilled",
    group="order",
    default=Level.ERROR,
    summary="A required phase was finished after a later phase",
    check_run=_check_phases_sealed_in_order,
    priority=2,
    plural="{} required phases were finished after a later phase",
)
