"""`show`."""

from __future__ import annotations

import click

from recursive_gate.cli.boundary import say, wants_colour
from recursive_gate.cli.options import in_directory, text_or_json
from recursive_gate.report import Style
from recursive_gate.store.session import with_session


@click.command()
@click.argument("path", type=click.Path(readable=False))
@text_or_json
@in_directory
def show(path: str, format_: str, directory: str) -> None:
    """Show a document as it now stands: its text, then each addendum about it.

    \b
    Examples:
      recursive-gate show .recursive/run/07-login/02-to-be-plan.md
    """
    from recursive_gate.report import amended
    from recursive_gate.views.show import show as parts_of
    from recursive_gate.views.workspace import from_top

    parts = with_session(directory, lambda session: parts_of(session, from_top(session, directory, path)))
    say(amended.render_json(parts) if format_ == "json" else amended.render_text(parts, Style(wants_colour())))
