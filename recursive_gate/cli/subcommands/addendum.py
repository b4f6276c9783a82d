"""The `addendum` command."""

from __future__ import annotations

import click

from recursive_gate.author.addendum import AddendumOptions
from recursive_gate.author.addendum import addendum as plan_addendum
from recursive_gate.author.disk import WritePlan
from recursive_gate.author.lock import LockBlocked
from recursive_gate.author.lock import lock as plan_lock
from recursive_gate.cli.boundary import is_interactive, print_lines
from recursive_gate.cli.options import base_option, directory_option, path_argument
from recursive_gate.cli.writing import plan_and_write
from recursive_gate.gate.report import Report
from recursive_gate.rules.addenda.reasons import ADDENDUM_UNEXPLAINED
from recursive_gate.views.workspace import Workspace
from recursive_gate.wording import PLACEHOLDER, command


@click.command()
@path_argument
@click.argument("more_entries", metavar="", nargs=-1)
@click.option(
    "--from-edit", is_flag=True, help="Move an edit of PATH into the addendum, and restore PATH."
)
@click.option(
    "--unlisted",
    is_flag=True,
    help="List the files that no list names, or that changed after their list.",
)
@click.option(
    "--retract",
    multiple=True,
    metavar="ENTRY...",
    help="Withdraw files that a list names by mistake.",
)
@click.option(
    "-m", "--message", default="", help="Why the work changed course. A terminal asks for it."
)
@click.option("--lock", "then_lock", is_flag=True, help="Lock the addendum too.")
@base_option
@directory_option
def addendum(
    path: str,
    more_entries: tuple[str, ...],
    from_edit: bool,
    unlisted: bool,
    retract: tuple[str, ...],
    message: str,
    then_lock: bool,
    base: str | None,
    directory: str,
) -> None:
    """Correct a locked document with an addendum.

    \b
    Examples:
      recursive-gate addendum RUN/02-to-be-plan.md
      recursive-gate addendum RUN/02-to-be-plan.md --from-edit -m "R2 moves to the next run" --lock
      recursive-gate addendum RUN --unlisted -m "Review asked for it" --lock

    With --unlisted or --retract, a run stands for its summary. With a locked plan and no summary
    yet, the last example lets a part of the work land.
    """
    # click gives an option one value, so it takes `--retract a b` for an option and an argument.
    if more_entries and not retract:
        raise click.UsageError(f"Got unexpected extra argument ({more_entries[0]})")
    retract = tuple(entry for entry in (*retract, *more_entries) if entry.strip())
    has_generated_content = from_edit or unlisted or bool(retract)
    message = _settle_message(message, has_generated_content, then_lock)
    contents = AddendumOptions(message, from_edit, unlisted, retract)

    def planner(workspace: Workspace, plan: WritePlan, repo_path: str) -> Report | None:
        addendum_path = plan_addendum(workspace, plan, repo_path, contents)
        if not addendum_path:
            return None
        if then_lock:
            return _lock_new_addendum(workspace, plan, addendum_path)
        lock = command("lock", addendum_path)
        if message.strip() or has_generated_content:
            plan.messages.append(f"it is a draft; when it is complete, run: {lock}")
        else:
            steps = "write it, tick its TODO, set both gates to PASS"
            plan.messages.append(f"it is a draft; {steps}, and run: {lock}")
        return None

    plan_and_write(directory, base, path, planner)


def _settle_message(message: str, has_generated_content: bool, then_lock: bool) -> str:
    """Return the reason to record, which may be empty. On a terminal, ask for a missing one."""
    # A hint that is pasted as it is must not count as giving a reason.
    is_placeholder = message == PLACEHOLDER
    if message.strip() and not is_placeholder:
        return message

    if has_generated_content and is_interactive():
        answer = click.prompt("Why? A reviewer will read this", default="", show_default=False)
        return str(answer)
    if is_placeholder and not has_generated_content:
        raise click.UsageError(f"put your own words in place of {PLACEHOLDER}")
    if then_lock and not has_generated_content:
        raise click.UsageError(
            "--lock would lock an empty addendum; say what it is about with --message"
        )
    return ""


def _lock_new_addendum(workspace: Workspace, plan: WritePlan, path: str) -> Report | None:
    """Add the lock to the plan. If the addendum cannot be locked, write it as a draft and raise."""
    draft_plan = plan.copy()
    workspace_with_draft = workspace.with_files(plan.contents)
    try:
        return plan_lock(workspace_with_draft, plan, path, despite=(ADDENDUM_UNEXPLAINED.id,))
    except LockBlocked:
        # The hints are about this draft, so it must be there to edit.
        print_lines(*draft_plan.apply_writes())
        raise
