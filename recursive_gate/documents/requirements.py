"""Requirement ids: where they are defined, mentioned and left blocked."""

from __future__ import annotations

import re

from recursive_gate.documents.markdown import LEAD, Markdown

_ID = r"(?:R|SRC-)[0-9]{1,6}+(?!\w|\.\d)"
_HEADING = re.compile(rf"\n#{{2,6}}+[ \t]++(?:Requirement[ \t]++)?[*`]{{0,3}}+({_ID})")
_ITEM = re.compile(
    rf"\n(?:\|[ \t]*+|\d++\.[ \t]++)?{LEAD}(?:\[[ xX]\][ \t]++[*`]{{0,3}}+)?+({_ID})"
    r"(?:[*`]{0,3}+[ \t]*+(?:[:|.)(]|[-\u2013\u2014] (?![`*]*+R\d))|[*`]{0,3}+ [A-Z][a-z])"
)
_RANGE = r"(?:[`*]{0,3}+ ?(?:[-\u2013\u2014]|\.\.\.?|to|through|thru) ?[`*]{0,3}+(?:R|SRC-)?(\d{1,6}+))?"
# Each starts with a literal, which the engine finds far faster than a word boundary.
_MENTIONS = {prefix: re.compile(rf"{prefix}(?<!\w{prefix})(\d{{1,6}}+){_RANGE}") for prefix in ("R", "SRC-")}
_BLOCKED = re.compile(
    rf"\n(?:\|[ \t]*+|#++[ \t]++)?{LEAD}({_ID})[^\w\n]{{1,12}}+"
    r"(?i:(?:[^|\n]{0,200}+\|[^\w\n]*+)??(?:status[^\w\n]{1,6}+)?blocked\b)"
)


def defined(markdown: Markdown) -> tuple[str, ...]:
    """Where requirements have headings, lists and tables only refer to them."""
    prose = markdown.prose
    for section in markdown.under("out of scope", "non goals")[:8]:
        prose = prose[: section.start] + " " * (section.end - section.start) + prose[section.end :]
    return tuple(dict.fromkeys(_HEADING.findall(prose) or _ITEM.findall(prose)))


def mentioned(markdown: Markdown) -> tuple[tuple[str, int, int], ...]:
    return tuple(
        (prefix, int(first), max(int(first), int(last or 0)))
        for prefix, pattern in _MENTIONS.items()
        for first, last in dict.fromkeys(pattern.findall(markdown.visible))
    )


def blocked(markdown: Markdown) -> tuple[tuple[str, int], ...]:
    return tuple(
        (match[1], markdown.line_at(match.start()))
        for section in markdown.under("requirement completion", "requirements completion", "traceability")
        for match in _BLOCKED.finditer(markdown.prose, section.start, section.end)
    )
