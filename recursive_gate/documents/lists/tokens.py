"""Splits the text of an item into code spans, links and words, and groups the paths among them.

The *head* of an item is its start, up to the first word that is neither a path nor one of
HEAD_WORDS. In "Updated `a.py` and `b.py` to call `c.py`", the first two paths are one group in
the head, and the third is another group.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from recursive_gate.documents.lists.paths import (
    looks_like_path,
    paths_in_link,
    paths_in_span,
    strip_punctuation,
)
from recursive_gate.documents.words import any_of
from recursive_gate.documents.words import file_lists as vocabulary

# `code`
_CODE_SPAN = r"(?<!`)`++(?P<code>[^`]++)`++"
# [label](target) or [label](<target with spaces>)
_LINK = (
    r"\[(?P<label>[^\[\]]{0,300}+)\]"
    r"\((?P<target><[^<>]{1,4096}+>|(?:[^\s()\[]|\([^\s()]{0,80}+\)){1,4096}+)\)"
)
# A word ends at a space or comma, unless that is inside braces: "src/{a, b}.py".
_WORD = r"(?P<word>(?:[^\s`,;{\u2014]++|\{[^{}`]{0,4096}+\}|\{)++)"
_TOKEN = re.compile(rf"{_CODE_SPAN}|{_LINK}|{_WORD}")
# After the head only paths matter, so for speed this skips the words without a dot or slash.
_STARTS_WORD_WITH_DOT_OR_SLASH = r"(?<![^\s`,;\u2014])(?=[^\s`,;./\\\u2014]*+[./\\])"
_PATH_TOKEN = re.compile(rf"{_CODE_SPAN}|{_LINK}|{_STARTS_WORD_WITH_DOT_OR_SLASH}{_WORD}")
# A call or a command, such as "retry(3)" or "npm test". Its sentence need not be read.
_CALL_OR_COMMAND = re.compile(r"[\w-]++[ (:=][^./\\]*+")

# What may come between the paths of one group: ", " or " and ".
_CONJUNCTION = re.compile(rf"[\s,*_&+]*+(?:{any_of(vocabulary.CONJUNCTIONS)}\s++)?[*_]*+")
# A remark that does not end the head: the " (bridge), " in "`a.py` (bridge), `b.py`".
_REMARK_AND_CONJUNCTION = re.compile(r" \([^()]{0,80}+\)(?:,| and|, and) ")


class PathGroup:
    """Adjacent paths, to which the words around them apply together."""

    def __init__(self, start: int, is_head: bool) -> None:
        self.start = start
        self.end = start
        self.is_head = is_head
        self.paths: list[tuple[str, bool]] = []  # Each with whether it is in backticks or a link.


def is_only_paths(text: str) -> bool:
    """Return whether a text has no words besides paths and "and"."""
    for token in _TOKEN.finditer(text):
        word = token["word"]
        if word and word not in ("and", ".") and not looks_like_path(word.rstrip(".")):
            return False
    return True


def first_plain_word(text: str) -> str:
    """Return the first word that is not one of HEAD_WORDS, or "" if a path comes first."""
    for token in _TOKEN.finditer(text):
        word = strip_punctuation(token["word"] or "")
        if word.lower() in vocabulary.HEAD_WORDS:
            continue
        if looks_like_path(word):
            return ""
        return word
    return ""


def group_paths(text: str, has_head: bool) -> list[PathGroup]:
    """Return the groups of paths in a text. Without `has_head`, it is all read as a sentence."""
    groups: list[PathGroup] = []
    position = 0
    if has_head:
        for token, paths in _head_tokens(text):
            position = token.end()
            if paths:
                _add_to_groups(groups, token, paths, is_head=True)

    for token in _PATH_TOKEN.finditer(text, position):
        paths = _paths_after_head(token)
        if paths:
            _add_to_groups(groups, token, paths, is_head=False)
    return groups


def _head_tokens(text: str) -> Iterator[tuple[re.Match[str], list[str]]]:
    """Yield each token with its paths, up to and including the one that ends the head."""
    # "to" continues the head in "Moved `a.py` to `b.py`", but not in "Added `a.py` to `b.json`".
    is_move = text[:7].lower().startswith(("renamed", "moved"))
    has_path = False
    for token in _TOKEN.finditer(text):
        if token["word"] is None:
            paths = _paths_in_quoted(token)
            has_path = has_path or any(map(looks_like_path, paths))
            yield token, paths
            continue

        word = strip_punctuation(token["word"])
        paths = paths_in_span(word) if looks_like_path(word) else []
        yield token, paths

        word = word.lower()
        if paths:
            has_path = True
        elif word and word not in vocabulary.HEAD_WORDS:
            return
        starts_description = word == "from" or (word == "to" and not is_move)
        if has_path and (starts_description or token["word"].endswith(":")):
            return


def _paths_after_head(token: re.Match[str]) -> list[str]:
    word = token["word"]
    if word is None:
        if _CALL_OR_COMMAND.fullmatch(token["code"] or ""):
            return []
        return _paths_in_quoted(token)
    if not looks_like_path(word):
        return []
    word = strip_punctuation(word)
    if not looks_like_path(word):
        return []
    return paths_in_span(word)


def _paths_in_quoted(token: re.Match[str]) -> list[str]:
    if token["code"]:
        return paths_in_span(token["code"])
    return paths_in_link(token["label"], token["target"])


def _add_to_groups(
    groups: list[PathGroup], token: re.Match[str], paths: list[str], is_head: bool
) -> None:
    """Add a token's paths to the last group if only a conjunction is between, or to a new one."""
    text = token.string
    start = token.start()
    if not groups:
        groups.append(PathGroup(start, is_head))
    elif not _CONJUNCTION.fullmatch(text, groups[-1].end, start):
        last = groups[-1]
        if last.is_head and _REMARK_AND_CONJUNCTION.fullmatch(text, last.end, start):
            is_head = True
        groups.append(PathGroup(start, is_head))

    group = groups[-1]
    group.end = token.end()
    is_quoted = token["word"] is None
    for path in paths:
        group.paths.append((path, is_quoted))
