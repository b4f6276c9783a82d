"""What a heading or label says about the paths under it."""

from __future__ import annotations

import re
from functools import lru_cache

# PROSE names nothing. A MENTION can cover a file, but claims nothing. The last two outrank any list beneath them.
PROSE, MENTION, LIST, EXCLUDED, RETRACTED = range(5)

_DONE = "changed|touched|created|modified|deleted|added|removed|renamed|moved|updated|edited|affected"
_LISTS = re.compile(
    rf"\b(?:(?<!state )(?<!decisions )(?<!memory )changes (?:applied|made|implemented)|implemented changes"
    rf"|what was (?:implemented|changed)|files? (?:that )?(?:were )?(?:{_DONE})|(?:{_DONE}|new|key) (?:\w+ )?files?"
    rf"|implementation evidence|file (?:manifest|list|changes)|diff files)\b"
    rf"|^(?:files?|file s|(?:code )?changes|changed paths|paths changed|{_DONE})$"
)
_RETRACTS = re.compile(r"files? (?:not (?:changed|modified|touched)|unchanged)\b")
_LEFT_ALONE = rf"(?:excluded|untouched|unchanged|unmodified|out of scope|not (?:{_DONE}|implemented))"
_EXCLUDES = re.compile(
    r"(?:(?:files?|paths?|intentional(?:ly)?|deliberately|explicitly|left|reviewed|relevant|but|and|what|was|were) )*"
    rf"(?:(?:{_LEFT_ALONE}|unexplained)\b|(?:exclusions?|no changes?)(?: applied| required| needed)?$)"
    rf"|(?:\w+ ){{1,4}}{_LEFT_ALONE}$"
    r"|(?:inputs?|planned changes(?: by file)?|planned (?:new )?files?(?: \w+)?|files? to \w+)$"
)
_FILE_COLUMN = re.compile(r"(?:files?|file s|(?:file )?paths?|file ?names?)$")
_ANOTHER_SUBJECT = re.compile(r"\b(?:verif|valid|command|notes?\b|referenc|review|run\b|next\b|why\b)")


@lru_cache(maxsize=4096)
def meaning(title: str, extra: tuple[str, ...] = ()) -> int | None:
    """None for a title that leaves things as they were. `title` and `extra` are in lower case, words only."""
    if title in extra:
        return LIST
    if _RETRACTS.match(title):
        return RETRACTED
    if _EXCLUDES.match(title):
        return EXCLUDED
    return LIST if _LISTS.search(title) else None


def is_file_column(title: str, in_a_list: bool) -> bool:
    return title in ("file", "files", "file s") or (in_a_list and bool(_FILE_COLUMN.match(title)))


def may_head_a_group(title: str) -> bool:
    """Whether a label within a list, such as "Backend", can be taken to divide it rather than end it."""
    return not _ANOTHER_SUBJECT.search(title)
