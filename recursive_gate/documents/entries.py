"""Picks the paths out of one statement of a file list, each with what the statement says of it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from recursive_gate.documents import braces, stances
from recursive_gate.documents.braces import LONGEST_PATH
from recursive_gate.documents.stances import REACH, Stance

_LONGEST_BRACE_PATTERN = 1 << 16

_QUOTED = (
    r"(?<!`)`++(?P<code>[^`]++)`++"
    r"|\[(?P<label>[^\[\]]{0,300}+)\]\((?P<link><[^<>]{1,4096}+>|(?:[^\s()\[]|\([^\s()]{0,80}+\)){1,4096}+)\)"
)
_WORD = r"(?P<word>(?:[^\s`,;{\u2014]++|\{[^{}`]{0,4096}+\}|\{)++)"
_TOKEN = re.compile(rf"{_QUOTED}|{_WORD}")
_LIKELY_PATH = re.compile(rf"{_QUOTED}|(?<![^\s`,;\u2014])(?=[^\s`,;./\\\u2014]*+[./\\]){_WORD}")
_STATUS = re.compile(r"(?:[MADRCTU?!]{1,2}+(?:\d{3})?+|(?:modified|deleted|new file|renamed):)[ \t]++(?=\S)")
_STAT = re.compile(r"[ \t]\|[ \t]++(?:\d++[ \t]*+[-+]*+|Bin\b.*+)$")
_NUMSTAT = re.compile(r"(?:\d++|-)\t(?:\d++|-)\t|(?:create|delete) mode \d++ ")
_ARROW = re.compile(r" (?:->|=>|\u2192) ")
_LINES = re.compile(r"(?::L?\d{1,9}+(?:[-:,\u2013]L?\d{1,9}+){0,9}+|#L\d{1,9}+(?:-L?\d{1,9}+)?|::[\w:]{1,200}+)$")
_DESCRIPTION = re.compile(r": | [-\u2013\u2014] | \(")
_PASTED_REMARK = re.compile(r" (?:[#(]|[-\u2013\u2014] | (?=[^\W\d])|(?:<-|\u2190) |\+\d)")
_TREE_BRANCH = re.compile(r"[\s|\u2502]*+(?:[\u251c\u2514]\u2500++|[|`+]--) ?")
# What agents put before a changed path: a tick, a pencil, a page and their like, or a tag such as [MODIFY].
_BADGE = re.compile(
    r"[\u2705\u270f\u2713\u2714\u2728\u2795\U0001f195\U0001f4c4\U0001f4dd\U0001f527\U0001f5d1]\ufe0f?+ *+"
    r"|[\[(](?P<verb>[MAD]|(?i:new|add(?:ed)?|created?|modif(?:y|ied)|updated?|edit(?:ed)?|deleted?|removed?))[\])] ++"
)
_DESCRIBED = re.compile(r"[*_]*+`[^`]++`[*_]*+(?::| [-\u2013\u2014]) ")
_IN_ITALICS = re.compile(r"\*\w[^*]*\.\w++\*")
_REMARK = re.compile(r"\.\w{1,12}+(?= \(|:+[^\W\d]|#(?!L\d)[^\W\d])")
# Words that may stand before or between the paths at the head of an item.
_JOINERS = frozenset(
    ("add", "added", "create", "created", "new", "update", "updated", "modify", "modified", "change", "changed",
     "edit", "edited", "delete", "deleted", "remove", "removed", "rename", "renamed", "move", "moved", "file", "files",
     "test", "tests", "and", "to", "from", "->", "=>", "\u2192", "&", "+")
)  # fmt: skip

_PLAIN = rf"[\w./@*$-]{{1,{LONGEST_PATH}}}+"
_PLAIN_PATH = re.compile(_PLAIN)
_PLAIN_PATHS = re.compile(rf"`{_PLAIN}`(?:(?:,|, and| and) `{_PLAIN}`)*+\.?")
# What may stand between paths that a sentence speaks of together.
_BETWEEN = re.compile(r"[\s,*_&+]*+(?:(?:and|or|nor|plus)\s++)?[*_]*+")
_REMARK_BETWEEN = re.compile(r" \([^()]{0,80}+\)(?:,| and|, and) ")
# A call or a command, whose sentence need not be read.
_NO_PATH = re.compile(r"[\w-]++[ (:=][^./\\]*+")
_RENAMES = re.compile(r"->|=>|\u2192|^\W*+(?:renamed?|moved?)\b", re.IGNORECASE)


class Named(NamedTuple):
    path: str
    stance: Stance
    action: str = ""
    is_quoted: bool = True  # In backticks or a link.


class _Group(NamedTuple):
    """Paths that stand together."""

    start: int
    end: int
    names: list[tuple[str, bool]]  # Each with whether it is quoted.
    is_head: bool


Found = tuple[Named, ...]


def in_item(text: str) -> Found:
    """A bullet, a table cell or a label's value."""
    return _remembered_item(text) if len(text) < LONGEST_PATH else _read_item(text)


