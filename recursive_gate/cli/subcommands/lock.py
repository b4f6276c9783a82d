"""The `lock` command."""

from __future__ import annotations

import click

from recursive_gate.author.disk import WritePlan
from recursive_gate.author.draft_warnings import WARNING_STARTS
from recursive_gate.author.lock import lock as plan_lock
from recursive_gate.cli.options import base_option, directory_option, paths_argument
from recursive_gate.cli.writing import plan_and_write
from recursive_gate.gate.report import Report
from recursive_gate.views.workspace import Workspace


@click.command()
@paths_argument
@click.option(
    "--receipt",
    is_flag=True,
    help="For a document that is already locked, write its receipt again.",
)
@click.option("--strict", is_flag=True, help="Refuse on warnings too.")
@click.option("--dry-run", is_flag=True, help="Say what is in the way, and write nothing.")
@base_option
@directory_option
def lock(
    paths: tuple[str, ...],
    receipt: bool,
    strict: bool,
    dry_run: bool,
    base: str | None,
    directory: str,
) -> None:
    """Lock a draft, or say what is in the way and write nothing.

    Several drafts are locked in the order given. It stops at the first that cannot be.

    \b
    Examples:
      recursive-gate lock .recursive/run/07-login/02-to-be-plan.md
      recursive-gate lock .recursive/run/07-login/02-to-be-plan.md --dry-run
    """

    def planner(workspace: Workspace, plan: WritePlan, repo_path: str) -> Report | None:
        if not dry_run:
            return plan_lock(workspace, plan, repo_path, renew_receipt=receipt, strict=strict)

        # The writes go to a copy of the plan, which is never carried out.
        trial = plan.copy()
        report = plan_lock(workspace, trial, repo_path, renew_receipt=receipt, strict=strict)
        plan.messages += [line for line in trial.messages if line.startswith(WARNING_STARTS)]
        outcome = "can be locked" if report else "is already locked"
        plan.messages.append(f"{repo_path} {outcome}; nothing was written")
        return report

    for path in paths:
        plan_and_write(directory, base, path, planner)
