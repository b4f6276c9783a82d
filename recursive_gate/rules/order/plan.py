"""Code comes after its plan."""

from __future__ import annotations

from collections.abc import Iterator

from recursive_gate.model.change import Change, Owned
from recursive_gate.rules.finding import Finding
from recursive_gate.rules.rule import Level, Rule
from recursive_gate.runs.run import Run
from recursive_gate.wording import command, count, waive


def _early_code(change: Change) -> Iterator[Finding]:
    early: dict[str, list[Owned]] = {}
    for file in change.files:
        if file.before_plan:
            early.setdefault(file.runs[0].folder, []).append(file)
    for files in early.values():
        yield _before_the_plan(files[0].runs[0], files)


def _before_the_plan(run: Run, files: list[Owned]) -> Finding:
    plan = run.phase_for("plan")
    assert plan
    paths = tuple(file.path for file in files)
    if run.has_locked("plan"):
        message = f"{count(len(paths), 'file')} changed before the plan of {run.id} was locked"
        hint = f"redo the branch with the plan first, or have a maintainer land: {waive(CODE_BEFORE_PLAN.id, paths[0])}"
    else:
        message = f"{count(len(paths), 'file')} changed before the plan of {run.id} is locked"
        hint = f"finish the plan first: {command('lock', run.path_of(plan))}"
    commit = next(iter(files[0].commits), None) or None
    return CODE_BEFORE_PLAN.finding(paths[0], message, hint, content=run.folder, run=run, files=paths, commit=commit)


CODE_BEFORE_PLAN = Rule(
    "code-before-plan",
    "order",
    Level.WARNING,
    "Code changes before the plan is locked",
    check_change=_early_code,
    strict=True,
)
