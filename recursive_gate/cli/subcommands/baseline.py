"""`baseline`."""

from __future__ import annotations

from typing import Any

import click

from recursive_gate.author import waivers
from recursive_gate.cli.options import in_directory, with_base
from recursive_gate.cli.waiving import add_waivers, require_reason, with_expiry, with_history


@click.command()
@click.option("--reason", default=waivers.BASELINE_REASON, callback=require_reason, help="Why, for the file.")
@with_expiry
@with_history
@with_base
@in_directory
def baseline(reason: str, expires: str, **where: Any) -> None:
    """Waive every present error that also holds at the base.

    \b
    Examples:
      recursive-gate baseline
      recursive-gate baseline --audit --reason "Reviewed in the March audit"
    """
    add_waivers(lambda session, plan, report: waivers.baseline(plan, report, reason, expires), merge=False, **where)