def _read_item(text: str) -> Found:
    if _PLAIN_PATHS.fullmatch(text):
        return tuple(map(_claimed, text.split("`")[1::2]))
    return tuple(_in_item(text))


# Later phases repeat the summary's list, line for line or path for path.
_remembered_item = lru_cache(maxsize=8192)(_read_item)


@lru_cache(maxsize=8192)
def _claimed(path: str) -> Named:
    return Named(path, Stance.CLAIMED)


def in_paragraph(text: str) -> Found:
    """A line that holds nothing but paths lists them. A sentence may be about a path that it starts with."""
    if "`" not in text and not text.startswith("**") and _is_pathlike(text) and (pasted := in_pasted_line(text)):
        return pasted
    found = in_item(text)
    if not found or is_only_paths(text) or not text.startswith(("`", "[")):
        return found
    if _DESCRIBED.match(text):
        return tuple(named._replace(stance=min(named.stance, Stance.LISTED)) for named in found)
    return tuple(_in_item(text, may_head=False))


def in_pasted_line(line: str) -> Found:
    """A line of `git diff --name-status`, `--stat` or `git status --short`, or one bare path."""
    line = line.strip()
    if len(line) > _LONGEST_BRACE_PATTERN:
        return ()
    if line.startswith("diff --git a/"):
        return tuple(Named(path, Stance.CLAIMED) for path in line[13:].split(" b/", 1))
    if line.startswith("+++ b/"):
        return (Named(line[6:].partition("\t")[0], Stance.LISTED),)
    # A tree may show files that did not change, and what precedes a colon may be a compiler's complaint.
    if branch := _TREE_BRANCH.match(line):
        return tuple(named._replace(stance=Stance.LISTED) for named in _in_pasted_names(line[branch.end() :]))
    name, colon, remark = line.partition(": ")
    if colon and " " not in name and "/" in name and ":" not in name and is_file(name):
        return () if stances.denies(remark[:REACH]) else (Named(name, Stance.LISTED),)
    return _in_pasted_names(line)


def _in_pasted_names(line: str) -> Found:
    action = ""
    if marker := _STATUS.match(line) or _NUMSTAT.match(line):
        names = line[marker.end() :].split("\t")
        action = stances.action_of(marker[0].split()[0].rstrip(":"))
    elif marker := _STAT.search(line):
        names = [line[: marker.start()]]
    else:
        name, *remark = _PASTED_REMARK.split(line.removeprefix("- "), 1)
        name = name.strip(" `")
        is_a_name = " " not in _ARROW.sub("", name) and not name.endswith(('"', "'", ",", ";"))
        names = [name] if is_a_name and not any(map(stances.denies, remark)) else []
    return tuple(Named(path, Stance.CLAIMED, action) for name in names for path in _paths(_unquote(name.strip())))


def is_only_paths(text: str) -> bool:
    return all(
        not token["word"] or token["word"] in ("and", ".") or _is_pathlike(token["word"].rstrip("."))
        for token in _TOKEN.finditer(text)
    )


def is_file(path: str) -> bool:
    return "." in path.rpartition("/")[2][:-1] and "(" not in path[-2:]


def _in_item(text: str, may_head: bool = True) -> Iterator[Named]:
    badge = _BADGE.match(text)
    if badge:
        text = text[badge.end() :]
    verb = (badge and badge["verb"]) or text.partition(" ")[0].strip("*_:")
    if status := _STATUS.match(text):
        verb, text = status[0].split()[0].rstrip(":"), text[status.end() :]
    if "`" not in text:
        lead = _DESCRIPTION.split(text[:LONGEST_PATH], 1)[0].strip()
        if not stances.denies(text[len(lead) : len(lead) + REACH]):
            # It may be one name with spaces, or a name such as Makefile.
            names = [*(_paths(lead) if " " in lead else ()), *_first_word(text)]
            yield from (Named(name, Stance.LISTED, is_quoted=False) for name in names)
    is_rename = _RENAMES.search(text, 0, LONGEST_PATH)
    has_subject = False
    for group in _groups(text, may_head):
        after = text[group.end : group.end + REACH]
        if group.is_head:
            stance, action = stances.of_head("" if has_subject else verb, after)
        else:
            before = text[max(group.start - REACH, 0) : group.start]
            stance, action = stances.in_sentence(before, after, has_subject)
        for path, is_quoted in group.names:
            is_sure = _is_surely_a_path(path, is_quoted, group, has_subject)
            yield Named(path, stance if is_sure else min(stance, Stance.LISTED), "" if is_rename else action, is_quoted)
        has_subject = has_subject or any(is_file(path) for path, _ in group.names)


