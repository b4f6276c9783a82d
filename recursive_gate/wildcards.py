"""Translates git's wildcards into a regular expression whose cost does not multiply with each star.

git compares bytes, so every string here holds one character for each byte. See `bytewise`.
"""

# pathspec cannot replace this module, because it disagrees with `git check-ignore`. In 1.1.1,
# `v[[:digit:]]` does not match docs/v2/a.md, `src/**/` matches src/a.py, and `[z-a]*` raises
# re.error. It also backtracks: `*a*a*a*a*a*a*a*ab` takes over a second on a name of 40 letters.

from __future__ import annotations

import re
from collections.abc import Iterator

# The contents of each POSIX character class, such as [:digit:].
_CHARACTER_CLASSES = {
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

# One member of a bracket expression. Few patterns have one, so this is not compiled on import.
_BRACKET_MEMBER = r"""
      \[: (?P<class_name>[^\]]*) :\]      # [:digit:]
    | \\?+ (?P<low>.)                     # One character, which may be escaped: a or \]
      (?: - (?!\]) \\?+ (?P<high>.) )?    # The end of a range: -z
"""

# A glob is split into tokens. Each is a regular expression for one character, or one of these.
_STAR = "*"
_SLASH = "/"

_MATCH_NOTHING = "(?!)"
_ANY_CHARACTERS = "[^/]*"
_ANY_FOLDERS = "(?:[^/]*+/)*"


def bytewise(text: str) -> str:
    """Return a string with one character for each byte of the UTF-8 encoding of `text`."""
    if text.isascii():
        return text
    return text.encode("utf-8", "surrogateescape").decode("latin-1")


def to_regex(glob: str) -> str:
    """Return a regular expression that matches the same whole paths as `glob`.

    Raise ValueError if the glob is malformed.
    """
    components = _split_tokens(glob)
    if _is_double_star(components[-1]):
        # `a/**` matches what is inside `a`, but not `a` itself.
        components.append([_STAR])

    segments = [""]
    for component in components:
        if _is_double_star(component):
            segments.append("")
        else:
            segments[-1] += _component_regex(component) + "/"
    return _join_with_wildcard(segments, _ANY_FOLDERS).removesuffix("/")


def _split_tokens(glob: str) -> list[list[str]]:
    """Return the tokens of each path component of the glob."""
    components: list[list[str]] = [[]]
    for token in _tokenize(glob):
        if token == _SLASH:
            components.append([])
        else:
            components[-1].append(token)
    return components


def _is_double_star(component: list[str]) -> bool:
    return len(component) > 1 and all(token == _STAR for token in component)


def _component_regex(component: list[str]) -> str:
    segments = [""]
    for token in component:
        if token == _STAR:
            segments.append("")
        else:
            segments[-1] += token
    return _join_with_wildcard(segments, _ANY_CHARACTERS)


def _join_with_wildcard(segments: list[str], wildcard: str) -> str:
    """Return an expression for the segments in order, with `wildcard` between each two."""
    if len(segments) == 1:
        return segments[0]

    first, *middle, last = segments
    regex = first
    for segment in middle:
        if segment:
            # The earliest match of a middle segment leaves the most room for the rest, so no later
            # one can do better. The atomic group stops the engine from trying them.
            regex += f"(?>{wildcard}?{segment})"
    return regex + wildcard + last


def _tokenize(glob: str) -> Iterator[str]:
    index = 0
    while index < len(glob):
        character = glob[index]
        index += 1
        if character == "*":
            yield _STAR
        elif character == "?":
            yield "[^/]"
        elif character == "[":
            regex, index = _parse_brackets(glob, index)
            yield regex
        elif character == "\\":
            if index == len(glob):
                raise ValueError("it ends in a backslash that escapes nothing")
            yield re.escape(glob[index])
            index += 1
        else:
            yield re.escape(character)


def _parse_brackets(glob: str, index: int) -> tuple[str, int]:
    """Return an expression for the set that starts at `index`, and the index after its `]`.

    As in git, a malformed set matches nothing.
    """
    negation = ""
    if glob.startswith(("!", "^"), index):
        negation = "^"
        index += 1

    member_pattern = re.compile(_BRACKET_MEMBER, re.VERBOSE | re.DOTALL)
    members = ""
    # A `]` that comes first is a member, and does not close the set.
    while not members or not glob.startswith("]", index):
        match = member_pattern.match(glob, index)
        if match is None:
            return _MATCH_NOTHING, len(glob)
        index = match.end()

        class_name = match["class_name"]
        if class_name is None:
            low = match["low"]
            # A reversed range, such as z-a, matches only its first character.
            high = max(low, match["high"] or low)
            members += f"\\x{ord(low):02x}-\\x{ord(high):02x}"
        elif class_name in _CHARACTER_CLASSES:
            members += _CHARACTER_CLASSES[class_name]
        else:
            return _MATCH_NOTHING, len(glob)

    return f"(?!/)[{negation}{members}]", index + 1
