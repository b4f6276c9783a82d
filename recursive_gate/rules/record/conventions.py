"""Conventions about workflow versions that recursive-mode's own lint also checks."""

from __future__ import annotations

from collections.abc import Iterator

from recursive_gate.model.change import Texts
from recursive_gate.rules.finding import Finding
from recursive_gate.rules.rule import Level, Rule
from recursive_gate.runs.layouts import WITH_PROFILE
from recursive_gate.runs.run import Run
from recursive_gate.wording import command


def _check_closing_phases_have_no_gap(run: Run, texts: Texts) -> Iterator[Finding]:
    """Yield a finding for each optional phase after QA that is missing before a later one."""
    # Under a workflow version these phases are required, and `phase-skipped` reports them.
    if run.profile or not run.exists:
        return
    qa = run.phase_for("qa")
    if qa is None:
        return

    begun = []
    missing = []
    for phase in run.layout_phases:
        if phase.need != WITH_PROFILE or phase.step <= qa.step:
            continue
        member = run.phases.get(phase.file)
        if member and member.begun:
            begun.append(phase)
        else:
            missing.append(phase)
    if not begun:
        return

    last_begun = begun[-1]
    for phase in missing:
        if phase.step < last_begun.step:
            path = run.path_of(phase)
            yield CLOSING_SKIPPED.finding(
                path,
                f"{phase.file} is missing, but {last_begun.file} exists",
                f"write it, then run: {command('lock', path)}",
                run=run,
            )


CLOSING_SKIPPED = Rule(
    id="closing-skipped",
    group="record",
    default=Level.WARNING,
    summary="A phase after QA is missing, but a later one exists",
    check_run=_check_closing_phases_have_no_gap,
    plural="{} phases after QA are missing, but a later one exists",
)


def _check_workflow_version_is_in_the_header(run: Run, texts: Texts) -> Iterator[Finding]:
    """Yield a finding if the requirements declare `Workflow version` below their header."""
    member = run.member_for("requirements")
    if member is None or member.document is None or not member.document.late_profile_line:
        return

    hint = "move the line above the first `##` heading"
    note = ""
    if member.seal and member.seal.commit:
        hint = ""
        note = "follow that version anyway, and in the next run put the line in the header"
    elif member.locked:
        hint += f", then run: {command('lock', member.path)}"

    yield PROFILE_MISPLACED.about_document(
        run,
        member,
        "`Workflow version` is below the header, "
        "so the gate does not check what that version requires",
        hint,
        note=note,
        line=member.document.late_profile_line,
    )


PROFILE_MISPLACED = Rule(
    id="profile-misplaced",
    group="record",
    default=Level.WARNING,
    summary="The workflow version is declared below the header",
    check_run=_check_workflow_version_is_in_the_header,
    draft_hint="move the line above the first `##` heading",
)
