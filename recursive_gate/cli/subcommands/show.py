"""The `show` command."""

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
def show(path: str, format_: str, directory: str) -> None:
    """Show a document as it now stands: its text, then each addendum about it.

    \b
    Examples:
      recursive-gate show .recursive/run/07-login/02-to-be-plan.md
    """
    # Imported here, so that `--help` and completion stay fast.
    from recursive_gate.report import amended
    from recursive_gate.views.show import show as load_parts
    from recursive_gate.views.workspace import from_top

    parts = with_session(
        directory, lambda session: load_parts(session, from_top(session, directory, path))
    )
    if format_ == "json":
        say(amended.render_json(parts))
    else:
        say(amended.render_text(parts, Style(wants_colour())))
