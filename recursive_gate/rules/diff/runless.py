"""Code should change only as part of a run."""

from __future__ import annotations

from collections.abc import Iterator

from recursive_gate.model.change import Change, FileStatus, OwnedFile
from recursive_gate.rules.diff.hints import add_to_list_hint, describe_change
from recursive_gate.rules.finding import ERROR, Finding
from recursive_gate.rules.rule import Level, Rule
from recursive_gate.wording import count


def _check_code_has_a_run(change: Change) -> Iterator[Finding]:
    """Yield findings for code that changed with no active run.

    A file that `require-run` names gets an error, unless it may be separate work. The others get
    warnings.
    """
    tolerated = []
    for file in change.files_with_status(FileStatus.NO_RUN):
        if file.required and not file.in_doubt:
            yield _required_run_finding(change, file)
        else:
            tolerated.append(file.delta)
    if not tolerated:
        return

    hint = _start_a_run_hint(change)
    if change.commit:
        # History holds far too many such files to report each, so report one finding per commit.
        message = f"{count(len(tolerated), 'file')} changed with no run in play"
        yield DIFF_NO_RUN.about_files(tolerated[0].path, tolerated, message, hint)
    else:
        for delta in tolerated:
            yield DIFF_NO_RUN.about_file(delta, "code changed with no run in play", hint)


def _required_run_finding(change: Change, file: OwnedFile) -> Finding:
    return DIFF_NO_RUN.about_file(
        file.delta,
        f"this file needs a run, and was {describe_change(file.delta)} with none in play",
        _start_a_run_hint(change),
        severity=ERROR,
        required=True,
        resolved_in=file.resolved_in,
    )


def _start_a_run_hint(change: Change) -> str:
    """Return advice that fits the project's layouts, and the run that the code is nearest to."""
    layouts = [layout for layout in change.settings.layouts if layout.takes_code]
    if not layouts:
        return (
            'no workflow in `use-layouts` takes code; add one, or set `rules: {diff-no-run: "off"}`'
        )

    run = change.nearest_run
    if run is None or not run.sealing.has_lock_header:
        names = [layout.name for layout in layouts if not layout.sealing.has_lock_header]
        if names:
            return f"change it together with the {' or '.join(names)} document that it carries out"

    if run is None:
        return "do this work in a run: write and lock its requirements and its plan first"
    if run.has_locked("summary"):
        return (
            "take it out, or give it a run of its own; "
            f"or, if it follows up {run.id}, {add_to_list_hint(run)}"
        )
    return (
        f"if this is a part of {run.id}, write its summary; "
        f"or, to land the part first, {add_to_list_hint(run)}"
    )


DIFF_NO_RUN = Rule(
    id="diff-no-run",
    group="diff",
    default=Level.WARNING,
    summary="Code changes with no run in play",
    check_change=_check_code_has_a_run,
    summary_replaces_message=True,
    priority=1,
    plural="Code changed {} times with no run in play",
)
