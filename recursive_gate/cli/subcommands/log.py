"""The `log` command."""

from __future__ import annotations

import click

from recursive_gate.cli.boundary import say, wants_colour
from recursive_gate.cli.options import in_directory, path_argument, text_or_json_option
from recursive_gate.report import Style
from recursive_gate.store.session import with_session


@click.command()
@path_argument
@text_or_json_option
@in_directory
def log(path: str, format_: str, directory: str) -> None:
    """Show one document's chain of custody.

    \b
    Examples:
      recursive-gate log .recursive/run/07-login/02-to-be-plan.md
    """
    # Imported here, so that `--help` and completion stay fast.
    from recursive_gate.report import chain
    from recursive_gate.views.log import custody
    from recursive_gate.views.workspace import from_top

    history = with_session(
        directory, lambda session: custody(session, from_top(session, directory, path))
    )
    if format_ == "json":
        say(chain.render_json(history))
    else:
        say(chain.render_text(history, Style(wants_colour())))
