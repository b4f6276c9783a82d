"""The `restore` command."""

from __future__ import annotations

import click

from recursive_gate.author.restore import restore as plan_restore
from recursive_gate.cli.options import base_option, directory_option, paths_argument
from recursive_gate.cli.writing import plan_and_write


@click.command()
@paths_argument
@base_option
@directory_option
def restore(paths: tuple[str, ...], base: str | None, directory: str) -> None:
    """Undo the edit or deletion of locked documents. PATH may be a run or a folder.

    What it replaces is saved in the git directory first. A run also gets back its evidence and
    signatures, so after `git revert --no-commit` this keeps the whole record.

    \b
    Examples:
      recursive-gate restore .recursive/run/07-login/02-to-be-plan.md
      recursive-gate restore 07-login
      recursive-gate restore .recursive
    """
    for path in paths:
        plan_and_write(directory, base, path, plan_restore)
