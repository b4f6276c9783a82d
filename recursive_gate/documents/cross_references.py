"""Keeps links between decision records out of their seals, for a form with `may-link`.

An accepted record gains lines such as "Superseded by ADR-7" long after it was sealed, and its
links change when another record is renumbered. Neither changes the decision.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from fnmatch import fnmatchcase

from recursive_gate.documents.line_ranges import LineRanges
from recursive_gate.documents.markdown import FIELD_COLON, FIELD_PREFIX, normalize_words
from recursive_gate.documents.statuses import PROGRESS
from recursive_gate.documents.words.statuses import (
    ACTIVE_RELATIONS,
    DATE_PREPOSITIONS,
    DEGREE_ADVERBS,
    EXTENT_PHRASES,
    LINK_HEADINGS,
    LINKING_VERBS,
    MONTHS,
    NOTICE_LABELS,
    NUMBER_FIELDS,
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

# "2026-07-26", "26 July 2026" or "Jul 26, 2026".
_DATE = (
    r"\d{4}-\d\d(?:-\d\d)?"
    rf"|(?:\d\d? )?{_any_of(MONTHS)}[a-z]{{0,6}}\.? (?:\d\d?,? )?\d{{4}}"
)
# What a pointer may add: "in part", "on 2026-07-26", or the "This ADR" of "This ADR amends".
_QUALIFIER = (
    rf"(?i)\b(?:{_any_of(EXTENT_PHRASES)}"
    rf"|(?:{_any_of(DATE_PREPOSITIONS)} )?(?:{_DATE})"
    rf"|this {_any_of(RECORD_NOUNS)}(?: {_any_of(LINKING_VERBS)})?)\b"
)

# A line that only gives the record's number, such as `id: ADR-032`. Group 1 is the number.
_NUMBER_FIELD = (
    rf"(?i){FIELD_PREFIX}{_any_of(NUMBER_FIELDS)}{FIELD_COLON}"
    r"[\"'`]?(?:[a-z]{2,8}[-_ ]?)?(\d{1,6})[\"'`]?\s*$"
)
# The start of a title such as "# ADR-032 Use Go" or "# 32. Use Go". Group 1 is the number.
_NUMBERED_TITLE = r"[#\[ ]*+(?:[A-Z]{2,8}[-_ ]?)?(\d{1,6})\b"

# The first line of a GitHub alert: "> [!NOTE]".
_ALERT_START = re.compile(r"[ \t]*+>[ \t]*+\[![A-Za-z]++\][ \t]*+$")

# "[Superseded]" or "(accepted)" in a title.
_STATUS_TAG = re.compile(rf"[(\[](?:{PROGRESS})[)\]]", re.IGNORECASE)

# "# ADR-7" in the title "# ADR-7: Use Go".
_TITLE_NUMBER = re.compile(r"^[# ]*+(?:[A-Z]{2,8}[-_ ]?)?\d{1,6}(?=[.:)]| [-\u2013\u2014])")


def unseal_cross_references(
    ranges: LineRanges, sealed: list[str | None], run_ids: tuple[str, ...]
) -> None:
    """Remove from `sealed` the record's own number, and each line that only points to other runs.

    `run_ids` has the patterns for the names of runs.
    """

    def is_pointer(index: int, line: str, in_link_section: bool) -> bool:
        if not ranges.prose[index].strip():
            return False  # It is code.
        marked = _mark_references(line, run_ids)
        if _REFERENCE not in marked:
            return False
        return _is_cross_reference(marked, in_link_section) or _is_qualified_pointer(marked)

    _unseal_pointers(ranges, sealed, is_pointer)
    for index in range(ranges.header.stop):
        if re.match(_NUMBER_FIELD, ranges.lines[index]):
            sealed[index] = None


def remove_cross_references_for_digest(
    ranges: LineRanges, lines: list[str | None], run_ids: tuple[str, ...]
) -> None:
    """Remove from `lines` the references that a digest leaves out. Stored digests rely on this."""

    def is_pointer(index: int, line: str, in_link_section: bool) -> bool:
        return _is_cross_reference(_mark_references(line, run_ids), in_link_section)

    _unseal_pointers(ranges, lines, is_pointer)
    for index, line in enumerate(lines):
        if line and _may_be_pointer(line):
            lines[index] = _without_link_targets(line, run_ids)


def without_own_numbers(
    old: LineRanges, new: LineRanges, old_text: str, new_text: str
) -> tuple[str, str]:
    """Return both sealed texts, without the number in each mention of a renumbered record itself.

    If ADR-32 became ADR-33, both "As ADR-32 says" and "As ADR-33 says" give "As ADR- says".
    """
    old_number, new_number = _own_number(old), _own_number(new)
    if old_number is None or new_number is None or old_number == new_number:
        return old_text, new_text
    mention = re.compile(rf"(?i)\b({_any_of(RECORD_NOUNS)}[-_ ]?)0*(?:{old_number}|{new_number})\b")
    return mention.sub(r"\1", old_text), mention.sub(r"\1", new_text)


def _own_number(ranges: LineRanges) -> int | None:
    for line in ranges.lines[: ranges.header.stop]:
        field = re.match(_NUMBER_FIELD, line)
        if field:
            return int(field[1])
    if ranges.first_heading is None:
        return None
    title = re.match(_NUMBERED_TITLE, ranges.lines[ranges.first_heading])
    if title is None:
        return None
    return int(title[1])


def _unseal_pointers(
    ranges: LineRanges, sealed: list[str | None], is_pointer: Callable[[int, str, bool], bool]
) -> None:
    """Unseal each line for which `is_pointer(index, line, in_link_section)` holds."""
    _unseal_number_and_status_in_title(ranges, sealed)

    link_sections = []
    link_section_lines: set[int] = set()
    for section in ranges.sections:
        if section.title.startswith(LINK_HEADINGS):
            link_sections.append(section)
            link_section_lines.update(section.lines)

    for index, line in enumerate(sealed):
        if line and _may_be_pointer(line) and is_pointer(index, line, index in link_section_lines):
            sealed[index] = None
            if index > 0 and _ALERT_START.match(ranges.lines[index - 1]):
                sealed[index - 1] = None

    for section in link_sections:
        _unseal_heading_if_empty(section.direct_lines, sealed)


def _may_be_pointer(line: str) -> bool:
    return len(line) <= _MAX_LINE_LENGTH and not line.startswith("#")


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


def _mark_references(line: str, run_ids: tuple[str, ...]) -> str:
    """Return the line with `_REFERENCE` in place of each link to another run, or name of one."""

    def mark_reference(match: re.Match[str]) -> str:
        if _refers_to_run(match, run_ids):
            return _REFERENCE
        return match[0]

    return _LINK_OR_NAME.sub(mark_reference, line)


def _is_qualified_pointer(marked_line: str) -> bool:
    """Return whether a line is like "Superseded in part by ADR-7 on 2026-07-26"."""
    plain = re.sub(_QUALIFIER, "", marked_line).replace("()", "")
    match = _CROSS_REFERENCE_LINE.match(" ".join(plain.split()))
    return match is not None and bool(match["relation"])


def _is_cross_reference(marked_line: str, in_link_section: bool) -> bool:
    """Return whether a line does nothing but point to other runs."""
    match = _CROSS_REFERENCE_LINE.match(marked_line)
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
