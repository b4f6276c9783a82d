"""Turns git's wildcards into a regular expression whose cost does not multiply with each star.

git compares bytes, so every text here holds one character for each byte: see `bytewise`.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

_CLASSES = {
    "alnum": "0-9A-Za-z",
    "alpha": "A-Za-z",
    "blank": r" \t",
    "cntrl": r"\x00-\x1f\x7f",
    "digit": "0-9",
    "graph": "!-~",
    "lower": "a-z",
    "print": " -~",
    "punct": r"!-/:-@\[-`{-~",
    "space": r" \t\n\r",
    "upper": "A-Z",
    "xdigit": "0-9A-Fa-f",
}
_IN_BRACKETS = r"(?s)\[:(?P<kind>[^\]]*):\]|\\?+(?P<low>.)(?:-(?!\])\\?+(?P<high>.))?"
_NOTHING = "(?!)"
_STAR = "*"
_ANY_FOLDERS = "(?:[^/]*+/)*"


class _Token(NamedTuple):
    regex: str
    literal: str = ""


def bytewise(text: str) -> str:
    return text if text.isascii() else text.encode("utf-8", "surrogateescape").decode("latin-1")


def windows(text: str, length: int) -> set[str]:
    """Every stretch of that length. An index of these spares trying each pattern on each path."""
    return {text[start : start + length] for start in range(len(text) - length + 1)}


def to_regex(glob: str) -> tuple[str, tuple[str, ...]]:
    """An expression for whole paths, and the plain pieces that every such path holds.

    Raises ValueError for a glob that cannot be read.
    """
    names: list[list[_Token]] = [[]]
    for token in _tokens(glob):
        if token.literal == "/":
            names.append([])
        else:
            names[-1].append(token)
    if _spans_folders(names[-1]):
        names.append([_Token(_STAR)])  # `a/**` is what is inside `a`, not `a` itself.

    stretches = [""]
    for name in names:
        if _spans_folders(name):
            stretches.append("")
        else:
            stretches[-1] += _name_regex(name) + "/"
    regex = _with_gaps(stretches, _ANY_FOLDERS).removesuffix("/")
    return regex, tuple(piece for name in names for piece in _plain_pieces(name))


def _spans_folders(name: list[_Token]) -> bool:
    return len(name) > 1 and all(token.regex == _STAR for token in name)


def _name_regex(name: list[_Token]) -> str:
    stretches = [""]
    for token in name:
        if token.regex == _STAR:
            stretches.append("")
        else:
            stretches[-1] += token.regex
    return _with_gaps(stretches, "[^/]*")


def _with_gaps(stretches: list[str], gap: str) -> str:
    """The earliest place for a middle stretch is always the best, so no other is ever tried."""
    if len(stretches) == 1:
        return stretches[0]
    first, *middle, last = stretches
    return first + "".join(f"(?>{gap}?{stretch})" for stretch in middle if stretch) + gap + last


def _plain_pieces(name: list[_Token]) -> list[str]:
    """A slash stands for either end of the name."""
    text = "".join(token.literal or "\0" for token in name)
    return [piece for piece in f"/{text}/".split("\0") if piece.strip("/")]


def _tokens(glob: str) -> Iterator[_Token]:
    place = 0
    while place < len(glob):
        character = glob[place]
        place += 1
        if character == "*":
            yield _Token(_STAR)
        elif character == "?":
            yield _Token("[^/]")
        elif character == "[":
            regex, place = _brackets(glob, place)
            yield _Token(regex)
        elif character != "\\":
            yield _Token(re.escape(character), character)
        elif place < len(glob):
            yield _Token(re.escape(glob[place]), glob[place])
            place += 1
        else:
            raise ValueError("it ends in a backslash that escapes nothing")


def _brackets(glob: str, place: int) -> tuple[str, int]:
    """The set that starts at `place`, and where it ends. To git, a faulty set matches nothing."""
    negated = glob.startswith(("!", "^"), place)
    if negated:
        place += 1
    members = ""
    reader = re.compile(_IN_BRACKETS)
    while not (members and glob.startswith("]", place)):
        member = reader.match(glob, place)
        if member is None or member["kind"] not in (None, *_CLASSES):
            return _NOTHING, len(glob)
        place = member.end()
        if member["kind"]:
            members += _CLASSES[member["kind"]]
        else:
            low = member["low"]
            high = max(low, member["high"] or low)
            members += f"\\x{ord(low):02x}-\\x{ord(high):02x}"
    return f"(?!/)[{'^' if negated else ''}{members}]", place + 1