def _is_surely_a_path(path: str, is_quoted: bool, group: _Group, has_subject: bool) -> bool:
    """In a sentence, "and/or" and "e.g." look like paths too."""
    if group.is_head:
        return is_quoted or "/" in path or group.start == 0 or has_subject
    return is_file(path) and (is_quoted or "/" in path)


def _first_word(text: str) -> list[str]:
    for token in _TOKEN.finditer(text):
        word = _bare(token["word"] or "")
        if word.lower() not in _JOINERS:
            return [word] if word and not _is_pathlike(word) else []
    return []


def _groups(text: str, at_head: bool) -> list[_Group]:
    """The head of an item lasts until its first word that is neither a path nor a joiner."""
    groups: list[_Group] = []
    named = False
    is_move = text[:7].lower().startswith(("renamed", "moved"))
    position = 0
    while token := (_TOKEN if at_head else _LIKELY_PATH).search(text, position):
        position = token.end()
        raw = token["word"]
        was_head = at_head
        if raw is None:
            if not at_head and _NO_PATH.fullmatch(token["code"] or ""):
                continue
            paths = _paths(token["code"]) if token["code"] else _linked(token["label"], token["link"])
            named = named or any(map(_is_pathlike, paths))
        elif not at_head and not _is_pathlike(raw):
            continue
        else:
            word = _bare(raw)
            paths = _paths(word) if _is_pathlike(word) else []
            if paths:
                named = True
            elif word and word.lower() not in _JOINERS:
                at_head = False
            if named and (raw.endswith(":") or word.lower() == "from" or (word.lower() == "to" and not is_move)):
                at_head = False
        if not paths:
            continue
        names = [(path, raw is None) for path in paths]
        last = groups[-1] if groups else None
        if last and last.is_head >= was_head and _BETWEEN.fullmatch(text, last.end, token.start()):
            last.names.extend(names)
            groups[-1] = _Group(last.start, token.end(), last.names, last.is_head)
        elif last and last.is_head and _REMARK_BETWEEN.fullmatch(text, last.end, token.start()):
            groups.append(_Group(token.start(), token.end(), names, True))
        else:
            groups.append(_Group(token.start(), token.end(), names, was_head))
    return groups


def _linked(label: str, target: str) -> list[str]:
    """Where a link shows a path, that is the path. Its target counts only as a fuller form of it."""
    from urllib.parse import unquote

    if not label.strip():
        return []
    shown = [path for path in _paths(label.strip("`*")) if is_file(path) and " " not in path]
    targets = _paths(unquote(target.strip("<>")))
    if shown and not ("/" not in shown[0] and targets and targets[0].endswith(f"/{shown[0]}")):
        return shown
    return targets


def _bare(word: str) -> str:
    """A word without the punctuation and emphasis around it. `__init__.py` and `(shop)/page.ts` keep theirs."""
    if word.isalnum():
        return word
    word = word.rstrip(".:!")
    for opening, closing in (("**", "**"), ("(", ")"), ('"', '"'), ("'", "'"), ("_", "_")):
        if len(word) > 2 * len(opening) and word.startswith(opening) and word.endswith(closing):
            word = word[len(opening) : -len(closing)].rstrip(":")
    if _IN_ITALICS.fullmatch(word):
        word = word[1:-1]
    if word.count("(") != word.count(")"):
        word = word.strip("()")
    return "" if word in ("**", "__") else word.replace("\\_", "_")


def _is_pathlike(word: str) -> bool:
    return "/" in word or "\\" in word or "." in word[:-1]


def _paths(span: str) -> list[str]:
    """The one or two paths that a span names, as written but for line numbers."""
    span = span.strip()
    if _PLAIN_PATH.fullmatch(span):
        return [span]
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
