"""The `why` command."""

from __future__ import annotations

import os
import re

import click

from recursive_gate.cli.boundary import wants_colour, write_stdout
from recursive_gate.cli.options import cache_option, directory_option, text_or_json_option
from recursive_gate.report import Style
from recursive_gate.store.session import with_session

# A position as editors and compilers print it: "src/app.py:42", or "src/app.py:42:7:".
_PATH_AND_LINE = re.compile(
    r"""
    (?P<path>.+?)
    :(?P<line>[0-9]{1,18})
    (?::[0-9]+)?  # A column, which means nothing here.
    :?
    """,
    re.VERBOSE | re.DOTALL,
)


@click.command()
@click.argument("target", metavar="PATH[:LINE]")
@click.option("-v", "--verbose", is_flag=True, help="List every commit and requirement.")
@text_or_json_option
@cache_option
@directory_option
def why(target: str, verbose: bool, format_: str, cache: bool, directory: str) -> None:
    """Show the runs behind a file or a line, newest first.

    \b
    Examples:
      recursive-gate why src/login.py
      recursive-gate why src/login.py:42
    """
    # Imported here, so that `--help` and completion stay fast.
    from recursive_gate.report import why as why_report
    from recursive_gate.views.why import find_file_origins
    from recursive_gate.views.workspace import to_repo_path

    path, line = _parse_target(target, directory)
    answer = with_session(
        directory,
        lambda session: find_file_origins(session, to_repo_path(session, directory, path), line),
        cache=cache,
    )
    if format_ == "json":
        write_stdout(why_report.render_json(answer))
    else:
        write_stdout(why_report.render_text(answer, Style(wants_colour(), verbose)))


def _parse_target(target: str, directory: str) -> tuple[str, int | None]:
    """Return the path and the line number in "PATH[:LINE]"."""
    match = _PATH_AND_LINE.fullmatch(target)
    # A file may really have a name such as "notes:1".
    if match is None or os.path.lexists(os.path.join(directory, target)):
        return target, None

    line = int(match["line"])
    if line == 0:
        raise click.UsageError("lines are counted from 1")
    return match["path"], line
