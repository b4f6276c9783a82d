"""`lock`, `addendum` and `restore`."""

from __future__ import annotations

from collections.abc import Callable

import click

from recursive_gate.author.addendum import Contents
from recursive_gate.author.addendum import addendum as plan_addendum
from recursive_gate.author.disk import Plan, one_at_a_time
from recursive_gate.author.lock import Blocked
from recursive_gate.author.lock import lock as plan_lock
from recursive_gate.author.restore import restore as plan_restore
from recursive_gate.cli.boundary import say, tell, wants_colour
from recursive_gate.cli.options import in_directory, with_base
from recursive_gate.gate.result import Report
from recursive_gate.gate.session import Session, with_session
from recursive_gate.gate.workspace import Workspace, from_top
from recursive_gate.report import Style, text
from recursive_gate.rules.wording import command

_path = click.argument("path", type=click.Path(readable=False))


@click.command()
@_path
@click.option("--receipt", is_flag=True, help="For a document that is already locked, write its receipt anew.")
@with_base
@in_directory
def lock(path: str, receipt: bool, base: str | None, directory: str) -> None:
    """Lock a draft, or say what is in the way and write nothing.

    \b
    Examples:
      recursive-gate lock .recursive/run/07-login/02-to-be-plan.md
    """
    _write(directory, base, path, lambda workspace, plan, path: plan_lock(workspace, plan, path, renew_receipt=receipt))


@click.command()
@_path
@click.option("--from-edit", is_flag=True, help="Move an edit of PATH into the addendum, and restore PATH.")
@click.option("--unlisted", is_flag=True, help="List the changed files that no list names.")
@click.option("--retract", multiple=True, metavar="ENTRY", help="Withdraw a file that a list names by mistake.")
@click.option("-m", "--message", default="", help="What the addendum says.")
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
      recursive-gate addendum RUN/03-implementation-summary.md --unlisted --lock
    """
    retract = tuple(filter(str.strip, retract))
    if then_lock and not (from_edit or unlisted or retract or message.strip()):
        raise click.UsageError("--lock would seal an empty addendum; say what it is about with --message")

    def work(workspace: Workspace, plan: Plan, path: str) -> Report | None:
        new = plan_addendum(workspace, plan, path, Contents(message, from_edit, unlisted, retract))
        if new and then_lock:
            as_a_draft = plan.copy()
            try:
                return plan_lock(workspace.holding(plan.contents), plan, new)
            except Blocked:
                tell(*as_a_draft.carry_out())  # The hints are about this draft, so it must be there to edit.
                raise
        if new:
            plan.said.append(f"it is a draft; when it is complete, run: {command('lock', new)}")
        return None

    _write(directory, base, path, work)


@click.command()
@_path
@with_base
@in_directory
def restore(path: str, base: str | None, directory: str) -> None:
    """Put back the sealed text of a document, or of all in a folder.

    What it replaces is saved in the git directory first.

    \b
    Examples:
      recursive-gate restore .recursive/run/07-login/02-to-be-plan.md
      recursive-gate restore .recursive
    """
    _write(directory, base, path, plan_restore)


def _write(directory: str, base: str | None, path: str, work: Callable[[Workspace, Plan, str], Report | None]) -> None:
    def in_session(session: Session) -> None:
        plan = Plan(session.repo)
        try:
            with one_at_a_time(session.repo):
                report = work(Workspace(session, base), plan, from_top(session, directory, path))
                said = plan.carry_out()
        except Blocked as blocked:
            _show(blocked.report)
            raise
        if report:
            _show(report)
        tell(*said)

    with_session(directory, in_session)


def _show(report: Report) -> None:
    say("".join(f"{line}\n" for line in text.blocks(report, report.findings, Style(wants_colour()))))
