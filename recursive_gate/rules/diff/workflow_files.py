"""A change to the workflow's own files gets a second look."""

from __future__ import annotations

from collections.abc import Iterator

from recursive_gate.files import Delta
from recursive_gate.matching.change import Change
from recursive_gate.rules.diff.wording import held
from recursive_gate.rules.finding import Finding
from recursive_gate.rules.rule import Level, Rule
from recursive_gate.runs.paths import is_ledger
from recursive_gate.wording import quote


def workflow_changed(delta: Delta, loosened: str = "") -> Finding:
    message = f"the policy is loosened: {loosened}" if loosened else "one of the workflow's own files changed"
    hint = f"have a maintainer review it: git log -p -- {quote(delta.path)}"
    return WORKFLOW_CHANGED.finding(delta.path, message, hint, content=held(delta))


def _changed(change: Change) -> Iterator[Finding]:
    for path, is_listed in change.workflow_files.items():
        if is_listed or change.is_import:
            continue
        found = workflow_changed(change.deltas[path])
        run = change.run_around(path)
        if run or is_ledger(path):
            where = f"the folder of {run.id}" if run else "a memory folder"
            hint = "move it to where the code is, or to the run's evidence/; or name it in the file list"
            found = found._replace(message=f"a source file stands in {where}, where no list is asked for it", hint=hint)
        yield found


WORKFLOW_CHANGED = Rule(
    "workflow-changed", "diff", Level.WARNING, "The workflow's own files change", in_change=_changed, is_plain=True
)
