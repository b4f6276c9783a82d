"""What the commands that write documents share."""

from __future__ import annotations

from collections.abc import Callable

import click

from recursive_gate.author.disk import Plan, one_at_a_time
from recursive_gate.author.lock import Blocked
from recursive_gate.cli.boundary import say, tell, wants_colour
from recursive_gate.gate.report import Report
from recursive_gate.report import Style, text
from recursive_gate.store.session import Session, with_session
from recursive_gate.views.workspace import Workspace, from_top

with_path = click.argument("path", type=click.Path(readable=False))


def write_files(
    directory: str, base: str | None, path: str, work: Callable[[Workspace, Plan, str], Report | None]
) -> None:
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
