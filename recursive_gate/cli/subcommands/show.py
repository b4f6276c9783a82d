"""The `show` command."""

from __future__ import annotations

import click

from recursive_gate.cli.boundary import wants_colour, write_stdout
from recursive_gate.cli.options import directory_option, path_argument, text_or_json_option
from recursive_gate.report import Style
from recursive_gate.store.session import with_session


@click.command()
@path_argument
@text_or_json_option
@directory_option
def show(path: str, format_: str, directory: str) -> None:
    """Show a document, followed by the addenda that correct it.

    \b
    Examples:
      recursive-gate show .recursive/run/07-login/02-to-be-plan.md
    """
    # Imported here, so that `--help` and completion stay fast.
    from recursive_gate.report import show
    from recursive_gate.views.show import document_with_addenda as load_parts
    from recursive_gate.views.workspace import to_repo_path

    parts = with_session(
        directory, lambda session: load_parts(session, to_repo_path(session, directory, path))
    )
    if format_ == "json":
        write_stdout(show.render_json(parts))
    else:
        write_stdout(show.render_text(parts, Style(wants_colour())))
