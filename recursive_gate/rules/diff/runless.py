"""Code should change only as part of a run."""

from __future__ import annotations

from collections.abc import Iterator

from recursive_gate.model.change import Change, FileStatus, OwnedFile
from recursive_gate.rules.diff.hints import add_to_list_hint, describe_change
from recursive_gate.rules.finding import ERROR, Finding
from recursive_gate.rules.rule import Level, Rule
from recursive_gate.runs.run import Run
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
            tolerated.append(file)
    if not tolerated:
        return

    if change.commit:
        # History holds far too many such files to report each, so report one finding per commit.
        deltas = [file.delta for file in tolerated]
        message = f"{count(len(deltas), 'file')} changed with no run in play"
        hint = _start_a_run_hint(change, tolerated)
        yield DIFF_NO_RUN.about_files(deltas[0].path, deltas, message, hint)
    else:
        for file in tolerated:
            hint = _start_a_run_hint(change, [file])
            yield DIFF_NO_RUN.about_file(file.delta, "code changed with no run in play", hint)


def _required_run_finding(change: Change, file: OwnedFile) -> Finding:
    return DIFF_NO_RUN.about_file(
        file.delta,
        f"this file needs a run, and was {describe_change(file.delta)} with none in play",
        _start_a_run_hint(change, [file]),
        severity=ERROR,
        required=True,
        resolved_in=file.resolved_in,
    )


def _start_a_run_hint(change: Change, files: list[OwnedFile]) -> str:
    """Return advice that fits the project's layouts. It names a run only if that had the files."""
    layouts = [layout for layout in change.settings.layouts if layout.takes_code]
    if not layouts:
        return "no workflow in `use-layouts` takes code; add one, or stop requiring a run"

    run = _likely_run_of_all(files)
    if run is None or not run.sealing.has_lock_header:
        names = [layout.name for layout in layouts if not layout.sealing.has_lock_header]
        if names:
            return f"change it together with the {' or '.join(names)} document that it carries out"

    if run is None:
        return "do this work in a run: lock its plan first, and list the file in its summary"
    if run.has_locked("summary"):
        return (
            "take it out, or give it a run of its own; "
            f"or, if it follows up {run.id}, {add_to_list_hint(run)}"
        )
    return (
        f"if this is a part of {run.id}, write its summary; "
        f"or, to land the part first, {add_to_list_hint(run)}"
    )


def _likely_run_of_all(files: list[OwnedFile]) -> Run | None:
    """Return the run that last listed the files, if it is the same for all of them."""
    run = files[0].likely_run
    for file in files:
        if not run or not file.likely_run or file.likely_run.folder != run.folder:
            return None
    return run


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
