"""Finds the requirement ids that a document defines and mentions.

This much is read from every document, also in the commit hook. The rest is in `tracing/`.
"""

from __future__ import annotations

import re

from recursive_gate.documents.forms import DEFAULT_REQUIREMENTS
from recursive_gate.documents.markdown import FIELD_PREFIX, Markdown
from recursive_gate.documents.requirement_ids import Mention, id_pattern, mentions_in

_EMPHASIS = r"[*`]{0,3}+"

_OUT_OF_SCOPE_TITLES = ("out of scope", "non goals")
_COMPLETION_TITLES = ("requirement completion", "requirements completion", "traceability")
# Blanking a section copies the text, so only this many are blanked.
_MAX_OUT_OF_SCOPE_SECTIONS = 8


def defined(markdown: Markdown) -> tuple[str, ...]:
    """Return the ids that a requirements document defines, in order."""
    matches = defining_matches(markdown, DEFAULT_REQUIREMENTS.ids)
    return tuple(dict.fromkeys(match["id"] for match in matches))


def defining_matches(markdown: Markdown, id_forms: tuple[str, ...]) -> list[re.Match[str]]:
    """Return a match for each line that defines a requirement. Its group `id` is the id."""
    prose = markdown.prose
    for section in markdown.sections_titled(*_OUT_OF_SCOPE_TITLES)[:_MAX_OUT_OF_SCOPE_SECTIONS]:
        blank = " " * (section.end - section.start)
        prose = prose[: section.start] + blank + prose[section.end :]

    # The module `re` keeps the patterns that it has compiled.
    one_id = f"(?P<id>{id_pattern(id_forms)})"
    # "### R1 Export" or "## Requirement `R2`"
    heading = rf"\n#{{2,6}}+[ \t]++(?:Requirement[ \t]++)?{_EMPHASIS}{one_id}"
    # "- R1: export", "| R2 | dates |" or "- [x] `R3` Quote fields"
    item = (
        rf"\n(?:\|[ \t]*+|\d++\.[ \t]++)?{FIELD_PREFIX}(?:\[[ xX]\][ \t]++{_EMPHASIS})?+{one_id}"
        # Punctuation follows, but not the dash of a range such as "R1 - R4".
        rf"(?:{_EMPHASIS}[ \t]*+(?:[:|.)(]|[-\u2013\u2014] (?![`*]*+{id_pattern(id_forms)}))"
        # Or a title does, but not the rest of a sentence such as "R4 depends on it".
        rf"|{_EMPHASIS} [A-Z][a-z])"
    )
    # If requirements have headings, then lists and tables only refer to them.
    return list(re.finditer(heading, prose)) or list(re.finditer(item, prose))


def mentioned(markdown: Markdown) -> tuple[Mention, ...]:
    """Return the ids of the default forms that a document mentions."""
    return mentions_in(markdown.visible, DEFAULT_REQUIREMENTS.ids)


def says_blocked(markdown: Markdown) -> bool:
    """Return whether a section on requirements has the word "blocked", and needs a full read."""
    for section in markdown.sections_titled(*_COMPLETION_TITLES):
        if "blocked" in markdown.prose[section.start : section.end].lower():
            return True
    return False
