"""The `archive` command."""

from __future__ import annotations

import click

from recursive_gate.author.archive import archive as move_to_archive
from recursive_gate.author.disk import one_at_a_time
from recursive_gate.cli.boundary import tell
from recursive_gate.cli.options import base_option, in_directory
from recursive_gate.store.session import Session, with_session
from recursive_gate.views.workspace import Workspace


@click.command()
@click.argument("run")
@base_option
@in_directory
def archive(run: str, base: str | None, directory: str) -> None:
    """Move a finished run out of sight, whole and with its seals.

    RUN is its id, its number or its folder. The move is staged, ready to commit.

    \b
    Examples:
      recursive-gate archive 07-login
    """

    def move_run(session: Session) -> list[str]:
        with one_at_a_time(session.repo):
            return move_to_archive(Workspace(session, base), run)

    messages = with_session(directory, move_run)
    tell(*messages)
