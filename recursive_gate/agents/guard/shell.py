"""Splits a shell script into simple commands. It expands no variable and runs nothing.

shlex cannot do this: it forgets which words were quoted, and so takes `grep '>' FILE` for a write.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

_QUOTED = r"""'[^']*+'|"(?:[^"\\]++|\\.)*+"|\\."""
_TOKEN = re.compile(
    rf"""(?P<blank>[ \t\r]++|\\\n|\#[^\n]*+)
      | (?P<redirection>(?:\d*+|&)(?:>[>|&]?|<[<&]*+))
      | (?P<end>[;&|\n()])
      | (?P<word>(?:{_QUOTED}|[^ \t\r\n;&|()<>'"\\]++)++)
      | (?P<unclosed>.)""",
    re.VERBOSE | re.DOTALL,
)
_HERE_DOCUMENT = re.compile(r"""(?<!<)<<-?[ \t]*+['"\\]?([A-Za-z_][\w-]*+)""")


class Word(NamedTuple):
    text: str  # Without its quotes.
    is_pattern: bool  # It has a wildcard outside quotes.


class Command(NamedTuple):
    words: list[Word]
    outputs: list[Word]  # The files that it redirects to.
    depth: int  # How many subshells are around it.


def commands_in(script: str) -> Iterator[Command]:
    """Stops at a quote that is never closed, as the shell would."""
    command = Command([], [], 0)
    redirection = ""
    for token in _TOKEN.finditer(_without_here_documents(script) + "\n"):
        kind, text = token.lastgroup, token[0]
        if kind == "unclosed":
            return
        if kind == "redirection":
            redirection = text
        elif kind == "word":
            if not redirection:
                command.words.append(_word(text))
            elif ">" in redirection:
                command.outputs.append(_word(text))
            redirection = ""
        elif kind == "end":
            yield command
            depth = command.depth + (text == "(") - (text == ")")
            command, redirection = Command([], [], max(depth, 0)), ""


def _word(raw: str) -> Word:
    outside_quotes = re.sub(_QUOTED, "", raw)
    is_pattern = any(wildcard in outside_quotes for wildcard in "*?[")
    return Word(re.sub(_QUOTED, _unquoted, raw), is_pattern)


def _unquoted(match: re.Match[str]) -> str:
    text = match[0]
    if text[0] == "\\":
        return text[1]
    if text[0] == "'":
        return text[1:-1]
    return re.sub(r'\\([\\"$`])', r"\1", text[1:-1])


def _without_here_documents(script: str) -> str:
    """Their lines are data, such as a commit message, whatever they look like."""
    lines = script.split("\n")
    last_seen = {line.strip(): number for number, line in enumerate(lines)}
    kept = []
    awaited: list[str] = []
    for number, line in enumerate(lines):
        if not awaited:
            kept.append(line)
            awaited = [end for end in _HERE_DOCUMENT.findall(line) if last_seen.get(end, -1) > number]
        elif line.strip() == awaited[0]:
            awaited.pop(0)
    return "\n".join(kept)
