"""`why`."""

from __future__ import annotations

import os
import re

import click

from recursive_gate.cli.boundary import say, wants_colour
from recursive_gate.cli.options import in_directory, text_or_json, with_cache
from recursive_gate.report import Style
from recursive_gate.store.session import with_session


@click.command()
@click.argument("target", metavar="PATH[:LINE]")
@click.option("-v", "--verbose", is_flag=True, help="List every commit and requirement.")
@text_or_json
@with_cache
@in_directory
def why(target: str, verbose: bool, format_: str, cache: bool, directory: str) -> None:
    """Show the runs behind a file or a line, newest first.

    \b
    Examples:
      recursive-gate why src/login.py
      recursive-gate why src/login.py:42
    """
    from recursive_gate.report import origins
    from recursive_gate.views.why import why as answer_for
    from recursive_gate.views.workspace import from_top

    path, line = _split(target, directory)
    answer = with_session(
        directory, lambda session: answer_for(session, from_top(session, directory, path), line), cache=cache
    )
    style = Style(wants_colour(), verbose)
    say(origins.render_json(answer) if format_ == "json" else origins.render_text(answer, style))


def _split(target: str, directory: str) -> tuple[str, int | None]:
    """Editors and compilers add a column, which says nothing here. A file may really have such a name."""
    place = re.fullmatch(r"(.+?):([0-9]{1,18})(?::[0-9]+)?:?", target, re.DOTALL)
    if place is None or os.path.lexists(os.path.join(directory, target)):
        return target, None
    if int(place[2]) == 0:
        raise click.UsageError("lines are counted from 1")
    return place[1], int(place[2])
