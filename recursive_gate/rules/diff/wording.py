"""What the rules about changed files say, and what their fingerprints bind."""

from __future__ import annotations

from collections.abc import Iterable

from recursive_gate.files import Delta
from recursive_gate.matching.change import Owned
from recursive_gate.rules.wording import with_a_reason
from recursive_gate.runs.run import Run


def held(delta: Delta) -> str:
    return delta.new.blob if delta.new else f"deleted {delta.old.blob if delta.old else ''}"


def all_held(files: Iterable[Owned]) -> str:
    return " ".join(f"{file.path} {held(file.delta)}" for file in files)


def what_happened(delta: Delta) -> str:
    return "changed" if delta.old and delta.new else delta.action


def list_by_addendum(run: Run) -> str:
    summary = run.phase_for("summary")
    assert summary
    if summary.form and not summary.form.seals_whole:
        return f"name it under {summary.form.lists[0]} in {run.path_of(summary)}"
    options = ("--unlisted",) if summary.form else ("--unlisted", "--lock")
    return f"list it in an addendum, {with_a_reason(run.path_of(summary), *options)}"
