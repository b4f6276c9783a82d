"""`status`."""

from __future__ import annotations

import click

from recursive_gate.cli.boundary import say, wants_colour
from recursive_gate.cli.options import in_directory, text_or_json, with_cache
from recursive_gate.report import Style
from recursive_gate.store.session import with_session


@click.command()
@click.argument("run", required=False)
@click.option("-a", "--all", "everything", is_flag=True, help="List every run, however many there are.")
@text_or_json
@with_cache
@in_directory
def status(run: str | None, everything: bool, format_: str, cache: bool, directory: str) -> None:
    """Show the runs by phase, each with its next step.

    \b
    Examples:
      recursive-gate status
      recursive-gate status 07-login
    """
    from recursive_gate.report import board
    from recursive_gate.views.status import status as board_of

    found = with_session(directory, lambda session: board_of(session, run), cache=cache)
    style = Style(wants_colour(), everything)
    say(board.render_json(found) if format_ == "json" else board.render_text(found, style, detailed=run is not None))
