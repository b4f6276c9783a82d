"""`lock`."""

from __future__ import annotations

import click

from recursive_gate.author.disk import Plan
from recursive_gate.author.lock import lock as plan_lock
from recursive_gate.cli.options import in_directory, with_base
from recursive_gate.cli.writing import with_path, write_files
from recursive_gate.gate.report import Report
from recursive_gate.views.workspace import Workspace


@click.command()
@with_path
@click.option("--receipt", is_flag=True, help="For a document that is already locked, write its receipt anew.")
@click.option("--strict", is_flag=True, help="Refuse on warnings too.")
@click.option("--dry-run", is_flag=True, help="Say what is in the way, and write nothing.")
@with_base
@in_directory
def lock(path: str, receipt: bool, strict: bool, dry_run: bool, base: str | None, directory: str) -> None:
    """Lock a draft, or say what is in the way and write nothing.

    \b
    Examples:
      recursive-gate lock .recursive/run/07-login/02-to-be-plan.md
      recursive-gate lock .recursive/run/07-login/02-to-be-plan.md --dry-run
    """

    def work(workspace: Workspace, plan: Plan, path: str) -> Report | None:
        report = plan_lock(workspace, plan.copy() if dry_run else plan, path, renew_receipt=receipt, strict=strict)
        if dry_run:
            plan.said.append(f"{path} {'can be locked' if report else 'is already locked'}; nothing was written")
        return report

    write_files(directory, base, path, work)
