"""The `status` command."""

from __future__ import annotations

import click

from recursive_gate.cli.boundary import wants_colour, write_stdout
from recursive_gate.cli.options import cache_option, directory_option, text_or_json_option
from recursive_gate.report import Style
from recursive_gate.store.session import with_session


@click.command()
@click.argument("run", required=False)
@click.option(
    "-a", "--all", "show_all", is_flag=True, help="List every run, however many there are."
)
@text_or_json_option
@cache_option
@directory_option
def status(run: str | None, show_all: bool, format_: str, cache: bool, directory: str) -> None:
    """Show the runs by phase, each with its next step.

    \b
    Examples:
      recursive-gate status
      recursive-gate status 07-login
    """
    # Imported here, so that `--help` and completion stay fast.
    from recursive_gate.report import status
    from recursive_gate.views.status import project_status as load_status

    overview = with_session(directory, lambda session: load_status(session, run), cache=cache)
    if format_ == "json":
        write_stdout(status.render_json(overview))
    else:
        style = Style(wants_colour(), verbose=show_all)
        write_stdout(status.render_text(overview, style, detailed=run is not None))
