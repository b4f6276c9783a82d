"""A change to the workflow's own files gets a second look."""

from __future__ import annotations

from collections.abc import Iterator

from recursive_gate.files import Delta
from recursive_gate.model.change import Change
from recursive_gate.rules.finding import Finding
from recursive_gate.rules.rule import Level, Rule
from recursive_gate.runs.paths import is_ledger, is_workflow_file
from recursive_gate.wording import quote


def workflow_changed(delta: Delta, loosened: str = "") -> Finding:
    message = f"the policy is loosened: {loosened}" if loosened else "one of the workflow's own files changed"
    hint = f"have a maintainer review it: git log -p -- {quote(delta.path)}"
    return WORKFLOW_CHANGED.about_file(delta, message, hint)


def _changed(change: Change) -> Iterator[Finding]:
    installed: dict[str, list[Delta]] = {}
    for path, is_listed in change.workflow_files.items():
        if is_listed or change.is_import:
            continue
        if change.locator.is_instruction(path):
            installed.setdefault(path.partition("/")[0], []).append(change.deltas[path])
            continue
        found = workflow_changed(change.deltas[path])
        run = change.run_around(path)
        if (run and run.by_git) or (change.locator.is_own_file(path) and not is_workflow_file(path)):
            message = "a source file stands among the workflow's documents, where no list is asked for it"
            found = found._replace(message=message, hint="nothing, if it is only an example; otherwise move it out")
        elif run or is_ledger(path):
            where = f"the folder of {run.id}" if run else "a memory folder"
            hint = "move it to where the code is, or to the run's evidence/; or name it in the file list"
            found = found._replace(message=f"a source file stands in {where}, where no list is asked for it", hint=hint)
        yield found
    yield from (_in_one(folder, deltas) for folder, deltas in installed.items())


def _in_one(folder: str, deltas: list[Delta]) -> Finding:
    """An upgrade of a workflow rewrites hundreds of its instructions."""
    if len(deltas) == 1:
        return workflow_changed(deltas[0])
    return WORKFLOW_CHANGED.about_files(
        deltas[0].path,
        deltas,
        f"{len(deltas):,} of the workflow's own files changed in {folder}/",
        f"have a maintainer review them: git log -p -- {quote(folder)}",
    )


WORKFLOW_CHANGED = Rule(
    "workflow-changed", "diff", Level.WARNING, "The workflow's own files change", check_change=_changed, is_plain=True
)
