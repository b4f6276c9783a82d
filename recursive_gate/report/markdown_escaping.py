"""Escapes text from a repository, so that GitHub's Markdown shows it as plain text."""

from __future__ import annotations

import html
import re

from recursive_gate.report.bullets import Bold, Code, Spans
from recursive_gate.report.terminal import clean, shorten

_MAX_SPAN_LENGTH = 2000
# Any ASCII punctuation character, such as "*" or "[".
_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# These need no backslash.
_HARMLESS_PUNCTUATION = ",;'\"()/-.:"
# One or more backticks in a row.
_BACKTICKS = re.compile("`+")

# Text to set as code. GitHub makes links, mentions and emoji even of escaped text, but not of code.
_SET_AS_CODE = re.compile(
    r"""
    (
        `[^`]++`            # Text that is already code: `make test`
      | (?<!\S)             # Or a whole word that contains one of these:
        (?=\S{0,300}?
            (?: [@\#]       # A mention or an issue: @octocat, #12
              | ://         # A link: https://example.com
              | www\.       # A link: www.example.com
              | \b(?i:GH-\d|CVE-\d|GHSA-)  # An issue or an advisory: GH-12, CVE-2025-1234
              | :\w+:       # An emoji: :tada:
            )
        )
        \S++
    )
    """,
    re.VERBOSE,
)


def as_markdown(spans: Spans) -> str:
    """Return the spans as one line of Markdown."""
    parts = []
    for span in _sanitize(spans):
        if isinstance(span, Code):
            parts.append(_code_span(span))
        elif isinstance(span, Bold):
            parts.append(f"**{_escape_punctuation(span)}**")
        else:
            parts.append(_escape_punctuation(span))
    return "".join(parts)


def as_html(spans: Spans) -> str:
    """Return the spans for the inside of an HTML block, where Markdown has no effect."""
    parts = []
    for span in _sanitize(spans):
        escaped = html.escape(span, quote=False)
        if isinstance(span, Code):
            parts.append(f"<code>{escaped}</code>")
        else:
            parts.append(escaped)
    return "".join(parts)


def backtick_fence(text: str, min_length: int) -> str:
    """Return a row of backticks that the text cannot close, because it is longer than any there."""
    length = min_length
    for backticks in _BACKTICKS.findall(text):
        length = max(length, len(backticks) + 1)
    return "`" * length


def _sanitize(spans: Spans) -> list[str]:
    """Return the spans printable and short, with links, mentions and emoji split off as code."""
    sanitized: list[str] = []
    for span in spans:
        text = shorten(clean(span), _MAX_SPAN_LENGTH)
        if isinstance(span, Code):
            sanitized.append(Code(text))
        elif isinstance(span, Bold):
            sanitized.append(Bold(text))
        else:
            sanitized += _split_off_code(text)
    return sanitized


def _split_off_code(text: str) -> list[str]:
    spans: list[str] = []
    # The pattern has one group, so `split` puts the matches at the odd indexes.
    for index, part in enumerate(_SET_AS_CODE.split(text)):
        if index % 2 == 1:
            spans.append(Code(part.strip("`")))
        else:
            spans.append(part)
    return spans


def _escape_punctuation(text: str) -> str:
    def escape(match: re.Match[str]) -> str:
        char = match[0]
        if char in _HARMLESS_PUNCTUATION:
            return char
        return f"\\{char}"

    return _PUNCTUATION.sub(escape, text)


def _code_span(text: str) -> str:
    fence = backtick_fence(text, min_length=1)
    # Without the spaces, the fence would join up with a backtick in the text, or with itself.
    if "`" in text or not text:
        return f"{fence} {text} {fence}"
    return f"{fence}{text}{fence}"
