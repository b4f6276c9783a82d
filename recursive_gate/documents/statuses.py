"""Reads a document's status, in the many ways that people write one."""

from __future__ import annotations

import re
from collections.abc import Sequence

from recursive_gate.documents.forms import Form
from recursive_gate.documents.markdown import FIELD_COLON, FIELD_PREFIX
from recursive_gate.documents.words.statuses import PROGRESS_WORDS

# Only this much of a line is read, and only this much of a status is kept.
_MAX_LINE_LENGTH = 200
_MAX_STATUS_LENGTH = 40

# Any word for a stage of the work, such as "draft" or "in review".
PROGRESS = "|".join(PROGRESS_WORDS)

# A line that holds only a status, such as "**Status:** Done". Below the header, `Status: 404` is
# content, so only a word of progress counts. Group 1 is that word.
PROGRESS_LINE = re.compile(
    rf"^{FIELD_PREFIX}status{FIELD_COLON}[^\w\n]*+({PROGRESS})[^\w\n]*+$",
    re.IGNORECASE | re.MULTILINE,
)

# The start of "superseded-by-0007", but not of "opening".
_STARTS_WITH_PROGRESS = re.compile(rf"(?:{PROGRESS})(?:-|$)")

_DECORATION = re.compile(
    r"""
      ~~[^~]*+~~          # Struck-through text: ~~proposed~~
    | (?<!\w):[a-z_]++:   # An emoji's name: :white_check_mark:
    | \[x\]               # A ticked box.
    """,
    re.VERBOSE,
)

# "->", "=>" or a right arrow.
_ARROW = re.compile(r"\u2192|[-=]>")

# Whatever separates words, such as the space in "in review".
_WORD_SEPARATOR = re.compile(r"[\W_]+")

# Three statuses side by side, such as "proposed | accepted | rejected".
_THREE_CHOICES = re.compile(rf"(?:(?:{PROGRESS})[*_` ]*+[|/][*_` ]*+){{2}}(?:{PROGRESS})")

# A list item or table row with a year in it, such as "- 2024-03-01: Accepted".
_DATED_ITEM = re.compile(r"[ \t]*+[-*+|].*\d{4}")


def parse_status(value: str) -> str:
    """Return a status in lower case with hyphens.

    "**In Review**" gives "in-review", and "proposed -> accepted" gives "accepted".
    """
    plain = _DECORATION.sub("", value[:_MAX_LINE_LENGTH].lower())
    stages = _ARROW.split(plain)
    last_stage = _hyphenate(stages[-1])
    if _STARTS_WITH_PROGRESS.match(last_stage):
        return last_stage
    return _hyphenate(stages[0])


def _hyphenate(text: str) -> str:
    hyphenated = _WORD_SEPARATOR.sub("-", text).strip("-")
    without_leading_date = hyphenated.lstrip("0123456789-")
    return without_leading_date[:_MAX_STATUS_LENGTH]


def is_progress(value: str) -> bool:
    """Return whether `value` names a stage of the work, such as "Accepted"."""
    return _STARTS_WITH_PROGRESS.match(parse_status(value)) is not None


def is_undecided(line: str) -> bool:
    """Return whether a template's line still offers statuses, side by side or beside boxes."""
    if "[ ]" in line:
        return True
    return _THREE_CHOICES.search(line[:_MAX_LINE_LENGTH].lower()) is not None


def parse_status_section(lines: Sequence[str], form: Form) -> str:
    """Return the status that the body of a Status section gives.

    This is its first line with any words. If that status does not seal the document, but an entry
    in a dated history does, that entry wins.
    """
    decided_lines = [line for line in lines if not is_undecided(line)]

    first_status = ""
    for line in decided_lines:
        first_status = parse_status(line)
        if first_status:
            break
    if form.seals_under(first_status):
        return first_status

    for line in decided_lines:
        if _DATED_ITEM.match(line):
            status = parse_status(line)
            if form.seals_under(status):
                return status
    return first_status
