"""Reduces Markdown to a form in which two texts that say the same thing are equal.

Seals are hashes of this form, so any change here changes digests and fingerprints.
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
    """Return `text` without anything that may always change in a sealed document.

    That is status lines, checkboxes, white space, and the choices that a formatter makes. For
    example, "* [x] _Log in_" and "- [ ] *Log in*" both give "-*Login*".
    """
    if "status" in text.lower():
        text = PROGRESS_LINE.sub("", text)
    text = _QUOTE_MARKS.sub("", text)
    text = _RULE_LINE.sub("", text)

    text = _CHECKBOX.sub("", text)
    if not text.isascii():
        for character in _CHECKBOX_CHARACTERS:
            text = text.replace(character, "")

    text = _STAR_BULLET.sub("-", text)
    text = text.replace("\\_", "_").replace("\\*", "*")
    text = _EMPHASIS_UNDERSCORE.sub("*", text)
    return "".join(text.split())
