"""`restore`."""

from __future__ import annotations

import click

from recursive_gate.author.restore import restore as plan_restore
from recursive_gate.cli.options import in_directory, with_base
from recursive_gate.cli.writing import with_path, write_files


@click.command()
@with_path
@with_base
@in_directory
def restore(path: str, base: str | None, directory: str) -> None:
    """Put back the sealed text of a document, or of all in a folder.

    What it replaces is saved in the git directory first.

    \b
    Examples:
      recursive-gate restore .recursive/run/07-login/02-to-be-plan.md
      recursive-gate restore .recursive
    """
    write_files(directory, base, path, plan_restore)
