"""Simplifies Markdown with patterns, without parsing it.

`normalize` gives the text that a document's digest is a hash of. Users' waivers and signatures hold
those digests, so it must never change. `comparison.py` decides whether a seal holds.
"""

from __future__ import annotations

import re

from recursive_gate.documents.statuses import PROGRESS_LINE

# The "> " or "> > " at the start of a quoted line.
_QUOTE_MARKS = re.compile(r"^[ \t]*+>[ \t>]*+", re.MULTILINE)

# A horizontal rule such as "---", or the "|---|:-:|" under a table's head.
_RULE_LINE = re.compile(r"^[-*_=|: \t]++$", re.MULTILINE)

_CHECKBOX = re.compile(
    r"""
    \[ (?<![^\s|]\[)   # After white space or a table's bar, so not the index in `items[x]`.
    [ xX~/-] \]
    (?![(\[])          # Not the text of a link, as in [x](url).
    """,
    re.VERBOSE,
)

# Checkboxes that are drawn with one character, and the selector that makes one an emoji.
_CHECKBOX_CHARACTERS = "\u2705\u2713\u2714\u2611\u2610\u2b1c\ufe0f"

# The star in "* item".
_STAR_BULLET = re.compile(r"^[ \t]*+\*(?=[ \t])", re.MULTILINE)

# An underscore that is not inside a word: those in "_very_", but not the one in "snake_case".
_EMPHASIS_UNDERSCORE = re.compile(r"_(?:(?<![^\W_]_)|(?![^\W_]))")


def normalize(text: str) -> str:
    """Return `text` without status lines, checkboxes, white space and some markup.

    For example, "* [x] _Log in_" and "- [ ] *Log in*" both give "-*Login*".
    """
    if "status" in text.lower():
        text = PROGRESS_LINE.sub("", text)
    text = _QUOTE_MARKS.sub("", text)
    text = _RULE_LINE.sub("", text)
    text = without_boxes(text)
    text = _STAR_BULLET.sub("-", text)
    text = text.replace("\\_", "_").replace("\\*", "*")
    text = _EMPHASIS_UNDERSCORE.sub("*", text)
    return "".join(text.split())


def without_boxes(text: str) -> str:
    """Return `text` without its checkboxes and check marks."""
    text = _CHECKBOX.sub("", text)
    if not text.isascii():
        for character in _CHECKBOX_CHARACTERS:
            text = text.replace(character, "")
    return text


def wording(text: str) -> str:
    """Return `text` without boxes, and with one space wherever it has white space."""
    return " ".join(without_boxes(text).split())
