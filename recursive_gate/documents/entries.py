"""Picks the paths out of one line of a file list.

Each comes with whether it is firm: whether it heads the item, rather than being mentioned in its description.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache

from recursive_gate.documents import braces
from recursive_gate.documents.braces import LONGEST_PATH

_LONGEST_BRACE_PATTERN = 1 << 16

_TOKEN = re.compile(
    r"(?<!`)`++(?P<code>[^`]++)`++"
    r"|\[(?P<label>[^\[\]]{0,300}+)\]\((?P<link><[^<>]{1,4096}+>|(?:[^\s()\[]|\([^\s()]{0,80}+\)){1,4096}+)\)"
    r"|(?P<word>(?:[^\s`,;{\u2014]++|\{[^{}`]{0,4096}+\}|\{)++)"
)
_STATUS = re.compile(r"(?:[MADRCTU?!]{1,2}+(?:\d{3})?+|(?:modified|deleted|new file|renamed):)[ \t]++(?=\S)")
_STAT = re.compile(r"[ \t]\|[ \t]++(?:\d++[ \t]*+[-+]*+|Bin\b.*+)$")
_NUMSTAT = re.compile(r"(?:\d++|-)\t(?:\d++|-)\t|(?:create|delete) mode \d++ ")
_ARROW = re.compile(r" (?:->|=>|\u2192) ")
_LINES = re.compile(r"(?::L?\d{1,9}+(?:[-:,\u2013]L?\d{1,9}+){0,9}+|#L\d{1,9}+(?:-L?\d{1,9}+)?|::[\w:]{1,200}+)$")
_DESCRIPTION = re.compile(r": | [-\u2013\u2014] | \(")
_NOT_A_CLAIM = re.compile(
    r"\W*+(?:is |was |left )?(?:unchanged|untouched|not (?:changed|modified)|no changes?)"
    r"| (?:route|endpoint|url|import|dependency|package|library|support|handling|response)s?\b",
    re.IGNORECASE,
)
_PASTED_REMARK = re.compile(r" (?:[#(]|[-\u2013\u2014] | (?=[^\W\d]))")
_REMARK = re.compile(r"\.\w{1,12}+(?= \(|:+[^\W\d])")
# Words that may stand before or between the paths at the head of an item.
_JOINERS = frozenset(
    ("add", "added", "create", "created", "new", "update", "updated", "modify", "modified", "change", "changed",
     "edit", "edited", "delete", "deleted", "remove", "removed", "rename", "renamed", "move", "moved", "file", "files",
     "test", "tests", "and", "to", "from", "->", "=>", "\u2192", "&", "+")
)  # fmt: skip

Found = tuple[tuple[str, bool], ...]


def in_item(text: str) -> Found:
    """A bullet, a table cell or a label's value."""
    return _remembered_item(text) if len(text) < LONGEST_PATH else tuple(_in_item(text))


@lru_cache(maxsize=8192)
def _remembered_item(text: str) -> Found:
    """Later phases repeat the summary's list line for line."""
    return tuple(_in_item(text))


def in_paragraph(text: str) -> Found:
    """A sentence only mentions paths. A line that holds nothing else lists them."""
    if "`" not in text and _is_pathlike(text) and (pasted := in_pasted_line(text)):
        return pasted
    listed = is_only_paths(text)
    return tuple((path, firm and listed) for path, firm in in_item(text))


def in_backticks(text: str) -> Found:
    spans = (match["code"] for match in _TOKEN.finditer(text) if match["code"]) if "`" in text else ()
    return tuple((path, False) for span in spans for path in _paths(span))


def in_pasted_line(line: str) -> Found:
    """A line of `git diff --name-status`, `--stat` or `git status --short`, or one bare path."""
    line = line.strip()
    if len(line) > _LONGEST_BRACE_PATTERN:
        return ()
    if line.startswith("diff --git a/"):
        return tuple((path, True) for path in line[13:].split(" b/", 1))
    if marker := _STATUS.match(line) or _NUMSTAT.match(line):
        names = line[marker.end() :].split("\t")
    elif marker := _STAT.search(line):
        names = [line[: marker.start()]]
    else:
        name = _PASTED_REMARK.split(line.removeprefix("- "), 1)[0].strip(" `")
        names = [name] if " " not in _ARROW.sub("", name) and not name.endswith(('"', "'", ",", ";")) else []
    return tuple((path, True) for name in names for path in _paths(_unquote(name.strip())))


