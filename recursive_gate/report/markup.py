"""Text from a repository, made to stay text in GitHub's Markdown."""

from __future__ import annotations

import html
import re

from recursive_gate.report.points import Name, Strong, Words
from recursive_gate.report.terminal import clean, shorten

_LONGEST_PIECE = 2000
_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# What GitHub would turn into a link, a mention or an emoji even when it is escaped.
_LIVE = re.compile(r"(`[^`]++`|(?<!\S)(?=\S{0,300}?(?:[@#]|://|www\.|:\w+:))\S++)")


def as_markdown(words: Words) -> str:
    marked = []
    for piece in _pieces(words):
        if isinstance(piece, Name):
            marked.append(_code(piece))
        elif isinstance(piece, Strong):
            marked.append(f"**{_plain(piece)}**")
        else:
            marked.append(_plain(piece))
    return "".join(marked)


def as_html(words: Words) -> str:
    """For the inside of an HTML block, where Markdown means nothing."""
    marked = []
    for piece in _pieces(words):
        escaped = html.escape(piece, quote=False)
        marked.append(f"<code>{escaped}</code>" if isinstance(piece, Name) else escaped)
    return "".join(marked)


def fence(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


def _pieces(words: Words) -> list[str]:
    """Printable and short, with whatever would come alive set as code."""
    pieces: list[str] = []
    for piece in words:
        text = shorten(clean(piece), _LONGEST_PIECE)
        if isinstance(piece, (Name, Strong)):
            pieces.append(type(piece)(text))
            continue
        for place, part in enumerate(_LIVE.split(text)):
            pieces.append(Name(part.strip("`")) if place % 2 else part)
    return pieces


def _plain(text: str) -> str:
    return _PUNCTUATION.sub(lambda mark: mark[0] if mark[0] in ",;'\"()/-.:" else f"\\{mark[0]}", text)


def _code(text: str) -> str:
    ticks = fence(text, 1)
    return f"{ticks} {text} {ticks}" if "`" in text or not text else f"{ticks}{text}{ticks}"
