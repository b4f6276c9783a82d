"""`lock`."""

from __future__ import annotations

import click

from recursive_gate.author.lock import lock as plan_lock
from recursive_gate.cli.options import in_directory, with_base
from recursive_gate.cli.writing import with_path, write_files


@click.command()
@with_path
@click.option("--receipt", is_flag=True, help="For a document that is already locked, write its receipt anew.")
@with_base
@in_directory
def lock(path: str, receipt: bool, base: str | None, directory: str) -> None:
    """Lock a draft, or say what is in the way and write nothing.

    \b
    Examples:
      recursive-gate lock .recursive/run/07-login/02-to-be-plan.md
    """
    write_files(
        directory, base, path, lambda workspace, plan, path: plan_lock(workspace, plan, path, renew_receipt=receipt)
    )
