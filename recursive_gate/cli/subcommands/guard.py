"""`guard`: the command that agents call before a tool."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from recursive_gate.cli.options import in_directory

if TYPE_CHECKING:
    pass


@click.command()
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=click.Path(readable=False))
@in_directory
def guard(paths: tuple[str, ...], directory: str) -> int:
    """Refuse an agent's edit of a locked document.

    With no PATH, reads Claude Code's PreToolUse event on standard input. Exit 2 means "refuse".

    \b
    Examples:
      recursive-gate guard .recursive/run/07-login/02-to-be-plan.md
      recursive-gate guard < event.json
    """
    from recursive_gate.cli.guarding import guard_paths

    return guard_paths(paths, directory)
