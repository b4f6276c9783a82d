"""The ways in which a path can be written, and the type that holds a path once it is found."""

from __future__ import annotations

import re
from enum import IntEnum
from typing import NamedTuple

from recursive_gate.documents import braces
from recursive_gate.documents.braces import LONGEST_PATH

LONGEST_BRACE_PATTERN = 1 << 16

# A path with no character that needs a closer look: "src/app/*.py".
PLAIN_PATH = rf"[\w./@*$-]{{1,{LONGEST_PATH}}}+"
_PLAIN_PATH = re.compile(PLAIN_PATH)
# What git prints before a path: "M ", "R100 ", "?? " or "modified: ".
GIT_STATUS = re.compile(
    r"(?:[MADRCTU?!]{1,2}+(?:\d{3})?+|(?:modified|deleted|new file|renamed):)[ \t]++(?=\S)"
)
# The arrow in "old.py -> new.py".
RENAME_ARROW = re.compile(r" (?:->|=>|\u2192) ")
# A place within a file, at the end of its path.
_LOCATION_SUFFIX = re.compile(
    r"(?::L?\d{1,9}+(?:[-:,\u2013]L?\d{1,9}+){0,9}+"  # ":12-30"
    r"|#L\d{1,9}+(?:-L?\d{1,9}+)?"  # "#L12-L30"
    r"|::[\w:]{1,200}+)$"  # "::test_login"
)
# The ".py" in "a.py (new)", "a.py:login()" or "a.py#retry".
_EXTENSION_BEFORE_REMARK = re.compile(r"\.\w{1,12}+(?= \(|:+[^\W\d]|#(?!L\d)[^\W\d])")
# "*a.py*"
_ITALIC_PATH = re.compile(r"\*\w[^*]*\.\w++\*")
# The marks that can enclose a word, in the order in which they are removed.
_ENCLOSING_MARKS = (("**", "**"), ("(", ")"), ('"', '"'), ("'", "'"), ("_", "_"))
# An escape in a C string: an octal byte, or one character.
_C_ESCAPE = re.compile(rb"\\([0-3][0-7]{2}|.)")
_CONTROL_CHARACTERS = {b"n": b"\n", b"t": b"\t", b"r": b"\r"}


class Certainty(IntEnum):
    """How definitely a text says that a file changed."""

    DENIED = 0  # "`a.py`: unchanged"
    MENTIONED = 1  # "See also `a.py`"
    LISTED = 2  # "`a.py` now retries." That is too loose to be checked against the diff.
    CLAIMED = 3  # "Added `a.py`"


class PathReference(NamedTuple):
    """One occurrence of a path, with what the text around it says."""

    path: str
    certainty: Certainty
    action: str = ""  # ADDED, MODIFIED or DELETED, if the text says which.
    is_quoted: bool = True  # It is in backticks or a link.


PathReferences = tuple[PathReference, ...]


def looks_like_path(word: str) -> bool:
    """Return whether a word has a slash, or a dot that does not end a sentence."""
    return "/" in word or "\\" in word or "." in word[:-1]


def looks_like_file(path: str) -> bool:
    """Return whether a path has an extension, and is not a call such as "report.render()"."""
    name = path.rpartition("/")[2]
    return "." in name[:-1] and "(" not in path[-2:]


def git_status_word(status: str) -> str:
    """Return the first word of what GIT_STATUS matched: "modified: " becomes "modified"."""
    return status.split()[0].rstrip(":")


def strip_punctuation(word: str) -> str:
    """Return a word without the punctuation and emphasis around it.

    `__init__.py` and `(shop)/page.ts` keep theirs.
    """
    if word.isalnum():
        return word
    word = word.rstrip(".:!")
    for opening, closing in _ENCLOSING_MARKS:
        if len(word) > 2 * len(opening) and word.startswith(opening) and word.endswith(closing):
            word = word[len(opening) : -len(closing)].rstrip(":")
    if _ITALIC_PATH.fullmatch(word):
        word = word[1:-1]
    if word.count("(") != word.count(")"):
        word = word.strip("()")
    if word in ("**", "__"):
        return ""
    return word.replace("\\_", "_")


def paths_in_link(label: str, target: str) -> list[str]:
    """Return the paths that a link names.

    If the label is a path, then that is what a reader sees, so it counts. The target counts
    instead if it is a fuller form of the label, as in `[b.py](a/b.py)`.
    """
    # urllib is slow to import, and few lists have links.
    from urllib.parse import unquote

    if not label.strip():
        return []
    target_paths = paths_in_span(unquote(target.strip("<>")))
    label_paths = []
    for path in paths_in_span(label.strip("`*")):
        if looks_like_file(path) and " " not in path:
            label_paths.append(path)
    if not label_paths:
        return target_paths

    name = label_paths[0]
    if "/" not in name and target_paths and target_paths[0].endswith(f"/{name}"):
        return target_paths
    return label_paths


def paths_in_span(span: str) -> list[str]:
    """Return the paths that a code span or word may stand for, without line numbers."""
    span = span.strip()
    if _PLAIN_PATH.fullmatch(span):
        return [span]

    max_length = LONGEST_BRACE_PATTERN if "{" in span else LONGEST_PATH
    if not span or "://" in span or len(span) > max_length:
        # An enormous pattern is kept, but only so that it can be refused with a message.
        if "{" in span and " " not in span and braces.count(span) > braces.PATH_LIMIT:
            return [span]
        return []
    if span[0] == span[-1] == '"' and span.count('"') == 2:
        return [unquote_c_string(span)]

    paths = []
    for candidate in _candidate_paths(span):
        path = unquote_c_string(candidate)
        if not path:
            continue
        if ":" in path or "#" in path:
            path = _LOCATION_SUFFIX.sub("", path)
        paths.append(path)
    return paths


def _candidate_paths(span: str) -> list[str]:
    """Return both sides of a rename, or else the span and the shorter paths that it may mean."""
    candidates = [span]
    # `a.py (new)` and `a.py:login()` mean a.py, unless a file really has the longer name.
    extension = _EXTENSION_BEFORE_REMARK.search(span)
    if extension:
        candidates.append(span[: extension.end()])
    if " " not in span:
        return candidates

    renamed = _split_rename(span)
    if renamed:
        return renamed
    status = GIT_STATUS.match(span)
    if status:
        candidates.append(span[status.end() :])
    elif ", " in span and "{" not in span:
        candidates.extend(span.split(", "))
    return candidates


def _split_rename(span: str) -> list[str]:
    """Return both paths of "src/{old => new}.py" or "old.py -> new.py", or else nothing."""
    start = span.find("{")
    end = span.find("}")
    in_braces = span[start + 1 : end]
    if 0 <= start < end and " => " in f" {in_braces} ":
        paths = []
        for side in in_braces.split("=>", 1):
            path = span[:start] + side.strip() + span[end + 1 :]
            paths.append(path.replace("//", "/"))  # One side may be empty.
        return paths
    if RENAME_ARROW.search(span):
        return RENAME_ARROW.split(span, 1)
    return []


def unquote_c_string(name: str) -> str:
    """Decode a name that git has quoted because of unusual characters. Return others unchanged."""
    is_quoted = len(name) > 2 and name[0] == name[-1] == '"'
    if not is_quoted:
        return name
    escaped = name[1:-1].encode("utf-8", "replace")
    return _C_ESCAPE.sub(_decode_escape, escaped).decode("utf-8", "surrogateescape")


def _decode_escape(escape: re.Match[bytes]) -> bytes:
    code = escape[1]
    if len(code) == 3:
        return bytes([int(code, 8)])
    return _CONTROL_CHARACTERS.get(code, code)
