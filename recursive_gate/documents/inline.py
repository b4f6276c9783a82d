"""Reduces a paragraph to what a person sees when it is rendered.

Code spans, links and emphasis keep their marks, because those show what is a path.
"""

from __future__ import annotations

import re

# Soft hyphens, zero-width characters and direction marks. A zero-width joiner or non-joiner is
# part of the spelling in some scripts, so it is kept after a non-ASCII character.
_INVISIBLE = re.compile(
    "[\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff](?<![^\x00-\x7f][\u200c\u200d])"
)

# `code`, or ``code with ` inside``
_CODE_SPAN = r"(?<![`\\])(?P<ticks>`{1,8}+)(?!`)(?:[^`]++|(?!(?P=ticks)(?!`))`++){1,50}+(?P=ticks)"
_STRUCK_TEXT = (
    r"(?<![\\~])~~(?=[^\s~])(?:[^~]++|~(?!~))++~~"  # ~~some text~~
    r"|(?<![^\s(])~(?=[`\w])[^~\s]++~(?![\w/])"  # ~word~
    r"|<(?P<strike>del|s|strike)>(?:[^<]++|<(?!/?(?P=strike)>))*+</(?P=strike)>"  # <del>text</del>
)
_TAG_NAMES = (
    "a|abbr|b|blockquote|br|center|code|d[dlt]|details|div|em|h[1-6r]|i|img|ins|kbd|li|mark|[ou]l"
    "|p|pre|samp|section|small|span|strong|su[bp]|summary|table|t[dhrt]|tbody|thead|u"
)
_ATTRIBUTES = r"""(?:\s(?:[^<>"']++|"[^"]*+"|'[^']*+'){0,50}+)?"""
_MARKUP = re.compile(
    rf"(?P<code>{_CODE_SPAN})"  # It comes first, because nothing inside it is markup.
    rf"|(?P<struck>{_STRUCK_TEXT})"
    rf"|<(?P<closing>/?)(?P<tag>{_TAG_NAMES}){_ATTRIBUTES}/?>"  # <a href="...">
    r"|(?P<image>!\[[^\[\]]*+\]\([^()]*+\))"  # ![text](target)
    r"""|(?P<target>\]\([^\s()\[]++)\s++(?:"[^"]*+"|'[^']*+')\s*+\)"""  # ](target "title")
    r"|(?<![\w/\]])\[(?P<label>[^\[\]]++)\]\[[^\[\]]*+\](?!/)"  # [label][reference]
    r"|(?P<entity>&#?\w{1,12}+;)",  # &amp;
    re.IGNORECASE,
)
# "<!--" starts a comment, unless it is escaped or in a code span.
_CODE_OR_COMMENT = re.compile(rf"{_CODE_SPAN}|(?P<comment>(?<!\\)<!--)")

# The Markdown that stands in for an HTML tag. Other tags are dropped.
_OPENING_TAGS = {
    "code": "`",
    "br": "; ",
    "td": "|",
    "th": "|",
    "b": "**",
    "strong": "**",
    "summary": "**",
}
_CLOSING_TAGS = {"code": "`", "b": "**", "strong": "**", "summary": "**", "li": "; "}


def without_invisibles(text: str) -> str:
    if text.isascii():
        return text
    return _INVISIBLE.sub("", text)


def blanked(text: str) -> str:
    """Return spaces in place of the text, so that offsets and line numbers stay the same."""
    return "\n".join(" " * len(line) for line in text.split("\n"))


def without_comments(text: str) -> str:
    """Return the text with its HTML comments blanked. A comment that is never closed stays."""
    pieces = []
    copied_to = 0
    position = 0
    while match := _CODE_OR_COMMENT.search(text, position):
        position = match.end()
        if not match["comment"]:
            continue
        start = match.start()
        closer = text.find("-->", start + len("<!"))  # "<!-->" is a whole comment.
        if closer < 0:
            break
        position = closer + len("-->")
        pieces.append(text[copied_to:start])
        pieces.append(blanked(text[start:position]))
        copied_to = position
    return "".join(pieces) + text[copied_to:]


def visible_text(text: str) -> str:
    """Return the text without comments, struck text, tags, images and link titles.

    The number of lines stays the same.
    """
    if "<" in text:
        text = without_comments(text)
    elif "~" not in text and "[" not in text and "&" not in text:
        return text
    return _MARKUP.sub(_render, text)


def _render(markup: re.Match[str]) -> str:
    if markup["code"]:
        return markup[0]

    text = ""
    if markup["entity"]:
        text = _decode_entity(markup[0])
    elif markup["tag"]:
        replacements = _CLOSING_TAGS if markup["closing"] else _OPENING_TAGS
        text = replacements.get(markup["tag"].lower(), "")
    elif markup["target"]:
        text = markup["target"] + ")"
    elif markup["label"]:
        text = markup["label"]
    lost_lines = markup[0].count("\n") - text.count("\n")
    return text + "\n" * lost_lines


def _decode_entity(entity: str) -> str:
    # The table of entities is slow to import, and few documents need it.
    from html import unescape

    return without_invisibles(unescape(entity)).replace("\n", " ").replace("\u00a0", " ")
