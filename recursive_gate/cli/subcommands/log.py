"""`log`."""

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
def log(path: str, format_: str, directory: str) -> None:
    """Show one document's chain of custody.

    \b
    Examples:
      recursive-gate log .recursive/run/07-login/02-to-be-plan.md
    """
    from recursive_gate.report import chain
    from recursive_gate.views.log import custody
    from recursive_gate.views.workspace import from_top

    found = with_session(directory, lambda session: custody(session, from_top(session, directory, path)))
    say(chain.render_json(found) if format_ == "json" else chain.render_text(found, Style(wants_colour())))
