"""Group `order`: phases come one after another."""

from __future__ import annotations

from collections.abc import Iterator

from recursive_gate.errors import nearest
from recursive_gate.files import join
from recursive_gate.rules.change import Change
from recursive_gate.rules.finding import Finding, about, finding
from recursive_gate.rules.wording import noun
from recursive_gate.runs.layouts import Phase
from recursive_gate.runs.locator import STRAY
from recursive_gate.runs.run import Member, Run
from recursive_gate.wording import command, count, rename, waive


def in_run(run: Run) -> Iterator[Finding]:
    for phase in run.sequence if run.exists else ():
        member = run.phases.get(phase.file)
        if member is not None and member.locked:
            if run.requires(phase) and (backfilled := _backfilled(run, phase, member)):
                yield backfilled
        elif later := _first_after(run, phase):
            if member is not None:
                yield _early(run, member, later)
            elif run.requires(phase):
                yield _skipped(run, phase, later)
    if run.layout or (run.site and run.site.root.startswith(".")):
        yield from (_unknown(run, member) for member in run.members if member.kind == STRAY and member.document)


def in_change(change: Change) -> Iterator[Finding]:
    runs = change.in_play
    if not change.code or not runs or any(run.has_locked("plan") or not run.phase_for("plan") for run in runs):
        return
    # With a summary but no locked plan, phase-skipped or phase-early says it; at a merge, diff-no-summary does.
    if change.merge or any(run.member_for("summary") for run in runs):
        return
    run = runs[0]
    plan = run.phase_for("plan")
    assert plan
    yield finding(
        "code-before-plan",
        change.code[0],
        f"{count(len(change.code), 'file')} changed before the plan of {run.id} is locked",
        f"finish the plan first: {command('lock', run.path_of(plan))}",
        content=run.folder,
        run=run,
        files=tuple(change.code),
    )


def _first_after(run: Run, phase: Phase) -> Member | None:
    later = (member for member in run.phases.values() if member.phase and member.phase.step > phase.step)
    return next((member for member in later if member.document), None)


def _too_late(later: Member) -> str:
    if later.seal is None or not later.seal.commit:
        return ""
    return f"a commit has sealed {later.name}, so undo that commit first, or this phase will count as backfilled"


def _early(run: Run, draft: Member, later: Member) -> Finding:
    assert draft.document
    message = f"{later.name} was begun while {noun(draft)} is still a draft"
    hint = command("lock", draft.path)
    commit = later.held.commit or None
    return about(
        run, draft, "phase-early", message, hint, line=draft.document.status_line, commit=commit, note=_too_late(later)
    )


def _skipped(run: Run, phase: Phase, later: Member) -> Finding:
    path = run.path_of(phase)
    return finding(
        "phase-skipped",
        path,
        f"{phase.file} is missing, but {later.name} exists",
        f"write it, then run: {command('lock', path)}",
        content=later.name,
        note=_too_late(later),
        run=run,
        commit=later.held.commit or None,
    )


def _backfilled(run: Run, phase: Phase, member: Member) -> Finding | None:
    seal = member.seal
    if seal is None or member.document is None:
        return None
    later = next((other for other in run.sequence if other.step > phase.step and other.file in seal.earlier), None)
    if later is None:
        return None
    return finding(
        "phase-backfilled",
        member.path,
        f"{noun(member)} was sealed after {later.file}, which should follow it",
        f"redo the branch in phase order, or have a maintainer land: {waive('phase-backfilled', member.path)}",
        content=seal.digest,
        run=run,
        commit=seal.commit or None,
        sealed_in=seal.commit or None,
    )


def _unknown(run: Run, member: Member) -> Finding:
    phases = run.sequence or [phase for layout in run.candidates for phase in layout.phases]
    meant = nearest(member.name, [phase.file for phase in phases if phase.file not in run.phases], 0.6)
    message = f"{member.name} is named like a phase, but is none"
    if meant:
        message += f"; did you mean {meant}?"
    hint = rename(member.path, join(run.folder, meant or f"note-{member.name}"))
    if member.seal and member.seal.commit:
        hint = f"it is sealed, so it keeps its name; to accept that, run: {waive('phase-unknown', member.path)}"
    return finding("phase-unknown", member.path, message, hint, run=run, commit=member.held.commit or None)
