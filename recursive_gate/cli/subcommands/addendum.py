"""`addendum`."""

from __future__ import annotations

import sys

import click

from recursive_gate.author.addendum import Contents
from recursive_gate.author.addendum import addendum as plan_addendum
from recursive_gate.author.disk import Plan
from recursive_gate.author.lock import Blocked
from recursive_gate.author.lock import lock as plan_lock
from recursive_gate.cli.boundary import tell
from recursive_gate.cli.options import in_directory, with_base
from recursive_gate.cli.writing import with_path, write_files
from recursive_gate.gate.report import Report
from recursive_gate.rules.addenda.reasons import ADDENDUM_UNEXPLAINED
from recursive_gate.views.workspace import Workspace
from recursive_gate.wording import command


@click.command()
@with_path
@click.option("--from-edit", is_flag=True, help="Move an edit of PATH into the addendum, and restore PATH.")
@click.option("--unlisted", is_flag=True, help="List the changed files that no list names.")
@click.option("--retract", multiple=True, metavar="ENTRY", help="Withdraw a file that a list names by mistake.")
@click.option("-m", "--message", default="", help="Why the work changed course. A terminal asks for it.")
@click.option("--lock", "then_lock", is_flag=True, help="Lock the addendum too.")
@with_base
@in_directory
def addendum(
    path: str,
    from_edit: bool,
    unlisted: bool,
    retract: tuple[str, ...],
    message: str,
    then_lock: bool,
    base: str | None,
    directory: str,
) -> None:
    """Start the next addendum about a locked document.

    \b
    Examples:
      recursive-gate addendum RUN/02-to-be-plan.md
      recursive-gate addendum RUN/02-to-be-plan.md --from-edit -m "R2 moves to the next run" --lock
      recursive-gate addendum RUN/03-implementation-summary.md --unlisted -m "Review asked for it" --lock

    With a locked plan and no summary yet, the last of these lets a part of the work land.
    """
    retract = tuple(filter(str.strip, retract))
    if then_lock and not (from_edit or unlisted or retract or message.strip()):
        raise click.UsageError("--lock would seal an empty addendum; say what it is about with --message")
    if (from_edit or unlisted or retract) and not message.strip() and sys.stdin.isatty() and sys.stdout.isatty():
        message = click.prompt("Why? A reviewer will read this", default="", show_default=False)

    def work(workspace: Workspace, plan: Plan, path: str) -> Report | None:
        new = plan_addendum(workspace, plan, path, Contents(message, from_edit, unlisted, retract))
        if new and then_lock:
            as_a_draft = plan.copy()
            try:
                return plan_lock(workspace.holding(plan.contents), plan, new, despite=(ADDENDUM_UNEXPLAINED.id,))
            except Blocked:
                tell(*as_a_draft.carry_out())  # The hints are about this draft, so it must be there to edit.
                raise
        if new:
            plan.said.append(f"it is a draft; when it is complete, run: {command('lock', new)}")
        return None

    write_files(directory, base, path, work)
