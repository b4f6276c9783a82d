"""The `archive` command."""

from __future__ import annotations

import click

from recursive_gate.author.archive import archive as move_to_archive
from recursive_gate.author.disk import exclusive_writer
from recursive_gate.cli.boundary import print_lines
from recursive_gate.cli.options import base_option, directory_option
from recursive_gate.store.session import Session, with_session
from recursive_gate.views.workspace import Workspace


@click.command()
@click.argument("run")
@base_option
@directory_option
def archive(run: str, base: str | None, directory: str) -> None:
    """Move a finished run to the archive, where its documents stay protected.

    RUN is its id, its number or its folder. The move is staged, ready to commit.

    \b
    Examples:
      recursive-gate archive 07-login
    """

    def move_run(session: Session) -> list[str]:
        with exclusive_writer(session.repo):
            return move_to_archive(Workspace(session, base), run)

    messages = with_session(directory, move_run)
    print_lines(*messages)
