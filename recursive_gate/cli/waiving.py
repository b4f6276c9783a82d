"""What the commands that write waivers share: `baseline`, `waive` and `init`."""

from __future__ import annotations

import click

from recursive_gate.policy.verdict import is_past_date
from recursive_gate.policy.waivers_file import parse_day
from recursive_gate.views.workspace import Workspace


def _validate_expiry(ctx: click.Context, param: click.Parameter, value: str | None) -> str:
    """Return the day as YYYY-MM-DD, or an empty string for a waiver that never expires."""
    if not value:
        return ""
    try:
        day = parse_day(value)
    except ValueError:
        raise click.BadParameter("write it as YYYY-MM-DD") from None
    if is_past_date(day):
        raise click.BadParameter("that day has passed, so the waiver would cover nothing")
    return day


def validate_reason(ctx: click.Context, param: click.Parameter, value: str) -> str:
    """Return the value of `--reason` without surrounding white space. It must not be blank."""
    reason = value.strip()
    if not reason:
        raise click.BadParameter("say why, for whoever reviews the waiver")
    return reason


expires_option = click.option(
    "--expires",
    metavar="DATE",
    callback=_validate_expiry,
    help="The last day on which it holds (YYYY-MM-DD).",
)

audit_option = click.option(
    "--audit", "in_history", is_flag=True, help="Waive what `audit` finds, not what `check` does."
)


def workflow_lint_notes(workspace: Workspace) -> list[str]:
    """Return the lines to print after writing the gate's own files during a recursive-mode run.

    The gate does not ask a file list to name those files, but recursive-mode's lint does.
    """
    for run in workspace.change.active_runs:
        if run.profile:
            return [
                f"recursive-mode's own lint counts what was written as a change of {run.id}: "
                "list it in that run, or commit it on another branch"
            ]
    return []
