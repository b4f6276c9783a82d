"""What a run that git alone seals is waiting for, in its workflow's own words."""

from __future__ import annotations

from recursive_gate.documents.forms import Trigger
from recursive_gate.runs.layouts import Phase
from recursive_gate.runs.run import Run, label


def next_step(run: Run, phase: Phase) -> str:
    """These workflows have no `lock`: a step of their own seals a document."""
    member, form = run.phases.get(phase.file), phase.form
    if member is None or member.document is None or form is None:
        return f"write {label(run.folder, phase.file)}"
    status = member.document.status or "not set"
    if member.locked and form.lists_when:
        return f"list its files, and set its status to {form.lists_when[0]} (it is {status})"
    if form.trigger is Trigger.STATUS:
        return f"once agreed, set its status to {form.statuses[0]} (it is {status})"
    if form.trigger is Trigger.TICKED:
        return f"finish and tick every task in {label(run.folder, form.sibling)}"
    if form.trigger is Trigger.SIBLING:
        return f"write {label(run.folder, form.sibling)}"
    return "once it is done, archive it" if form.trigger is Trigger.ARCHIVE else f"commit {member.label}"
