"""Keeps links between decision records out of their seals, for a form with `may-link`.

An accepted record gains lines such as "Superseded by ADR-7" long after it was sealed, and its
links change when another record is renumbered. Neither changes the decision.
"""

from __future__ import annotations

import re
from fnmatch import fnmatchcase

from recursive_gate.documents.line_ranges import LineRanges
from recursive_gate.documents.markdown import normalize_words
from recursive_gate.documents.statuses import PROGRESS
from recursive_gate.documents.words.statuses import (
    ACTIVE_RELATIONS,
    DEGREE_ADVERBS,
    LINK_HEADINGS,
    LINKING_VERBS,
    NOTICE_LABELS,
    PASSIVE_RELATIONS,
    RECORD_NOUNS,
)
from recursive_gate.files import basename

# A longer line is never taken for a cross-reference.
_MAX_LINE_LENGTH = 600


def _any_of(fragments: tuple[str, ...]) -> str:
    return f"(?:{'|'.join(fragments)})"


_LINK_OR_NAME = re.compile(
    r"""
      \[ (?P<text>[^\[\]\n]{0,300}+) \] \( (?P<target>[^()\s]{1,300}+) \)   # [Use Go](0007-go.md)
    | \b (?P<name>[A-Za-z]{2,8} [-_ ]? \d{1,6}) \b                          # ADR-7
    """,
    re.VERBOSE,
)

# Each reference to another run is replaced by this before a line is matched. No document has one.
_REFERENCE = "\0"

# "Note: "
_NOTICE = rf"{_any_of(NOTICE_LABELS)}[\W_]{{1,8}}?"
# "this decision was "
_SUBJECT = f"this {_any_of(RECORD_NOUNS)} {_any_of(LINKING_VERBS)} "
# "partly superseded by", "amends" or "see also"
_RELATION = (
    f"(?:{_any_of(DEGREE_ADVERBS)} )?"
    f"(?:{_any_of(PASSIVE_RELATIONS)} by|{_any_of(ACTIVE_RELATIONS)})"
)
# A whole line such as "> Note: this decision was superseded by ADR-7 and ADR-8: Use Go".
_CROSS_REFERENCE_LINE = re.compile(
    r"[\W_]{0,12}?"  # A bullet, a quote mark or emphasis.
    rf"(?:{_NOTICE})?"
    rf"(?:{_SUBJECT})?"
    r"[*_]{0,3}"
    rf"(?P<relation>{_RELATION}[\W_]{{0,8}}?)?"
    rf"{_REFERENCE}(?:[\W_]|and)*?"  # One or more references.
    r"(?P<title>[:(\u2013\u2014-][^\n]{0,100})??$",  # A title may follow the last one.
    re.IGNORECASE,
)

# The first line of a GitHub alert: "> [!NOTE]".
_ALERT_START = re.compile(r"[ \t]*+>[ \t]*+\[![A-Za-z]++\][ \t]*+$")

# "[Superseded]" or "(accepted)" in a title.
_STATUS_TAG = re.compile(rf"[(\[](?:{PROGRESS})[)\]]", re.IGNORECASE)

# "# ADR-7" in the title "# ADR-7: Use Go".
_TITLE_NUMBER = re.compile(r"^[# ]*+(?:[A-Z]{2,8}[-_ ]?)?\d{1,6}(?=[.:)]| [-\u2013\u2014])")


def unseal_cross_references(
    ranges: LineRanges, sealed: list[str | None], run_ids: tuple[str, ...]
) -> None:
    """Remove from `sealed` whatever only refers to a run whose id matches one of `run_ids`."""
    _unseal_number_and_status_in_title(ranges, sealed)

    link_sections = []
    link_section_lines: set[int] = set()
    for section in ranges.sections:
        if section.title.startswith(LINK_HEADINGS):
            link_sections.append(section)
            link_section_lines.update(section.lines)

    for index, line in enumerate(sealed):
        if not line or len(line) > _MAX_LINE_LENGTH or line.startswith("#"):
            continue
        if _is_cross_reference(line, run_ids, in_link_section=index in link_section_lines):
            sealed[index] = None
            if index > 0 and _ALERT_START.match(ranges.lines[index - 1]):
                sealed[index - 1] = None
        else:
            sealed[index] = _without_link_targets(line, run_ids)

    for section in link_sections:
        _unseal_heading_if_empty(section.direct_lines, sealed)


def _unseal_number_and_status_in_title(ranges: LineRanges, sealed: list[str | None]) -> None:
    # A record that is renumbered, because another has the same number, keeps its seal.
    index = ranges.first_heading
    if index is None:
        return
    title = sealed[index]
    if title:
        sealed[index] = _TITLE_NUMBER.sub("", _STATUS_TAG.sub("", title))


def _unseal_heading_if_empty(lines: range, sealed: list[str | None]) -> None:
    # A heading with nothing but links under it is added and removed together with them.
    for line in sealed[lines.start + 1 : lines.stop]:
        if line and line.strip():
            return
    sealed[lines.start : lines.stop] = [None] * len(lines)


def _is_cross_reference(line: str, run_ids: tuple[str, ...], *, in_link_section: bool) -> bool:
    """Return whether a line does nothing but point to other runs."""

    def mark_reference(match: re.Match[str]) -> str:
        if _refers_to_run(match, run_ids):
            return _REFERENCE
        return match[0]

    match = _CROSS_REFERENCE_LINE.match(_LINK_OR_NAME.sub(mark_reference, line))
    if match is None:
        return False
    if in_link_section or match["relation"]:
        return True
    # Anywhere else, words after a bare reference are not its title. They say something about it.
    return not normalize_words(match["title"] or "")


def _without_link_targets(line: str, run_ids: tuple[str, ...]) -> str:
    """Return the line with each link to another run replaced by the link's text."""

    def drop_target(match: re.Match[str]) -> str:
        if match["target"] and _refers_to_run(match, run_ids):
            return match["text"]
        return match[0]

    return _LINK_OR_NAME.sub(drop_target, line)


def _refers_to_run(match: re.Match[str], run_ids: tuple[str, ...]) -> bool:
    if match["name"]:
        return _matches_any(match["name"].replace(" ", "-"), run_ids)

    target = match["target"]
    file_name = basename(target.partition("#")[0])
    if "://" in target or not file_name.endswith(".md"):
        return False
    # Any document in the same folder counts, such as the index of all the records.
    if "/" not in target.removeprefix("./"):
        return True
    return _matches_any(file_name, run_ids)


def _matches_any(name: str, patterns: tuple[str, ...]) -> bool:
    return any(fnmatchcase(name.lower(), pattern) for pattern in patterns)
