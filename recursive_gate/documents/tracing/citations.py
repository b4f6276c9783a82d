"""Says which requirements a piece of text refers to."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Sequence
from functools import cache, lru_cache

from recursive_gate.documents import requirement_ids
from recursive_gate.documents.forms import RequirementForm
from recursive_gate.documents.tracing.definitions import NUMBER

# What joins the ends of a range, and the items of a list.
_TO = r" ?(?:[-\u2013]|\.\.\.?|to|through|thru) ?"
_AND = r"(?: ?[,/&+] ?(?:and )?| and )"
_EMPHASIS = r"[*`]*+"
# "3", "1-5", "#1-#5" or "AC1-AC5"
_NUMBER_OR_RANGE = re.compile(
    rf"(?P<first>{NUMBER})(?:{_TO}[A-Za-z #]{{0,20}}+(?P<last>{NUMBER}))?"
)


def cited_ids(text: str, form: RequirementForm, ids: Sequence[str]) -> list[str]:
    """Return those of `ids` that the text cites."""
    if form.numbered_under:
        return _cited_by_number(text, form, ids)
    if form.is_named:
        return _cited_by_name(text, form, ids)
    return requirement_ids.among(ids, requirement_ids.mentions_in(text, form.ids))


def split_subject(text: str, form: RequirementForm) -> tuple[str, str]:
    """Return the citation with which a line starts, and the rest of the line.

    Example: "`R1`-`R3`: done" gives "`R1`-`R3`" and ": done". The first is "" if there is none.
    """
    match = _subject_pattern(form).match(text)
    if match is None:
        return "", text
    return match[0], text[match.end() :]


@cache
def _subject_pattern(form: RequirementForm) -> re.Pattern[str]:
    if form.numbered_under:
        citation = _numbers_pattern(form).pattern
    elif form.is_named:
        citation = rf"{re.escape(form.label)}: [^|:]++"
    else:
        one = rf"{_EMPHASIS}{requirement_ids.id_pattern(form.ids)}{_EMPHASIS}"
        citation = rf"(?:Requirement )?{one}(?:(?:{_TO}|{_AND}){one}|-[0-9]++\b)*+"
    # A mark such as a tick may come first.
    return re.compile(rf"\W{{0,6}}{citation}")


@cache
def _numbers_pattern(form: RequirementForm) -> re.Pattern[str]:
    """Return the pattern of "AC: 1, 3-5", "AC #2", "AC: all" and "Requirements: 1.1, 2.3"."""
    label = re.escape(form.label)
    number = rf"(?:{label})?[ #]?#?{NUMBER}"
    return re.compile(
        rf"(?i:(?<![a-z0-9]){label}s?[ :*#-]*+"
        rf"(?:(?P<all>all\b)|{NUMBER}(?:(?:{_TO}|{_AND}){number})*+))"
    )


def _cited_by_number(text: str, form: RequirementForm, ids: Sequence[str]) -> list[str]:
    ranges = []
    for citation in _numbers_pattern(form).finditer(text):
        if citation["all"]:
            return list(ids)
        for first, last in _NUMBER_OR_RANGE.findall(citation[0]):
            ranges.append((_split_number(first), _split_number(last or first)))
    if not ranges:
        return []

    index = _sorted_numbers(tuple(ids), form.prefix)
    positions: set[int] = set()
    for first, last in ranges:
        # "Requirement 2" cites 2.1 and 2.2, so the range ends only before 3.
        after_last = (*last[:-1], last[-1] + 1)
        start = bisect_left(index, (first,))
        end = bisect_left(index, (after_last,))
        positions.update(position for _, position in index[start:end])
    return [ids[position] for position in sorted(positions)]


@lru_cache(maxsize=8)
def _sorted_numbers(ids: tuple[str, ...], prefix: str) -> list[tuple[tuple[int, ...], int]]:
    """Return each id's number and position, sorted. This is cached, as every line needs it."""
    numbers = []
    for position, requirement_id in enumerate(ids):
        number = requirement_id.removeprefix(prefix)
        # An id may be no number: an unreadable document is listed under its file name.
        if re.fullmatch(NUMBER, number):
            numbers.append((_split_number(number), position))
    return sorted(numbers)


def _split_number(number: str) -> tuple[int, ...]:
    return tuple(map(int, number.split(".")))


def _cited_by_name(text: str, form: RequirementForm, names: Sequence[str]) -> list[str]:
    """Return the names that are quoted or labelled. A bare name could be ordinary prose."""
    cited: list[str] = []
    if not any(mark in text for mark in (f"{form.label}: ", '"', "`")):
        return cited
    for name in names:
        if name not in text:
            continue
        # `Requirement: Export)` or `"Export"`, but not `Requirement: Export limits`.
        before = rf'(?:{re.escape(form.label)}: |["`])'
        if re.search(rf"{before}{re.escape(name)}(?! ?\w)", text):
            cited.append(name)
    return cited
