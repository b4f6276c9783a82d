"""What `baseline`, `waive` and `init` share."""

from __future__ import annotations

import click

from recursive_gate.policy.verdict import has_passed
from recursive_gate.policy.waivers_file import parse_day
from recursive_gate.views.workspace import Workspace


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


def note_on_lint(workspace: Workspace) -> list[str]:
    """The gate asks no list to name its own files, but recursive-mode's lint does."""
    runs = [run.id for run in workspace.change.active_runs if run.profile]
    if not runs:
        return []
    return [
        f"recursive-mode's own lint counts what was written as a change of {runs[0]}: "
        "list it in that run, or commit it on another branch"
    ]


with_expiry = click.option(
    "--expires", metavar="DATE", callback=_day, help="The last day on which it holds (YYYY-MM-DD)."
)
with_history = click.option(
    "--audit", "in_history", is_flag=True, help="Waive what `audit` finds, not what `check` does."
)
