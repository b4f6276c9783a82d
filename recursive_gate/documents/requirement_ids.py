"""Recognises requirement ids, such as `R2` and `FR-001`, and ranges of them in plain text.

The commit hook imports this, so it must not import the Markdown reader.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Sequence
from functools import cache, lru_cache

# A range of ids: "R1-R3" is ("R", 1, 3), and "R5" is ("R", 5, 5).
Mention = tuple[str, int, int]

# What a `*` in a layout's `ids` stands for: "AUTH" or "E2E".
_CATEGORY = r"[A-Z][A-Z0-9]{0,20}+"
# What joins the ends of a range: "-", ".." or " through ".
_RANGE_JOINER = r"[`*]{0,3}+ ?(?:[-\u2013\u2014]|\.\.\.?|to|through|thru) ?[`*]{0,3}+"


def id_pattern(id_forms: tuple[str, ...]) -> str:
    """Return a pattern for one id, given a layout's `ids`, such as ("R#", "*-#").

    It matches "R1", but not "R2D2" or "R1.2". An id with a hyphen may end in a letter: "FR-001a".
    """
    alternatives = []
    for id_form in id_forms:
        letter = "[a-z]?+" if id_form.endswith("-#") else ""
        alternatives.append(f"{_prefix_pattern(id_form)}[0-9]{{1,6}}+{letter}")
    return rf"(?:{'|'.join(alternatives)})(?!\w|\.\d)"


def _prefix_pattern(id_form: str) -> str:
    return re.escape(id_form.removesuffix("#")).replace(r"\*", _CATEGORY)


def mentions_in(text: str, id_forms: tuple[str, ...]) -> tuple[Mention, ...]:
    """Return the ids and ranges of ids that a text mentions."""
    mentions = []
    for id_form in id_forms:
        # This saves compiling a pattern for a prefix that the workflow never uses.
        if id_form.strip("*#") not in text:
            continue
        for prefix, digits, letter, last in dict.fromkeys(_mention_pattern(id_form).findall(text)):
            first = int(digits)
            mentions.append((prefix, first, max(first, int(last or 0))))
            if letter:
                mentions.append((prefix + letter, first, first))
    return tuple(mentions)


@cache
def _mention_pattern(id_form: str) -> re.Pattern[str]:
    """Return the pattern of a mention. Its groups are prefix, number, letter and last number."""
    prefix = _prefix_pattern(id_form)
    # The engine finds a literal far faster than a word boundary, so the boundary comes second.
    start = rf"({prefix})(?<!\w{prefix})"
    if "*" in id_form:
        start = rf"\b({prefix})"
    return re.compile(rf"{start}(\d{{1,6}}+)([a-z]\b)?+(?:{_RANGE_JOINER}\1?(\d{{1,6}}+))?")


def among(ids: Sequence[str], mentions: Sequence[Mention]) -> list[str]:
    """Return those of `ids` that are mentioned, in their order. "R1-R3" mentions R2."""
    if not mentions:
        return []
    index = _sorted_ids(tuple(ids))
    positions: set[int] = set()
    for prefix, first, last in mentions:
        start = bisect_left(index, (prefix, first))
        end = bisect_left(index, (prefix, last + 1))
        positions.update(position for _, _, position in index[start:end])
    return [ids[position] for position in sorted(positions)]


@lru_cache(maxsize=8)
def _sorted_ids(ids: tuple[str, ...]) -> list[tuple[str, int, int]]:
    """Return each id's prefix, number and position, sorted. Cached, as every line needs it."""
    return sorted((*_split_id(one), position) for position, one in enumerate(ids))


def _split_id(requirement_id: str) -> tuple[str, int]:
    """Return the prefix and the number: "FR-001" gives ("FR-", 1), and "FR-001a" ("FR-a", 1)."""
    without_letter = requirement_id.rstrip("abcdefghijklmnopqrstuvwxyz")
    prefix = without_letter.rstrip("0123456789")
    number = int(without_letter[len(prefix) :] or -1)
    return prefix + requirement_id[len(without_letter) :], number
