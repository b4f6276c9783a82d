"""The `status` command."""

from __future__ import annotations

import click

from recursive_gate.cli.boundary import say, wants_colour
from recursive_gate.cli.options import cache_option, in_directory, text_or_json_option
from recursive_gate.report import Style
from recursive_gate.store.session import with_session


@click.command()
@click.argument("run", required=False)
@click.option(
    "-a", "--all", "show_all", is_flag=True, help="List every run, however many there are."
)
@text_or_json_option
@cache_option
@in_directory
def status(run: str | None, show_all: bool, format_: str, cache: bool, directory: str) -> None:
    """Show the runs by phase, each with its next step.

    \b
    Examples:
      recursive-gate status
      recursive-gate status 07-login
    """
    # Imported here, so that `--help` and completion stay fast.
    from recursive_gate.report import board
    from recursive_gate.views.status import status as load_status

    overview = with_session(directory, lambda session: load_status(session, run), cache=cache)
    if format_ == "json":
        say(board.render_json(overview))
    else:
        style = Style(wants_colour(), verbose=show_all)
        say(board.render_text(overview, style, detailed=run is not None))
