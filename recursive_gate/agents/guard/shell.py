"""Splits a shell script into simple commands. It expands no variables and runs nothing.

shlex cannot do this. It forgets which words were quoted, so `grep '>' FILE` looks like a write.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

_SINGLE_QUOTED = r"'[^']*+'"  # 'a b'
_DOUBLE_QUOTED = r'"(?:[^"\\]++|\\.)*+"'  # "a \" b"
_ESCAPED_CHARACTER = r"\\."  # \;
_QUOTED = f"{_SINGLE_QUOTED}|{_DOUBLE_QUOTED}|{_ESCAPED_CHARACTER}"
_UNQUOTED = r"""[^ \t\r\n;&|()<>'"\\]++"""  # docs/*.md

_TOKEN = re.compile(
    rf"""
      (?P<blank>[ \t\r]++|\\\n|\#[^\n]*+)               # Spaces, a continued line or a comment.
    | (?P<redirection>(?:\d*+|&)(?:>[>|&]?|<[<&]*+))    # Examples: >  2>>  &>  <<
    | (?P<separator>[;&|\n()])
    | (?P<word>(?:{_QUOTED}|{_UNQUOTED})++)             # Example: --message="a b"
    | (?P<unclosed>.)                                   # A quote that is never closed.
    """,
    re.VERBOSE | re.DOTALL,
)

# Matches `<<EOF` and `<<- 'EOF'`, but not `<<<`, and captures the delimiter.
_HERE_DOCUMENT = re.compile(r"""(?<!<)<<-?[ \t]*+['"\\]?([A-Za-z_][\w-]*+)""")
# Matches the escapes that work inside double quotes, such as `\$`, and captures the character.
_ESCAPE_IN_DOUBLE_QUOTES = r'\\([\\"$`])'


class Word(NamedTuple):
    """One word of a command."""

    text: str  # Without its quotes.
    is_pattern: bool  # Whether it has a wildcard outside quotes.


class SimpleCommand(NamedTuple):
    """A program and its arguments, such as one part of a pipeline."""

    words: list[Word]
    outputs: list[Word]  # The files that its output is redirected to.
    appended: list[Word]  # The same, for `>>`.
    depth: int  # How many subshells it is inside.


def split_commands(script: str) -> Iterator[SimpleCommand]:
    """Yield the commands of a script. Like the shell, stop at a quote that is never closed."""
    command = SimpleCommand(words=[], outputs=[], appended=[], depth=0)
    redirection = ""  # The operator that the next word belongs to, if any.
    for token in _TOKEN.finditer(_strip_here_documents(script) + "\n"):
        kind = token.lastgroup
        text = token[0]
        if kind == "unclosed":
            return
        if kind == "redirection":
            redirection = text
        elif kind == "word":
            if not redirection:
                command.words.append(_parse_word(text))
            elif ">>" in redirection:
                command.appended.append(_parse_word(text))
            elif ">" in redirection:
                command.outputs.append(_parse_word(text))
            redirection = ""
        elif kind == "separator":
            yield command
            depth = _depth_after(text, command.depth)
            command = SimpleCommand(words=[], outputs=[], appended=[], depth=depth)
            redirection = ""


def _depth_after(separator: str, depth: int) -> int:
    if separator == "(":
        return depth + 1
    if separator == ")":
        return max(depth - 1, 0)
    return depth


def _parse_word(raw: str) -> Word:
    outside_quotes = re.sub(_QUOTED, "", raw)
    is_pattern = any(wildcard in outside_quotes for wildcard in "*?[")
    return Word(re.sub(_QUOTED, _unquote, raw), is_pattern)


def _unquote(match: re.Match[str]) -> str:
    quoted = match[0]
    if quoted.startswith("\\"):
        return quoted[1]
    if quoted.startswith("'"):
        return quoted[1:-1]
    return re.sub(_ESCAPE_IN_DOUBLE_QUOTES, r"\1", quoted[1:-1])


def _strip_here_documents(script: str) -> str:
    """Return the script without the bodies of its here-documents.

    Those lines are data, such as a commit message, even if they look like commands.
    """
    lines = script.split("\n")
    last_occurrence = {line.strip(): index for index, line in enumerate(lines)}

    kept = []
    open_delimiters: list[str] = []
    for index, line in enumerate(lines):
        if open_delimiters:
            if line.strip() == open_delimiters[0]:
                open_delimiters.pop(0)
            continue
        kept.append(line)
        for delimiter in _HERE_DOCUMENT.findall(line):
            # If no later line closes it, the `<<` was something else, such as quoted text.
            if last_occurrence.get(delimiter, -1) > index:
                open_delimiters.append(delimiter)
    return "\n".join(kept)
