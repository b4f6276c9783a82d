"""The `abandon` command, which records that a run will not be finished."""

from __future__ import annotations

import time

from recursive_gate.author.addendum_template import render_addendum
from recursive_gate.author.amendments import append_paragraph
from recursive_gate.author.disk import WritePlan
from recursive_gate.author.formatting import with_line_ends_of
from recursive_gate.author.lock import lock
from recursive_gate.errors import GateError, Refusal
from recursive_gate.gate.report import Report
from recursive_gate.runs import addendum_numbers
from recursive_gate.runs.member import Member
from recursive_gate.runs.run import Run
from recursive_gate.runs.sealing.strategy import ABANDONED_LABEL, ABANDONED_TOPIC
from recursive_gate.views.workspace import Workspace
from recursive_gate.wording import command, list_first_few


def abandon(workspace: Workspace, plan: WritePlan, name: str, message: str) -> Report | None:
    """Plan to end the run with this id, number or folder. Return any findings about the record."""
    run = workspace.find_run(name)
    if run.is_abandoned:
        plan.messages.append(f"{run.id} is already abandoned")
        return None
    _require_abandonable(run)

    today = time.strftime("%Y-%m-%d")
    report = None
    if run.sealing.uses_addenda:
        report = _plan_addendum(workspace, plan, run, message, today)
    else:
        _plan_amendment(plan, run, message, today)

    plan.messages.append(
        f"abandoned {run.id}: its documents stay protected, and it accepts no more code"
    )
    code = [file.path for file in workspace.change.files_of(run)]
    if code:
        plan.messages.append(
            "note: this branch's code now belongs to no run; "
            f"take it out, or land it first: {list_first_few(code)}"
        )
    return report


def _require_abandonable(run: Run) -> None:
    for member in run.members:
        has_moved = member.seal and member.seal.moved_to
        if member.document is None and not has_moved:
            raise Refusal(f"{member.path} is gone", f"run: {command('restore', member.path)}")
    if run.is_finished or run.is_archived:
        raise Refusal(
            f"{run.id} is finished, so there is nothing to abandon",
            "to undo its work, revert its code and keep its record; see `restore --help`",
        )


def _plan_addendum(
    workspace: Workspace, plan: WritePlan, run: Run, message: str, today: str
) -> Report | None:
    """Plan a locked addendum to the run's last locked phase."""
    locked = [member for member in run.phases.values() if member.locked]
    if not locked:
        raise Refusal(f"{run.id} has only drafts, which need no record", f"delete {run.folder}")
    member = locked[-1]
    assert member.phase

    # The name has a topic, so that recursive-mode's lint asks no other document to mention it.
    first_name = f"addenda/{member.phase.stem}{ABANDONED_TOPIC}addendum-01.md"
    taken = [addendum.name for addendum in run.addenda]
    name = first_name
    if name in taken:
        name = addendum_numbers.next_free_name(first_name, taken) or first_name
    path = f"{run.folder}/{name}"
    if plan.read(path) is not None:
        raise GateError(f"{path} exists, but git ignores it", "check .gitignore")

    text = render_addendum(
        run,
        member.phase,
        path,
        source=member.path,
        scope="This run will not be finished.",
        sections={"Addendum Content": message},
        is_complete=True,
        more_fields=[f"{ABANDONED_LABEL}: `{today}`"],
    )
    plan.write(path, with_line_ends_of(plan.read(member.path), text))
    return lock(workspace.with_files(plan.contents), plan, path)


def _plan_amendment(plan: WritePlan, run: Run, message: str, today: str) -> None:
    member = _document_to_amend(run)
    # The message goes on one line, so that no heading in it can end the Amendments section.
    reason = " ".join(message.split())
    append_paragraph(plan, member, f"{ABANDONED_LABEL}: {reason} ({today})")
    plan.messages.append(f"added to the Amendments of {member.path}")


def _document_to_amend(run: Run) -> Member:
    """Return the run's first sealed document, whose amendments must stay, or else its first."""
    readable = [
        member for member in run.phases.values() if member.document and member.document.readable
    ]
    if not readable:
        raise Refusal(f"no document of {run.id} can be read", "see `recursive-gate check`")
    for member in readable:
        if member.seal:
            return member
    return readable[0]
