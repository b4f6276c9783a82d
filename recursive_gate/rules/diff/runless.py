"""Code changes within a run."""

from __future__ import annotations

from collections.abc import Iterator

from recursive_gate.model.change import Change, FileStatus, Owned
from recursive_gate.rules.diff.hints import describe_change, list_by_addendum
from recursive_gate.rules.finding import ERROR, Finding
from recursive_gate.rules.rule import Level, Rule
from recursive_gate.wording import count


def _runless(change: Change) -> Iterator[Finding]:
    files = change.files_that_are(FileStatus.NO_RUN)
    yield from (_needs_a_run(change, file) for file in files if file.required and not file.in_doubt)
    tolerated = [file for file in files if not file.required or file.in_doubt]
    if change.commit and tolerated:
        # History holds far too many such files to report each.
        message = f"{count(len(tolerated), 'file')} changed with no run in play"
        yield DIFF_NO_RUN.about_files(tolerated[0].path, [file.delta for file in tolerated], message, _hint(change))
        return
    for file in tolerated:
        yield DIFF_NO_RUN.about_file(file.delta, "code changed with no run in play", _hint(change))


def _needs_a_run(change: Change, file: Owned) -> Finding:
    return DIFF_NO_RUN.about_file(
        file.delta,
        f"this file needs a run, and was {describe_change(file.delta)} with none in play",
        _hint(change),
        severity=ERROR,
        required=True,
        resolved_in=file.resolved_in,
    )


def _hint(change: Change) -> str:
    run = change.nearest_run
    names = [layout.name for layout in change.settings.layouts if layout.by_git and layout.takes_code]
    if names and (run is None or run.by_git):
        return f"change it together with the {' or '.join(names)} document that it carries out"
    if not any(layout.takes_code for layout in change.settings.layouts):
        return 'no workflow in `use-layouts` takes code; add one, or set `rules: {diff-no-run: "off"}`'
    if run is None:
        return "do this work in a run: write and lock its requirements and its plan first"
    if run.has_locked("summary"):
        return f"take it out, or give it a run of its own; or, if it follows up {run.id}, {list_by_addendum(run)}"
    return f"if this is a part of {run.id}, write its summary; or, to land the part first, {list_by_addendum(run)}"


DIFF_NO_RUN = Rule(
    "diff-no-run",
    "diff",
    Level.WARNING,
    "Code changes with no run in play",
    check_change=_runless,
    is_plain=True,
    priority=1,
    plural="Code changed {} times with no run in play",
)
