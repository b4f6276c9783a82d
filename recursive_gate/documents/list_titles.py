"""What a heading, label or column says about the paths under it."""

from __future__ import annotations

import re
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from recursive_gate.documents.document import ADDED, DELETED, MODIFIED


class Mode(IntEnum):
    """From PLANNED on, a mode outranks any list beneath it."""

    PROSE = 0  # Names nothing.
    MENTION = 1  # Can cover a file, but claims nothing.
    LIST = 2
    PLANNED = 3
    EXCLUDED = 4
    RETRACTED = 5


class Meaning(NamedTuple):
    mode: Mode
    action: str = ""


_DONE = "changed|touched|created|modified|deleted|added|removed|renamed|moved|updated|edited|affected"
_LISTS = re.compile(
    rf"\b(?:(?<!state )(?<!decisions )(?<!memory )changes (?:applied|made|implemented)|implemented changes"
    rf"|what was (?:implemented|changed)|files? (?:that )?(?:were )?(?:{_DONE})|(?:{_DONE}|new|key) (?:\w+ )?files?"
    rf"|implementation evidence|file (?:manifest|list|changes)|diff files|diff ?stat)\b"
    rf"|^(?:files?|file s|(?:code )?changes|changed paths|paths changed|{_DONE})$"
)
# These may head an account of behaviour, so what is under them covers files but is not held against the diff.
_MAY_LIST = re.compile(
    r"(?:(?:summary|list|overview) of (?:the )?(?:changes|files)|changes? (?:summary|by file|in this \w++|r?\d++)"
    r"|what (?:(?:i|we|has) )?changed|(?:key|main|source|source code) changes|modifications"
    r"|files (?:\d++|in this \w++)|(?:touched|modified|affected) paths)$"
)
# Every title that starts a list holds one of these.
LIST_WORDS = ("file", "change", "implement", "touched", "created", "modified", "deleted", "added", "moved", "renamed",
              "updated", "edited", "affected", "modifications", "diff")  # fmt: skip
_RETRACTS = re.compile(r"files? (?:not (?:changed|modified|touched)|unchanged)\b")
_PLANS = re.compile(
    r"(?:(?:planned|proposed) (?:file )?changes(?: by file)?|(?:planned|proposed) (?:new )?files?(?: \w+)?"
    r"|files? to (?:be )?(?:change|create|modif|add|delete|remove|update|edit|touch)\w*(?: (?:or |and )?\w+)?)$"
)
_LEFT_ALONE = rf"(?:excluded|untouched|unchanged|unmodified|out of scope|not (?:yet )?(?:{_DONE}|implemented|done))"
_PUT_OFF = r"(?:deferred|postponed|reverted|rolled back|abandoned|left for later|still to do|to do later)"
_EXCLUDES = re.compile(
    r"(?:(?:files?|paths?|intentional(?:ly)?|deliberately|explicitly|left|reviewed|relevant|but|and|what|was|were"
    r"|work|items?|changes?) )*"
    rf"(?:(?:{_LEFT_ALONE}|unexplained)\b|(?:exclusions?|no changes?)(?: applied| required| needed)?$"
    rf"|{_PUT_OFF}(?: (?:to|until|for|or|and) .*| work| items?| changes?| files?| follow ups?)?$)"
    rf"|(?:\w+ ){{1,4}}{_LEFT_ALONE}$"
    rf"|(?:(?:these|the|following|files?|what|that|i|we|were|read|reviewed) )++(?:did not|didn t|but not|were not) "
    rf"(?:change|touch|modify|edit|{_DONE})$"
    rf"|no (?:files? (?:were )?(?:{_DONE})|changes (?:were )?(?:needed|made|required) (?:in|to|for))$"
    rf"|files? (?:{_DONE}) (?:in|by) (?:an? |the )?(?:earlier|previous|other|prior) runs?$"
    r"|(?:inputs?|files? to \w+|future (?:work|changes?|runs?)|(?:planned |left )?for (?:a |the )?(?:later|next).*)$"
)
# An addendum may be about these, but within a list they are what comes after it.
_COMES_LATER = re.compile(
    r"(?:follow ?ups?(?: work| items)?|next steps?|todo|to do|remaining(?: work)?|later|pending|skipped|for reference)$"
)
_ACTIONS = {
    ADDED: re.compile(r"\b(?:created|added|new)\b"),
    MODIFIED: re.compile(r"\b(?:modified|updated|edited)\b"),
    DELETED: re.compile(r"\b(?:deleted|removed)\b"),
    "": re.compile(r"\b(?:changed|touched|renamed|moved|affected)\b"),
}
_FILE_COLUMN = re.compile(r"(?:files?|file s|(?:file )?paths?|file ?names?)$")
_ANOTHER_SUBJECT = re.compile(r"\b(?:verif|valid|command|notes?\b|referenc|review|run\b|next\b|why\b)")


@lru_cache(maxsize=4096)
def meaning(title: str, outer: Meaning, extra: tuple[str, ...] = ()) -> Meaning | None:
    """None for a title that leaves things as they were. `title` and `extra` are in lower case, words only."""
    if title not in extra:
        if _RETRACTS.match(title):
            return Meaning(Mode.RETRACTED)
        if _PLANS.match(title):
            return Meaning(Mode.PLANNED)
        if _EXCLUDES.match(title) or (outer.mode is Mode.LIST and _COMES_LATER.match(title)):
            return Meaning(Mode.EXCLUDED)
        if not _LISTS.search(title):
            return _lesser_meaning(title, outer)
    return outer if outer.mode >= Mode.PLANNED else Meaning(Mode.LIST, action_in(title))


def _lesser_meaning(title: str, outer: Meaning) -> Meaning | None:
    if outer.mode is Mode.LIST and title == "new":
        return Meaning(Mode.LIST, ADDED)
    if outer.mode is Mode.PROSE and _MAY_LIST.match(title):
        return Meaning(Mode.MENTION)
    return None


def action_in(title: str) -> str:
    """The one kind of change that a title speaks of, if it is about files and not about what is in them."""
    said = [action for action, pattern in _ACTIONS.items() if pattern.search(title)]
    is_about_files = "file" in title or " " not in title
    return said[0] if len(said) == 1 and is_about_files else ""


def is_file_column(title: str, in_a_list: bool) -> bool:
    return title in ("file", "files", "file s") or (in_a_list and bool(_FILE_COLUMN.match(title)))


def may_head_a_group(title: str) -> bool:
    """Whether a label within a list, such as "Backend", can be taken to divide it rather than end it."""
    return not _ANOTHER_SUBJECT.search(title)
