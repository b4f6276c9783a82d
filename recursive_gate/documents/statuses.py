"""Reads a document's status, in the ways that people write one."""

from __future__ import annotations

import re
from collections.abc import Sequence

from recursive_gate.documents.forms import Form

# Below the header, `Status: 404` is content. Only a word of progress makes a status there.
PROGRESS = (
    "draft|proposed|pending|planned|backlog|to.?do|open|ready(?:.for.(?:dev|review))?|in.(?:progress|review)|review"
    "|blocked|accepted|approved|implemented|done|complete|completed|rejected|superseded|deprecated"
)
_LONGEST = 200
_STARTS_WITH_PROGRESS = re.compile(rf"(?:{PROGRESS})(?:-|$)")
# What is struck through, an emoji's name, and a ticked box.
_DECORATION = re.compile(r"~~[^~]*+~~|(?<!\w):[a-z_]++:|\[x\]")
_ARROW = re.compile(r"(?:\u2192|[-=]>)")
_NOT_A_WORD = re.compile(r"[\W_]+")
_CHOICES = re.compile(rf"(?:(?:{PROGRESS})[*_` ]*+[|/][*_` ]*+){{2}}(?:{PROGRESS})")
_DATED_ITEM = re.compile(r"[ \t]*+[-*+|].*\d{4}")


def status_word(value: str) -> str:
    """In lower case, with hyphens. Of "proposed -> accepted", the last."""
    stages = _ARROW.split(_DECORATION.sub("", value[:_LONGEST].lower()))
    words = [_NOT_A_WORD.sub("-", stage).strip("-").lstrip("0123456789-")[:40] for stage in stages]
    return words[-1] if _STARTS_WITH_PROGRESS.match(words[-1]) else words[0]


def is_progress(value: str) -> bool:
    return _STARTS_WITH_PROGRESS.match(status_word(value)) is not None


def is_undecided(line: str) -> bool:
    """A template offers statuses side by side, or beside boxes, and has none of them."""
    return "[ ]" in line or _CHOICES.search(line[:_LONGEST].lower()) is not None


def status_among(lines: Sequence[str], form: Form) -> str:
    """What a Status section says: its first words, or the entry of a dated history that seals."""
    lines = [line for line in lines if not is_undecided(line)]
    history = (status_word(line) for line in lines if _DATED_ITEM.match(line))
    first = next(filter(None, map(status_word, lines)), "")
    if form.seals_under(first):
        return first
    return next(filter(form.seals_under, history), first)
