"""Turns results into text, for people and for tools. Nothing here decides a verdict, or prints.

A `Report` goes in, and a string comes out. Each name in `FORMATS` is a module with a function
`render(report, style)`, and so is `brief`, which the `review` command uses. To add a format, add
such a module and list it in `FORMATS`. The commands `status`, `log`, `show`, `why`, `trace` and
`approve` each have a module that renders the values from `views/`. The other modules are
shared. `causes.py` groups what is reported, so that people get one item for each cause, and
`fixes.py` finds one fix for such a group. `finding_bullets.py`, `attention_bullets.py` and
`brief_sections.py` build the lists that Markdown and the terminal brief are written from.

Read `text.py` first, and then `terminal.py`: all text from a repository must pass through
its `clean` before a person sees it.
"""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from recursive_gate.gate.report import Report

FORMATS = ("text", "json", "github", "sarif", "junit", "gitlab", "markdown", "html")
# The formats that show `Report.review`. For the others, it need not be computed.
FORMATS_WITH_REVIEW = ("json", "markdown", "html")


class Style(NamedTuple):
    """Options for rendering. A format ignores those that do not apply to it."""

    colour: bool = False
    verbose: bool = False
    # The size limit for Markdown, in bytes. GitHub drops a job summary of more than 1 MiB.
    budget: int = 900_000


def render(report: Report, format: str = "text", style: Style | None = None) -> str:
    """Return the report in the given format."""
    # Import only the format that is needed, so that the commit hook starts quickly.
    module = import_module(f"{__name__}.{format}")
    rendered: str = module.render(report, style or Style())
    return rendered
