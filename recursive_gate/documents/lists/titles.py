"""Decides what a heading, label or column title means for the paths under it.

Titles are passed in lower case and without punctuation.
"""

from __future__ import annotations

import re
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from recursive_gate.documents.document import ADDED, DELETED
from recursive_gate.documents.lists import sentences, tokens
from recursive_gate.documents.words import any_of
from recursive_gate.documents.words import file_lists as vocabulary


class ListMode(IntEnum):
    """How the paths under a title count. From PLANNED on, a mode also holds for nested lists."""

    PROSE = 0  # They do not count.
    MENTION = 1  # They can cover a file, but claim nothing.
    LIST = 2  # They changed.
    PLANNED = 3  # They are going to change.
    EXCLUDED = 4  # They did not change.
    RETRACTED = 5  # They did not change, whatever an earlier document says.


class ListContext(NamedTuple):
    """What the titles above a path say about it."""

    mode: ListMode
    action: str = ""  # ADDED, MODIFIED or DELETED, under a title such as "Files Created".


IN_PROSE = ListContext(ListMode.PROSE)
IN_MENTIONS = ListContext(ListMode.MENTION)
IN_LIST = ListContext(ListMode.LIST)
IN_PLAN = ListContext(ListMode.PLANNED)
IN_EXCLUSIONS = ListContext(ListMode.EXCLUDED)
IN_RETRACTIONS = ListContext(ListMode.RETRACTED)
# The modes in which paths are not collected.
IGNORED_MODES = (ListMode.PROSE, ListMode.EXCLUDED)

# "key files changed in this run", or just "files"
_LIST_TITLE = re.compile(
    rf"\b{any_of(vocabulary.LIST_PHRASES)}\b|^{any_of(vocabulary.LIST_TITLES)}$"
)
# "summary of changes"
_LOOSE_LIST_TITLE = re.compile(rf"{any_of(vocabulary.LOOSE_LIST_TITLES)}$")
# "files not changed"
_RETRACTION_TITLE = re.compile(rf"files? {any_of(vocabulary.RETRACTIONS)}\b")
# "planned changes by file"
_PLAN_TITLE = re.compile(rf"{any_of(vocabulary.PLAN_TITLES)}$")
_EXCLUDED = any_of(vocabulary.EXCLUDED)
_EXCLUSION_TITLE = re.compile(
    # "files intentionally left untouched", "no changes needed" or "deferred work"
    rf"(?:{any_of(vocabulary.BEFORE_EXCLUDED)} )*"
    rf"(?:(?:{_EXCLUDED}|unexplained)\b"
    r"|(?:exclusions?|no changes?)(?: applied| required| needed)?$"
    rf"|{any_of(vocabulary.POSTPONED)}{any_of(vocabulary.POSTPONED_THINGS)}?$)"
    # "key files not changed"
    rf"|(?:\w+ ){{1,4}}{_EXCLUDED}$"
    rf"|{any_of(vocabulary.EXCLUSION_TITLES)}$"
)
# "next steps"
_FOLLOW_UP_TITLE = re.compile(rf"{any_of(vocabulary.FOLLOW_UP_TITLES)}$")
# For each action, a pattern that finds its verbs, such as "created".
_ACTION_PATTERNS = {
    action: re.compile(rf"\b{any_of(verbs)}\b")
    for action, verbs in vocabulary.ACTIONS_IN_TITLES.items()
}
# "verification"
_OTHER_SUBJECT = re.compile(rf"\b{any_of(vocabulary.OTHER_SUBJECTS)}")


@lru_cache(maxsize=4096)
def context_under(
    title: str, outer: ListContext, extra_titles: tuple[str, ...] = ()
) -> ListContext | None:
    """Return the context that a title starts, or None if the `outer` context goes on.

    `extra_titles` are the configured titles, which always start a list.
    """
    if title in extra_titles:
        return _list_context(title, outer)
    if _RETRACTION_TITLE.match(title):
        return IN_RETRACTIONS
    if _PLAN_TITLE.match(title):
        return IN_PLAN
    if _EXCLUSION_TITLE.match(title):
        return IN_EXCLUSIONS
    if outer.mode is ListMode.LIST and _FOLLOW_UP_TITLE.match(title):
        return IN_EXCLUSIONS
    if _LIST_TITLE.search(title):
        return _list_context(title, outer)
    if outer.mode is ListMode.LIST and title == "new":
        return ListContext(ListMode.LIST, ADDED)
    if outer.mode is ListMode.PROSE and _LOOSE_LIST_TITLE.match(title):
        return IN_MENTIONS
    return None


def _list_context(title: str, outer: ListContext) -> ListContext:
    if outer.mode >= ListMode.PLANNED:
        return outer  # Example: "Files changed" inside "Out of scope".
    return ListContext(ListMode.LIST, _action_in_title(title))


def _action_in_title(title: str) -> str:
    """Return the action that a title names, if it names exactly one."""
    if "file" not in title and " " in title:
        return ""  # The title is about what is in the files.
    actions = [action for action, verbs in _ACTION_PATTERNS.items() if verbs.search(title)]
    if len(actions) != 1:
        return ""
    return actions[0]


def is_other_subject(title: str) -> bool:
    """Return whether a label ends a list, as "Verification" does. "Backend" only divides it."""
    return bool(_OTHER_SUBJECT.search(title))


def overrules_action(text: str, action: str) -> bool:
    """Return whether an item's own text casts doubt on the action that its title gives it.

    Under "Removed", an item with a description may be about a part of its file. Under "Modified",
    an item may say that the file is gone.
    """
    if action == DELETED:
        return not tokens.is_only_paths(text) and not text.endswith(")")
    return sentences.suggests_removal(text)
