"""A run's requirements in their own words."""

from __future__ import annotations

import re
from typing import NamedTuple

from recursive_gate.files import File
from recursive_gate.model.change import Texts
from recursive_gate.runs.run import Run


class Requirement(NamedTuple):
    id: str
    title: str


def requirements_of(run: Run, texts: Texts) -> tuple[Requirement, ...]:
    member = run.member_for("requirements")
    if member is None or member.document is None:
        return ()
    text = texts.text(File(member.version.mode, member.version.blob))
    return tuple(Requirement(name, _title(text, name)) for name in member.document.requirements)


def _title(text: str, name: str) -> str:
    """The rest of the heading, or else of the item, that starts with the id."""
    rest = rf"(?:Requirement +)?[*`]*+{re.escape(name)}\b[ \t*`:|.)\u2013\u2014-]*+([^\n|]*)"
    for start in (r"#++ ++", r"[-+*|>\d. \t]*+(?:\[.\] ++)?"):
        if found := re.search(f"^{start}{rest}", text, re.MULTILINE):
            return found[1].replace("**", "").strip()
    return ""
