"""`baseline` and `waive`."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import click

from recursive_gate.author import waivers
from recursive_gate.author.disk import Plan, one_at_a_time
from recursive_gate.cli.boundary import tell
from recursive_gate.cli.options import completing, in_directory, with_base
from recursive_gate.gate.audit import Request, audit_in
from recursive_gate.gate.result import Report
from recursive_gate.gate.session import Session, with_session
from recursive_gate.gate.workspace import Workspace, from_top
from recursive_gate.policy.verdict import has_passed
from recursive_gate.policy.waivers_file import parse_day
from recursive_gate.repo.snapshot import require_work_tree
from recursive_gate.rules.catalog import RULES, require_rule


def _day(ctx: click.Context, param: click.Parameter, value: str | None) -> str:
    try:
        day = parse_day(value) if value else ""
    except ValueError:
        raise click.BadParameter("write it as YYYY-MM-DD") from None
    if has_passed(day):
        raise click.BadParameter("that day has passed, so the waiver would cover nothing")
    return day


def _reason(ctx: click.Context, param: click.Parameter, value: str) -> str:
    if not value.strip():
        raise click.BadParameter("say why, for whoever reviews the waiver")
    return value.strip()


_expires = click.option("--expires", metavar="DATE", callback=_day, help="The last day on which it holds (YYYY-MM-DD).")
_in_history = click.option(
    "--audit", "in_history", is_flag=True, help="Waive what `audit` finds, not what `check` does."
)


@click.command()
@click.option("--reason", default=waivers.BASELINE_REASON, callback=_reason, help="Why, for the file.")
@_expires
@_in_history
@with_base
@in_directory
def baseline(reason: str, expires: str, **where: Any) -> None:
    """Waive every present error that also holds at the base.

    \b
    Examples:
      recursive-gate baseline
      recursive-gate baseline --audit --reason "Reviewed in the March audit"
    """
    _waive(lambda session, plan, report: waivers.baseline(plan, report, reason, expires), merge=False, **where)


@click.command()
@click.argument("rule", shell_complete=completing(RULES))
@click.argument("path", type=click.Path(readable=False))
@click.option("--reason", required=True, callback=_reason, help="Why, for whoever reviews the waiver.")
@_expires
@_in_history
@with_base
@in_directory
def waive(rule: str, path: str, reason: str, expires: str, **where: Any) -> None:
    """Waive one finding as it stands in the working tree.

    A waiver for a new fault counts once it has landed on the default branch.

    \b
    Examples:
      recursive-gate waive locked-edited RUN/02-to-be-plan.md --reason "Removes a leaked token"
    """
    require_rule(rule)

    def work(session: Session, plan: Plan, report: Report) -> None:
        waivers.waive(plan, report, rule, from_top(session, where["directory"], path), reason, expires)

    _waive(work, merge=rule != "code-before-plan", **where)


def _waive(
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
