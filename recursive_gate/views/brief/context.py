"""The facts about a range that every part of the brief can read."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from recursive_gate.changes.sides import StoredSide
from recursive_gate.model.change import Change, Texts
from recursive_gate.model.review import ReviewedFile
from recursive_gate.runs.run import Member, Run


class AddedAddendum(NamedTuple):
    """An addendum that the range adds, as it is at the end of the range."""

    run: Run
    member: Member
    reason: str  # Empty if it gives none.
    correction: tuple[str, ...]  # The lines of the diff that it proposes.


class BriefContext(NamedTuple):
    """The input of every source of attention items."""

    changes: Sequence[Change]  # Oldest first.
    head: StoredSide
    texts: Texts
    files: Sequence[ReviewedFile]  # Grouped by run.
    addenda: Sequence[AddedAddendum]
    loosened: Mapping[str, str]  # For each policy file that became less strict, in what way.
