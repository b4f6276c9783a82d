"""The `addendum` command, which records a correction to a sealed document.

There are three cases:

- Usually the correction is a new file in the run's `addenda/` folder.
- If the path is a summary that nobody has begun, `--unlisted` writes an addendum that lists the
  work so far, so that this part can land early.
- A layout without lock headers has no addenda. See `amendments.py`.
"""

from __future__ import annotations

from typing import NamedTuple

from recursive_gate.author import unlisted_files, workflow_lint
from recursive_gate.author.addendum_names import next_addendum
from recursive_gate.author.addendum_template import render_addendum
from recursive_gate.author.amendments import amend
from recursive_gate.author.disk import WritePlan
from recursive_gate.author.formatting import bullet_list, list_entry, with_line_ends_of
from recursive_gate.author.from_edit import Correction, extract_correction
from recursive_gate.errors import GateError, Refusal
from recursive_gate.model.readings import read_entry
from recursive_gate.runs.layouts import Phase
from recursive_gate.runs.member import Member
from recursive_gate.runs.run import Run
from recursive_gate.views.workspace import Workspace
from recursive_gate.wording import command, count, list_first_few


class AddendumOptions(NamedTuple):
    """The options of the command, which say what goes in the addendum."""

    message: str = ""
    from_edit: bool = False  # Move an edit of the sealed document into the addendum.
    unlisted: bool = False  # List the changed files that no list names.
    retract: tuple[str, ...] = ()  # Entries that an earlier list names by mistake.


def addendum(
    workspace: Workspace, plan: WritePlan, path: str, contents: AddendumOptions
) -> str | None:
    """Plan a correction to the document at `path`.

    Return the path of the new addendum, or None if the correction needs no file of its own.
    """
    if contents.unlisted or contents.retract:
        path = _summary_if_run(workspace, path)

    location = workspace.store.locator.locate(path)
    if location and contents.unlisted:
        _require_not_abandoned(workspace, location.folder)

    if location and not location.sealing.uses_addenda:
        _plan_amendment(workspace, plan, path, contents)
        return None

    if contents.unlisted and not contents.from_edit:
        run = _run_awaiting_summary(workspace, path)
        if run:
            return _plan_partial_list(workspace, plan, run, contents)

    return _plan_correction(workspace, plan, path, contents)


def _summary_if_run(workspace: Workspace, path: str) -> str:
    """Return the path of a run's summary if `path` names a run, and otherwise `path`."""
    if workspace.store.locator.locate(path) or not workspace.runs_named(path):
        return path
    run = workspace.find_run(path)
    summary = run.phase_for("summary")
    if summary is None:
        raise Refusal(f"{run.id} keeps no file list", "commit the code with its documents")
    return run.path_of(summary)


def _require_not_abandoned(workspace: Workspace, folder: str) -> None:
    run = workspace.store.run(workspace.record, folder)
    if run and run.is_abandoned:
        raise Refusal(f"{run.id} is abandoned, so it covers no more code", "start a new run")


def _plan_amendment(
    workspace: Workspace, plan: WritePlan, path: str, contents: AddendumOptions
) -> None:
    run, member = workspace.find(path)
    listed = []
    if contents.unlisted:
        listed = unlisted_files.files_to_list(workspace, run)
    amend(
        workspace,
        plan,
        run,
        member,
        message=contents.message.strip(),
        from_edit=contents.from_edit,
        listed=[list_entry(file) for file in listed],
        retracted=[list_entry(entry) for entry in contents.retract],
    )


def _run_awaiting_summary(workspace: Workspace, path: str) -> Run | None:
    """Return the run whose summary belongs at `path`, if that summary has not been begun."""
    location = workspace.store.locator.locate(path)
    if location is None:
        return None
    run = workspace.store.run(workspace.record, location.folder)
    if run is None:
        return None
    summary_phase = run.phase_for("summary")
    if summary_phase is None or run.path_of(summary_phase) != path:
        return None
    summary = run.member_for("summary")
    if summary and summary.begun:
        return None
    return run


def _plan_partial_list(
    workspace: Workspace, plan: WritePlan, run: Run, contents: AddendumOptions
) -> str:
    """Plan an addendum that lists work which lands before the summary. Return its path."""
    summary_phase = run.phase_for("summary")
    assert summary_phase
    plan_document = run.member_for("plan")
    if plan_document is None or not plan_document.locked:
        raise Refusal(
            f"{run.id} has no locked plan, so none of its work can land yet", "lock the plan first"
        )

    listed = unlisted_files.files_to_list(workspace, run)
    phase, new_path = _new_addendum_path(plan, run, summary_phase, lists_files=True)
    message = contents.message.strip() or "This part of the plan lands ahead of the rest."
    text = render_addendum(
        run,
        phase,
        new_path,
        source=plan_document.path,
        scope=f"Lists work that lands before `{summary_phase.file}`.",
        sections={
            "Addendum Content": message,
            "Files Changed": _file_list(listed),
            "Files Not Changed": _file_list(list(contents.retract)),
        },
        is_complete=True,
    )
    original = workspace.session.texts.data(plan_document.version.blob)
    plan.write(new_path, with_line_ends_of(original, text))
    plan.messages.append(f"wrote {new_path}, which lists {list_first_few(listed)}")
    return new_path


