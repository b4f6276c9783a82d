"""Reads the titles of a run's requirements."""

from __future__ import annotations

import re
from typing import NamedTuple

from recursive_gate.files import File
from recursive_gate.model.change import Texts
from recursive_gate.runs.run import Run

# The parts of a line that defines a requirement, such as "### Requirement R1: Export as CSV" or
# "- [ ] **R1** Export as CSV".
_HEADING_MARKER = r"#++ ++"  # "### "
_ITEM_MARKER = r"[-+*|>\d. \t]*+(?:\[.\] ++)?"  # "- [ ] ", "1. " or a table's "| "
_BEFORE_ID = r"(?:Requirement +)?[*`]*+"  # "Requirement " or "**"
_AFTER_ID = r"\b[ \t*`:|.)\u2013\u2014-]*+"  # ": " or "** "
_TITLE = r"(?P<title>[^\n|]*)"  # The rest of the line, or of the table cell.


class Requirement(NamedTuple):
    """A requirement's id, such as "R1", and the words that follow it."""

    id: str
    title: str


def requirements_of(run: Run, texts: Texts) -> tuple[Requirement, ...]:
    """Return the requirements that the run's requirements document defines."""
    member = run.member_for("requirements")
    if member is None or member.document is None:
        return ()

    text = texts.text(File(member.version.mode, member.version.blob))
    requirements = []
    for requirement_id in member.document.requirements:
        requirements.append(Requirement(requirement_id, _find_title(text, requirement_id)))
    return tuple(requirements)


def _find_title(text: str, requirement_id: str) -> str:
    """Return the rest of the heading, or else of the list item, that starts with the id."""
    for marker in (_HEADING_MARKER, _ITEM_MARKER):
        pattern = f"^{marker}{_BEFORE_ID}{re.escape(requirement_id)}{_AFTER_ID}{_TITLE}"
        match = re.search(pattern, text, re.MULTILINE)
        if match:
            return match["title"].replace("**", "").strip()
    return ""
