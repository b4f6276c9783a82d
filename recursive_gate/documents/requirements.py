"""Finds the requirement ids that a document defines, mentions, or reports as blocked."""

from __future__ import annotations

import re

from recursive_gate.documents.markdown import FIELD_PREFIX, Markdown

# "R1" or "SRC-003", but not "R2D2" or "R1.2".
_ID = r"(?:R|SRC-)[0-9]{1,6}+(?!\w|\.\d)"
_EMPHASIS = r"[*`]{0,3}+"

# "### R1 Export" or "## Requirement `R2`"
_DEFINING_HEADING = re.compile(rf"\n#{{2,6}}+[ \t]++(?:Requirement[ \t]++)?{_EMPHASIS}({_ID})")
# "- R1: export", "| R2 | dates |" or "- [x] `R3` Quote fields"
_DEFINING_ITEM = re.compile(
    rf"\n(?:\|[ \t]*+|\d++\.[ \t]++)?{FIELD_PREFIX}(?:\[[ xX]\][ \t]++{_EMPHASIS})?+({_ID})"
    # Punctuation follows, but not the dash of a range such as "R1 - R4".
    rf"(?:{_EMPHASIS}[ \t]*+(?:[:|.)(]|[-\u2013\u2014] (?![`*]*+R\d))"
    # Or a title does, but not the rest of a sentence such as "R4 depends on it".
    rf"|{_EMPHASIS} [A-Z][a-z])"
)
# The optional end of a range: "-R4", "..4" or " through R4". The group is the last number.
_RANGE_END = (
    r"(?:[`*]{0,3}+ ?(?:[-\u2013\u2014]|\.\.\.?|to|through|thru) ?[`*]{0,3}+"
    r"(?:R|SRC-)?(\d{1,6}+))?"
)
# There is a pattern for each prefix so that each starts with a literal, which the engine finds
# far faster than a word boundary.
_MENTION_BY_PREFIX = {
    "R": re.compile(rf"R(?<!\wR)(\d{{1,6}}+){_RANGE_END}"),
    "SRC-": re.compile(rf"SRC-(?<!\wSRC-)(\d{{1,6}}+){_RANGE_END}"),
}
# "- R1: blocked" or "| R2 | Dates | Status: blocked |"
_BLOCKED = re.compile(
    rf"\n(?:\|[ \t]*+|#++[ \t]++)?{FIELD_PREFIX}({_ID})[^\w\n]{{1,12}}+"
    r"(?i:(?:[^|\n]{0,200}+\|[^\w\n]*+)??(?:status[^\w\n]{1,6}+)?blocked\b)"
)

_OUT_OF_SCOPE_TITLES = ("out of scope", "non goals")
_COMPLETION_TITLES = ("requirement completion", "requirements completion", "traceability")
# Blanking a section copies the text, so only this many are blanked.
_MAX_OUT_OF_SCOPE_SECTIONS = 8


def defined(markdown: Markdown) -> tuple[str, ...]:
    """Return the ids that a requirements document defines, in order."""
    prose = markdown.prose
    for section in markdown.sections_titled(*_OUT_OF_SCOPE_TITLES)[:_MAX_OUT_OF_SCOPE_SECTIONS]:
        blank = " " * (section.end - section.start)
        prose = prose[: section.start] + blank + prose[section.end :]
    # If requirements have headings, then lists and tables only refer to them.
    ids = _DEFINING_HEADING.findall(prose) or _DEFINING_ITEM.findall(prose)
    return tuple(dict.fromkeys(ids))


def mentioned(markdown: Markdown) -> tuple[tuple[str, int, int], ...]:
    """Return the mentioned ranges of ids: "R1-R3" is ("R", 1, 3), and "R5" is ("R", 5, 5)."""
    ranges = []
    for prefix, pattern in _MENTION_BY_PREFIX.items():
        for first_digits, last_digits in dict.fromkeys(pattern.findall(markdown.visible)):
            first = int(first_digits)
            last = int(last_digits or 0)
            ranges.append((prefix, first, max(first, last)))
    return tuple(ranges)


def blocked(markdown: Markdown) -> tuple[tuple[str, int], ...]:
    """Return each id that is reported as blocked, with its line."""
    blocked_ids = []
    for section in markdown.sections_titled(*_COMPLETION_TITLES):
        for match in _BLOCKED.finditer(markdown.prose, section.start, section.end):
            blocked_ids.append((match[1], markdown.line_at(match.start())))
    return tuple(blocked_ids)
