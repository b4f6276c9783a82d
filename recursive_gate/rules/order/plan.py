"""Code must come after its plan is locked."""

from __future__ import annotations

from collections.abc import Iterator

from recursive_gate.model.change import Change, OwnedFile
from recursive_gate.rules.finding import Finding
from recursive_gate.rules.messages import waiver_hint
from recursive_gate.rules.rule import Level, Rule
from recursive_gate.runs.run import Run
from recursive_gate.wording import command, count


def _check_code_follows_the_plan(change: Change) -> Iterator[Finding]:
    """Yield one finding for each run whose code changed before its plan was locked."""
    files_by_folder: dict[str, list[OwnedFile]] = {}
    for file in change.files:
        if file.before_plan:
            files_by_folder.setdefault(file.runs[0].folder, []).append(file)

    for files in files_by_folder.values():
        run = files[0].runs[0]
        yield _early_code_finding(run, files)


def _early_code_finding(run: Run, files: list[OwnedFile]) -> Finding:
    plan = run.phase_for("plan")
    assert plan
    first_file = files[0]
    file_count = count(len(files), "file")

    if run.has_locked("plan"):
        message = f"{file_count} changed before the plan of {run.id} was locked"
        accept = waiver_hint(CODE_BEFORE_PLAN.id, first_file.path)
        hint = f"redo the branch with the plan first, or {accept}"
    else:
        message = f"{file_count} changed, but the plan of {run.id} is not locked yet"
        hint = f"finish the plan first: {command('lock', run.path_of(plan))}"

    first_commit = None
    if first_file.commits:
        first_commit = first_file.commits[0] or None

    return CODE_BEFORE_PLAN.finding(
        first_file.path,
        message,
        hint,
        content=run.folder,
        run=run,
        files=tuple(file.path for file in files),
        commit=first_commit,
    )


CODE_BEFORE_PLAN = Rule(
    id="code-before-plan",
    group="order",
    default=Level.WARNING,
    summary="Code changed before the plan was locked",
    check_change=_check_code_follows_the_plan,
    strict=True,
)
