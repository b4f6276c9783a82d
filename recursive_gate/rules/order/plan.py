"""Code comes after its plan."""

from __future__ import annotations

from collections.abc import Iterator

from recursive_gate.matching.change import Change
from recursive_gate.rules.finding import Finding
from recursive_gate.rules.rule import Level, Rule
from recursive_gate.wording import command, count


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
    yield CODE_BEFORE_PLAN.finding(
        change.code[0],
        f"{count(len(change.code), 'file')} changed before the plan of {run.id} is locked",
        f"finish the plan first: {command('lock', run.path_of(plan))}",
        content=run.folder,
        run=run,
        files=tuple(change.code),
    )


CODE_BEFORE_PLAN = Rule(
    "code-before-plan",
    "order",
    Level.WARNING,
    "Code changes before the plan is locked",
    in_change=in_change,
    strict=True,
)
