"""`waive`."""

from __future__ import annotations

from typing import Any

import click

from recursive_gate.author import waivers
from recursive_gate.author.disk import Plan
from recursive_gate.cli.options import completing, in_directory, with_base
from recursive_gate.cli.waiving import add_waivers, require_reason, with_expiry, with_history
from recursive_gate.commands.workspace import from_top
from recursive_gate.gate.report import Report
from recursive_gate.rules.catalog import RULES, require_rule
from recursive_gate.store.session import Session


@click.command()
@click.argument("rule", shell_complete=completing(RULES))
@click.argument("path", type=click.Path(readable=False))
@click.option("--reason", required=True, callback=require_reason, help="Why, for whoever reviews the waiver.")
@with_expiry
@with_history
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

    add_waivers(work, merge=True, **where)
