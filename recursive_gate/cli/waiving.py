"""What `baseline` and `waive` share."""

from __future__ import annotations

from collections.abc import Callable

import click

from recursive_gate.author.disk import Plan, one_at_a_time
from recursive_gate.cli.boundary import tell
from recursive_gate.commands.audit import Request, audit_in
from recursive_gate.commands.workspace import Workspace
from recursive_gate.gate.report import Report
from recursive_gate.policy.verdict import has_passed
from recursive_gate.policy.waivers_file import parse_day
from recursive_gate.repo.snapshot import require_work_tree
from recursive_gate.store.session import Session, with_session


def _day(ctx: click.Context, param: click.Parameter, value: str | None) -> str:
    try:
        day = parse_day(value) if value else ""
    except ValueError:
        raise click.BadParameter("write it as YYYY-MM-DD") from None
    if has_passed(day):
        raise click.BadParameter("that day has passed, so the waiver would cover nothing")
    return day


def require_reason(ctx: click.Context, param: click.Parameter, value: str) -> str:
    if not value.strip():
        raise click.BadParameter("say why, for whoever reviews the waiver")
    return value.strip()


with_expiry = click.option(
    "--expires", metavar="DATE", callback=_day, help="The last day on which it holds (YYYY-MM-DD)."
)
with_history = click.option(
    "--audit", "in_history", is_flag=True, help="Waive what `audit` finds, not what `check` does."
)


def add_waivers(
    work: Callable[[Session, Plan, Report], None], merge: bool, in_history: bool, base: str | None, directory: str
) -> None:
    def in_session(session: Session) -> None:
        require_work_tree(session.repo)
        plan = Plan(session.repo)
        with one_at_a_time(session.repo):
            report = audit_in(session, Request()) if in_history else Workspace(session, base).report(merge=merge)
            work(session, plan, report)
            tell(*plan.carry_out())

    with_session(directory, in_session)
