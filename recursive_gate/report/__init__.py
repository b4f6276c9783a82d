"""Reports as text for people and for tools, a file to a format. Nothing here decides a verdict."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from recursive_gate.gate.report import Report

FORMATS = ("text", "json", "github", "sarif", "junit", "gitlab", "markdown", "html")
FORMATS_WITH_REVIEW = ("json", "markdown", "html")


class Style(NamedTuple):
    colour: bool = False
    verbose: bool = False
    budget: int = 900_000  # Bytes of Markdown. GitHub drops a job's summary of more than 1 MiB.


def render(report: Report, format: str = "text", style: Style | None = None) -> str:
    """Each format is the module of its name, imported only when it is asked for."""
    rendered: str = import_module(f"{__name__}.{format}").render(report, style or Style())
    return rendered
