"""Describes how a workflow writes its requirements."""

from __future__ import annotations

from typing import NamedTuple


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
