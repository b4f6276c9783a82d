"""Describes a workflow's documents: what seals one, and how requirements are written in them."""

from __future__ import annotations

from enum import Enum
from typing import NamedTuple


class Trigger(Enum):
    """The event that seals a document. Each value is the word that the configuration uses."""

    NEVER = "never"
    # The document is committed.
    COMMIT = "commit"
    # Its run arrives in the layout's archive.
    ARCHIVE = "archive"
    # It gets one of the form's statuses.
    STATUS = "status"
    # Another document of its run is added. It seals as it stood before that commit.
    SIBLING = "with"
    # Every task in another document of its run is ticked.
    TICKED = "ticked"


class Comparison(NamedTuple):
    """What a later version of a document keeps of its sealed version."""

    keeps_text: bool = True
    keeps_amendments: bool = True
    adds_amendments: bool = False
    # Whether the parts that seal and the amendments are the same to the byte.
    is_identical: bool = False

    @property
    def keeps_seal(self) -> bool:
        return self.keeps_text and self.keeps_amendments


class Form(NamedTuple):
    """How the document of one phase is read and sealed, in a layout without lock headers."""

    # The workflow's own word for the document, such as "story".
    called: str
    trigger: Trigger = Trigger.NEVER
    # The statuses that seal it, in lower case with hyphens.
    statuses: tuple[str, ...] = ()
    # The statuses that end it without a seal, such as "rejected".
    dropped_when: tuple[str, ...] = ()
    # The file name of the phase that a SIBLING or TICKED trigger watches.
    sibling: str = ""
    # The headings or tags of the parts that seal. If empty, the whole document seals.
    sections: tuple[str, ...] = ()
    # The headings and header fields that never seal.
    may_change: tuple[str, ...] = ()
    # How the headings start of sections that may be added later, and must then stay.
    may_append: tuple[str, ...] = ()
    # What its status field or heading may be called, besides "Status". In lower case.
    status_names: tuple[str, ...] = ()
    # Patterns for run ids. A line that only points to such a run never seals.
    links_to: tuple[str, ...] = ()
    # The headings and front matter keys of its file lists.
    lists: tuple[str, ...] = ()
    # The statuses under which its file lists count. If empty, they always count.
    lists_when: tuple[str, ...] = ()
    # Whether it names the files that the work is going to change.
    plans_files: bool = False
    # The headings under which its tasks name those files, if it has no file list.
    plan_sections: tuple[str, ...] = ()
    # Whether its text is never parsed, because it only matters that it changed.
    is_unread: bool = False

    def seals_under(self, status: str) -> bool:
        """Return whether this status seals the document."""
        return _starts_with_any(status, self.statuses)

    def is_dropped_under(self, status: str) -> bool:
        """Return whether this status says that the document will never be agreed."""
        return _starts_with_any(status, self.dropped_when)

    def lists_under(self, status: str) -> bool:
        """Return whether the document's file lists count while it has this status."""
        return not self.lists_when or _starts_with_any(status, self.lists_when)

    def is_done_under(self, status: str) -> bool:
        """Return whether this is the last status in `lists_when`, which ends the work."""
        return _starts_with_any(status, self.lists_when[-1:])

    @property
    def seals_whole(self) -> bool:
        """Whether the whole document seals, and not only some sections or nothing."""
        return self.trigger is not Trigger.NEVER and not self.sections

    @property
    def moment(self) -> str:
        """When it seals, as a clause to follow "after" or "once". Example: "it was archived"."""
        # `*-SUMMARY.md` is shown as `SUMMARY.md`.
        sibling = self.sibling.removeprefix("*").lstrip("-_.")
        if self.trigger is Trigger.STATUS:
            return f"it was {self.statuses[0]}"
        if self.trigger is Trigger.SIBLING:
            return f"its {sibling} was written"
        if self.trigger is Trigger.TICKED:
            return f"every task in {sibling} was ticked"
        if self.trigger is Trigger.ARCHIVE:
            return "it was archived"
        return "it was committed"


class RequirementForm(NamedTuple):
    """How a workflow defines its requirements, and says what became of them.

    A requirement has an id of its own (`ids`), a number in a list (`numbered_under`) or a name.
    """

    # The forms of an id, in which `#` is a number and `*` a word in capitals: "R#" or "*-#".
    ids: tuple[str, ...] = ()
    # The headings under which each item is a requirement.
    numbered_under: tuple[str, ...] = ()
    # The word before a requirement's number or name, as in "(AC: 1, 3)" or "Requirement: Export".
    label: str = ""
    # What an id has before such a number, as in "AC2".
    prefix: str = ""
    # The headings under which a requirement is being removed.
    dropped_under: tuple[str, ...] = ()
    # The files above the run's folder that define the requirements of all runs.
    defined_in: tuple[str, ...] = ()
    # The front matter keys that list the shared requirements which a run takes on, and completes.
    planned_key: str = ""
    completed_key: str = ""
    # A pattern for the name of a document beside the run that verifies its requirements.
    verified_in: str = ""
    # The file of the phase whose boxes are tasks.
    tasks: str = ""
    # Whether it is normal that nothing cites a requirement.
    is_seldom_cited: bool = False

    @property
    def is_named(self) -> bool:
        """Whether a requirement goes by the name in its heading."""
        return not self.ids and not self.numbered_under


# Those of recursive-mode and its relatives, and of any layout that declares none.
DEFAULT_REQUIREMENTS = RequirementForm(ids=("R#", "SRC-#", "REQ-#"))


def _starts_with_any(status: str, candidates: tuple[str, ...]) -> bool:
    # More words may follow a status, as in "superseded-by-0007".
    for candidate in candidates:
        if status == candidate or status.startswith(f"{candidate}-"):
            return True
    return False