def _plan_correction(
    workspace: Workspace, plan: WritePlan, path: str, contents: AddendumOptions
) -> str | None:
    """Plan an addendum about a locked document. Return its path, or None if none is needed."""
    run, member = workspace.find(path)
    _require_locked_phase(run, member, path)
    corrected_phase = member.phase or run.current_phase
    assert corrected_phase

    for entry in _entries_in_no_list(workspace, run, contents.retract):
        plan.messages.append(f"note: no list of {run.id} names `{entry}`")

    correction = _collect_correction(workspace, plan, run, member, contents)
    message = contents.message.strip()
    lists_files = bool(correction.listed or correction.retracted)
    is_complete = bool(message or correction.markdown or lists_files)
    if contents.from_edit and not is_complete:
        plan.messages.append("the edit touched only the lock, so no addendum is needed")
        return None

    phase, new_path = _new_addendum_path(plan, run, corrected_phase, lists_files)
    text = render_addendum(
        run,
        phase,
        new_path,
        source=member.path,
        scope=f"Corrects `{member.name}`, which stays as it was locked.",
        sections={
            "Addendum Content": message or _default_message(member, contents),
            "Correction": correction.markdown,
            "Files Changed": _file_list(correction.listed),
            "Files Not Changed": _file_list(correction.retracted),
        },
        is_complete=is_complete,
    )
    original = None
    if member.document and member.document.readable:
        original = workspace.session.texts.data(member.version.blob)

    # Write the addendum before restoring the document. If the machine stops between the two
    # writes, the edit is then in both files, and not in neither.
    plan.write_first(new_path, with_line_ends_of(original, text))
    plan.messages += _correction_messages(workspace, run, phase, new_path, correction.listed)
    new_files = _entries_in_no_list(workspace, run, tuple(correction.listed))
    plan.messages += workflow_lint.notes_on_new_files(run, new_files)
    return new_path


def _require_locked_phase(run: Run, member: Member, path: str) -> None:
    if member.phase is None and not (run.layout and member.locked):
        restore = command("restore", path)
        raise Refusal(
            f"{path} is not a phase of a run, so it cannot have an addendum",
            f"write the correction in a new document, and undo any edit with `{restore}`",
        )
    if not member.locked:
        raise Refusal(f"{path} is still a draft", "edit it directly")


def _entries_in_no_list(workspace: Workspace, run: Run, entries: tuple[str, ...]) -> list[str]:
    """Return the entries that match nothing in any of the run's file lists."""
    if not entries:
        return []

    headings = workspace.store.settings.headings
    listed_paths: set[str] = set()
    for member in run.file_list_members:
        is_addendum = member in run.addenda
        listing = workspace.session.texts.listing(member.version.blob, is_addendum, headings)
        for listed in listing.entries:
            listed_paths.update(read_entry(listed.text, run.home, run.folder).paths)

    unknown = []
    for entry in entries:
        if listed_paths.isdisjoint(read_entry(entry, run.home, run.folder).paths):
            unknown.append(entry)
    return unknown


def _collect_correction(
    workspace: Workspace, plan: WritePlan, run: Run, member: Member, contents: AddendumOptions
) -> Correction:
    """Return what `--from-edit`, `--unlisted` and `--retract` put in the addendum together."""
    markdown = ""
    listed: list[str] = []
    retracted = list(contents.retract)

    if contents.from_edit:
        edit = extract_correction(workspace, plan, run, member)
        markdown = edit.markdown
        listed += edit.listed
        retracted += edit.retracted

    if contents.unlisted:
        if not run.has_locked("summary"):
            raise Refusal(
                f"{run.id} has no locked implementation summary yet",
                "list the files in the summary itself",
            )
        listed += unlisted_files.files_to_list(workspace, run)
    elif contents.message and run.counts_file_list_of(member):
        listed += unlisted_files.changed_files_named_in(contents.message, workspace, run)

    return Correction(markdown, listed, retracted)


def _new_addendum_path(
    plan: WritePlan, run: Run, about: Phase, lists_files: bool
) -> tuple[Phase, str]:
    """Return the phase that the next addendum about `about` belongs to, and its path."""
    phase, name = next_addendum(run, about, lists_files)
    path = f"{run.folder}/addenda/{name}"
    if plan.read(path) is not None:
        raise GateError(f"{path} exists, but git ignores it", "check .gitignore")
    return phase, path


def _file_list(paths: list[str]) -> str:
    unique_paths = dict.fromkeys(paths)
    return bullet_list(list_entry(path) for path in unique_paths)


def _default_message(member: Member, contents: AddendumOptions) -> str:
    if contents.from_edit:
        return f"`{member.name}` was edited after it was locked. The edit is recorded here instead."
    if contents.unlisted or contents.retract:
        return f"This corrects the file list of `{member.name}`."
    return "<!-- What is wrong or missing, why, and what later phases should do about it. -->"


def _correction_messages(
    workspace: Workspace, run: Run, phase: Phase, new_path: str, listed: list[str]
) -> list[str]:
    """Return what to tell the user about a new addendum and its consequences."""
    if listed:
        messages = [f"wrote {new_path}, which lists {list_first_few(listed)}"]
    else:
        messages = [f"wrote {new_path}"]

    if run.profile and run.is_waiting_for(phase):
        messages.append(f"before you lock {phase.file}, name this addendum under its `Inputs`")

    # The addendum makes its run active, and an active run must list all of the branch's code.
    listed_paths = {path.lstrip("/") for path in listed}
    other_files = set(workspace.change.code) - listed_paths
    if other_files and not workspace.change.active_runs:
        others = count(len(other_files), "other file")
        messages.append(
            f"{run.id} must now list this branch's {others} too; list "
            "them, or merge the addendum alone"
        )
    return messages
