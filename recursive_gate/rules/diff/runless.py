"""Code should change only as part of a run."""

from __future__ import annotations

from collections.abc import Iterator

from recursive_gate.model.change import Change, FileStatus, OwnedFile
from recursive_gate.rules.diff.file_kinds import is_product_code
from recursive_gate.rules.diff.hints import add_to_list_hint, describe_change
from recursive_gate.rules.finding import ERROR, Finding
from recursive_gate.rules.rule import Level, Rule
from recursive_gate.runs.layouts import Layout
from recursive_gate.runs.run import Run
from recursive_gate.wording import PLACEHOLDER, command, count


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

    # No workflow asks for a plan before an edit of prose, settings or tests alone.
    is_minor = not any(file.required or is_product_code(file.delta) for file in tolerated)
    if change.commit:
        # History holds far too many such files to report each, so report one finding per commit.
        deltas = [file.delta for file in tolerated]
        message = f"{count(len(deltas), 'file')} changed, but the commit has no run"
        hint = _start_a_run_hint(change, tolerated)
        yield DIFF_NO_RUN.about_files(deltas[0].path, deltas, message, hint, is_minor=is_minor)
    else:
        for file in tolerated:
            hint = _start_a_run_hint(change, [file])
            message = "this file changed, but this change has no run"
            yield DIFF_NO_RUN.about_file(file.delta, message, hint, is_minor=is_minor)


def _required_run_finding(change: Change, file: OwnedFile) -> Finding:
    # The user may know the run, though no document says which it is.
    note = ""
    has_addenda = any(layout.sealing.uses_addenda for layout in change.settings.layouts)
    if has_addenda and file.likely_run is None:
        list_it = command("addendum", "RUN", "--unlisted", "--lock", "--message", PLACEHOLDER)
        note = f"if it belongs to an existing run, put that run's name in place of RUN: {list_it}"

    return DIFF_NO_RUN.about_file(
        file.delta,
        f"this file was {describe_change(file.delta)}, but this change has no run; "
        "`require-run` asks for one",
        _start_a_run_hint(change, [file]),
        note=note,
        severity=ERROR,
        required=True,
        resolved_in=file.resolved_in,
    )


def _start_a_run_hint(change: Change, files: list[OwnedFile]) -> str:
    """Return advice that fits the project's layouts. It names a run only if that had the files."""
    layouts = [layout for layout in change.settings.layouts if layout.takes_code]
    if not layouts:
        return "no workflow in `use-layouts` has runs for code; add one, or remove `require-run`"

    run = _likely_run_of_all(files)
    if run and not run.sealing.has_lock_header and _lacks_summary(run):
        return f"the plan of {run.id} names it; if it is that work, merge it with its summary"
    if run is None or not run.sealing.has_lock_header:
        hints = [_document_hint(layout) for layout in layouts if not layout.sealing.has_lock_header]
        if hints:
            return "; or ".join(hints)

    if run is None:
        return "do this work in a run: lock its plan first, and list the file in its summary"
    if run.has_locked("summary"):
        return (
            "take it out, or start a new run for it; "
            f"or, if it follows up {run.id}, {add_to_list_hint(run)}"
        )
    return (
        f"if this is a part of {run.id}, write its summary; "
        f"or, to merge the part first, {add_to_list_hint(run)}"
    )


def _lacks_summary(run: Run) -> bool:
    """Return whether the run's layout has a summary, and not even a draft of it exists."""
    return run.phase_for("summary") is not None and run.member_for("summary") is None


def _document_hint(layout: Layout) -> str:
    """Return how code is tied to a run in a workflow without lock headers."""
    forms = [phase.form for phase in layout.phases if phase.form]
    for form in forms:
        if form.lists:
            return f"add it to the {form.lists[0]} of the {form.called} that you are working on"
    return (
        f"in the same change, update the {layout.name} {forms[-1].called} that you are working on"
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
    summary="Code changed outside any run",
    check_change=_check_code_has_a_run,
    summary_replaces_message=True,
    priority=1,
    plural="Code changed {} times outside any run",
)
