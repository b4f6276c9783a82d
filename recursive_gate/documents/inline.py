"""What a person sees of a paragraph. Code spans, links and emphasis keep their marks, which say what is a path."""

from __future__ import annotations

import re

# A joiner is part of the spelling in some scripts, so it stays after their letters.
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff](?<![^\x00-\x7f][\u200c\u200d])")
_CODE = r"(?<![`\\])(?P<ticks>`{1,8}+)(?!`)(?:[^`]++|(?!(?P=ticks)(?!`))`++){1,50}+(?P=ticks)"
_TAGS = (
    "a|abbr|b|blockquote|br|center|code|d[dlt]|details|div|em|h[1-6r]|i|img|ins|kbd|li|mark|[ou]l|p|pre|samp|section"
    "|small|span|strong|su[bp]|summary|table|t[dhrt]|tbody|thead|u"
)
_MARKUP = re.compile(
    rf"(?P<code>{_CODE})"
    r"|(?P<struck>(?<![\\~])~~(?=[^\s~])(?:[^~]++|~(?!~))++~~|(?<![^\s(])~(?=[`\w])[^~\s]++~(?![\w/])"
    r"|<(?P<strike>del|s|strike)>(?:[^<]++|<(?!/?(?P=strike)>))*+</(?P=strike)>)"
    rf"|<(?P<closing>/?)(?P<tag>{_TAGS})(?:\s(?:[^<>\"']++|\"[^\"]*+\"|'[^']*+'){{0,50}}+)?/?>"
    r"|(?P<image>!\[[^\[\]]*+\]\([^()]*+\))"
    r"|(?P<target>\]\([^\s()\[]++)\s++(?:\"[^\"]*+\"|'[^']*+')\s*+\)"
    r"|(?<![\w/\]])\[(?P<label>[^\[\]]++)\]\[[^\[\]]*+\](?!/)"
    r"|(?P<entity>&#?\w{1,12}+;)",
    re.IGNORECASE,
)
_CODE_OR_COMMENT = re.compile(rf"{_CODE}|(?P<comment>(?<!\\)<!--)")
_OPENED_AS = {"code": "`", "br": "; ", "td": "|", "th": "|", "b": "**", "strong": "**", "summary": "**"}
_CLOSED_AS = {"code": "`", "b": "**", "strong": "**", "summary": "**", "li": "; "}


def without_invisibles(text: str) -> str:
    return text if text.isascii() else _INVISIBLE.sub("", text)


def blanked(text: str) -> str:
    """Spaces in its place, so that offsets and lines stay true."""
    return "\n".join(" " * len(line) for line in text.split("\n"))


def without_comments(text: str) -> str:
    """With its comments blanked."""
    pieces = []
    copied = position = 0
    while found := _CODE_OR_COMMENT.search(text, position):
        position = found.end()
        if found["comment"]:
            end = text.find("-->", found.start() + 2)
            if end < 0:
                break
            position = end + 3
            pieces += [text[copied : found.start()], blanked(text[found.start() : position])]
            copied = position
    return "".join(pieces) + text[copied:]


def shown(text: str) -> str:
    """Without comments, struck text, tags, images and link titles. It keeps its number of lines."""
    if "<" in text:
        text = without_comments(text)
    elif "~" not in text and "[" not in text and "&" not in text:
        return text
    return _MARKUP.sub(_rendered, text)


def _rendered(markup: re.Match[str]) -> str:
    if markup["code"]:
        return markup[0]
    text = ""
    if markup["entity"]:
        from html import unescape

        text = without_invisibles(unescape(markup[0])).replace("\n", " ").replace("\u00a0", " ")
    elif markup["tag"]:
        text = (_CLOSED_AS if markup["closing"] else _OPENED_AS).get(markup["tag"].lower(), "")
    elif markup["target"]:
        text = f"{markup['target']})"
    elif markup["label"]:
        text = markup["label"]
    return text + "\n" * (markup[0].count("\n") - text.count("\n"))
