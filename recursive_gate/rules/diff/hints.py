"""What the rules about changed files say."""

from __future__ import annotations

from recursive_gate.files import Delta
from recursive_gate.rules.messages import with_a_reason
from recursive_gate.runs.run import Run


def describe_change(delta: Delta) -> str:
    return "changed" if delta.old and delta.new else delta.action


def list_by_addendum(run: Run) -> str:
    summary = run.phase_for("summary")
    assert summary
    if summary.form and not summary.form.seals_whole:
        return f"name it under {summary.form.lists[0]} in {run.path_of(summary)}"
    options = ("--unlisted",) if summary.form else ("--unlisted", "--lock")
    return f"list it in an addendum, {with_a_reason(run.path_of(summary), *options)}"