def is_only_paths(text: str) -> bool:
    return all(
        not token["word"] or token["word"] in ("and", ".") or _is_pathlike(token["word"].rstrip("."))
        for token in _TOKEN.finditer(text)
    )


def _in_item(text: str) -> Iterator[tuple[str, bool]]:
    if status := _STATUS.match(text):
        text = text[status.end() :]
    if "`" not in text and " " in (lead := _DESCRIPTION.split(text[:LONGEST_PATH], 1)[0].strip()):
        yield from ((path, False) for path in _paths(lead))  # It may be one name with spaces.
    heading = True
    named = False
    for token in _TOKEN.finditer(text):
        firm = heading and not _NOT_A_CLAIM.match(text, token.end(), token.end() + 60)
        if token["code"]:
            paths = _paths(token["code"])
            yield from ((path, firm) for path in paths)
            named = named or any(map(_is_pathlike, paths))
        elif token["link"]:
            from urllib.parse import unquote

            yield from ((path, False) for path in _paths(token["label"].strip("`*")))
            yield from ((path, firm) for path in _paths(unquote(token["link"].strip("<>"))))
            named = True
        else:
            raw = token["word"]
            word = _bare(raw)
            if word.lower() in _JOINERS or not word:
                heading = heading and not (named and (raw.endswith(":") or word.lower() in ("to", "from")))
                heading = heading or (named and word.lower() == "to" and text.lower().startswith(("renamed", "moved")))
            elif _is_pathlike(word):
                yield from ((path, firm and (token.start() == 0 or "/" in word or named)) for path in _paths(word))
                heading = heading and not raw.endswith(":")
                named = True
            else:
                if heading:
                    yield word, False  # `Makefile`
                heading = False


def _bare(word: str) -> str:
    """A word without the punctuation and emphasis around it. `__init__.py` and `(shop)/page.ts` keep theirs."""
    word = word.rstrip(".:!")
    for opening, closing in (("**", "**"), ("(", ")"), ('"', '"'), ("'", "'"), ("_", "_")):
        if len(word) > 2 * len(opening) and word.startswith(opening) and word.endswith(closing):
            word = word[len(opening) : -len(closing)].rstrip(":")
    if word.count("(") != word.count(")"):
        word = word.strip("()")
    return "" if word in ("**", "__") else word.replace("\\_", "_")


def _is_pathlike(word: str) -> bool:
    return "/" in word or "\\" in word or "." in word[:-1]


def _paths(span: str) -> list[str]:
    """The one or two paths that a span names, as written but for line numbers."""
    span = span.strip()
    if not span or "://" in span or len(span) > (_LONGEST_BRACE_PATTERN if "{" in span else LONGEST_PATH):
        # An enormous pattern is kept only to be refused by name.
        return [span] if "{" in span and " " not in span and braces.count(span) > braces.PATH_LIMIT else []
    if span[0] == span[-1] == '"' and span.count('"') == 2:
        return [_unquote(span)]
    # `a.py (new)` and `a.py:login()` name a.py, unless a file is really called that.
    names = [span, span[: remark.end()]] if (remark := _REMARK.search(span)) else [span]
    if " " in span:
        start, end = span.find("{"), span.find("}")
        if 0 <= start < end and " => " in f" {span[start + 1 : end]} ":
            sides = span[start + 1 : end].split("=>", 1)
            names = [(span[:start] + side.strip() + span[end + 1 :]).replace("//", "/") for side in sides]
        elif _ARROW.search(span):
            names = _ARROW.split(span, 1)
        elif status := _STATUS.match(span):
            names.append(span[status.end() :])
        elif ", " in span and "{" not in span:
            names += span.split(", ")
    return [_LINES.sub("", name) if ":" in name or "#" in name else name for name in map(_unquote, names) if name]


def _unquote(name: str) -> str:
    """git writes a name with unusual characters as a C string."""
    if len(name) > 2 and name[0] == name[-1] == '"':
        escapes = {b"n": b"\n", b"t": b"\t", b"r": b"\r"}
        raw = re.sub(
            rb"\\([0-3][0-7]{2}|.)",
            lambda match: bytes([int(match[1], 8)]) if len(match[1]) == 3 else escapes.get(match[1], match[1]),
            name[1:-1].encode("utf-8", "replace"),
        )
        return raw.decode("utf-8", "surrogateescape")
    return name
