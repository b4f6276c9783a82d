"""The `log` command."""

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
def log(path: str, format_: str, directory: str) -> None:
    """Show who wrote, locked and changed a document.

    \b
    Examples:
      recursive-gate log .recursive/run/07-login/02-to-be-plan.md
    """
    # Imported here, so that `--help` and completion stay fast.
    from recursive_gate.report import log
    from recursive_gate.views.log import document_log
    from recursive_gate.views.workspace import to_repo_path

    history = with_session(
        directory, lambda session: document_log(session, to_repo_path(session, directory, path))
    )
    if format_ == "json":
        write_stdout(log.render_json(history))
    else:
        write_stdout(log.render_text(history, Style(wants_colour())))
