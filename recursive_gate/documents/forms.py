"""How a document with no lock header is read: what seals it, which parts, and where its file list is."""

from __future__ import annotations

from enum import Enum
from typing import NamedTuple


class Trigger(Enum):
    NEVER = "never"
    COMMIT = "commit"
    ARCHIVE = "archive"  # Its run arrives in the layout's archive.
    STATUS = "status"
    SIBLING = "with"  # Another document of its run arrives. It seals as it stood before that commit.
    TICKED = "ticked"  # Every task in another document of its run is ticked.


class Form(NamedTuple):
    called: str  # The workflow's own word for the document.
    trigger: Trigger = Trigger.NEVER
    statuses: tuple[str, ...] = ()  # Those that seal it, in lower case with hyphens.
    sibling: str = ""  # The file of the phase that its trigger looks at.
    sections: tuple[str, ...] = ()  # The headings or tags of what seals. With none, all of it does.
    may_change: tuple[str, ...] = ()  # Headings and header fields that never seal.
    links_to: tuple[str, ...] = ()  # Lines that only point to a run with such an id never seal.
    lists: tuple[str, ...] = ()  # The headings and front matter keys of its file lists.
    lists_when: tuple[str, ...] = ()  # The statuses under which those count. With none, they always do.
    plans_files: bool = False  # It names the files that the work is going to change.
    is_unread: bool = False  # Only that it changes matters, never what it says.

    def seals_under(self, status: str) -> bool:
        return _is_among(status, self.statuses)

    def lists_under(self, status: str) -> bool:
        return not self.lists_when or _is_among(status, self.lists_when)

    def is_done_under(self, status: str) -> bool:
        """The last status under which its lists count is the end of the work."""
        return _is_among(status, self.lists_when[-1:])

    @property
    def seals_whole(self) -> bool:
        return self.trigger is not Trigger.NEVER and not self.sections

    @property
    def moment(self) -> str:
        """When it seals, to follow "after" or "once"."""
        sibling = self.sibling.removeprefix("*").lstrip("-_.")
        if self.trigger is Trigger.STATUS:
            return f"it was {self.statuses[0]}"
        if self.trigger is Trigger.SIBLING:
            return f"its {sibling} was written"
        if self.trigger is Trigger.TICKED:
            return f"every task in {sibling} was ticked"
        return "it was archived" if self.trigger is Trigger.ARCHIVE else "it was committed"


def _is_among(status: str, statuses: tuple[str, ...]) -> bool:
    """More may follow a status, as in "superseded by 0007"."""
    return any(f"{status}-".startswith(f"{one}-") for one in statuses)


def keeps_amendments(sealed: tuple[str, ...], present: tuple[str, ...]) -> bool:
    """Whether every sealed block is still there, in order. Others may stand around them."""
    text = "".join(present)
    position = 0
    for block in sealed:
        position = text.find(block, position)
        if position < 0:
            return False
        position += len(block)
    return True
