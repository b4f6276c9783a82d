"""Pieces of messages and hints about changed files and file lists."""

from __future__ import annotations

from recursive_gate.files import Delta
from recursive_gate.rules.messages import addendum_command_hint
from recursive_gate.runs.layouts import Phase
from recursive_gate.runs.member import Member
from recursive_gate.runs.run import Run


def describe_change(delta: Delta) -> str:
    """Return "added", "changed" or "deleted"."""
    if delta.old and delta.new:
        return "changed"
    return delta.action


def has_editable_list(document: Member | Phase) -> bool:
    """Return whether a document's file list never seals, so that it is corrected by editing it."""
    if document.sealing.uses_addenda:
        return False
    assert document.form
    return not document.form.seals_whole


def add_to_list_hint(run: Run) -> str:
    """Return a hint that says how to add a changed file to the run's file list."""
    summary = run.phase_for("summary")
    assert summary
    path = run.path_of(summary)

    if has_editable_list(summary):
        assert summary.form
        return f"add it to the {summary.form.lists[0]} of {path}"

    list_it = addendum_command_hint(path, "--unlisted", *summary.sealing.addendum_options)
    return f"list it in an addendum, {list_it}"
