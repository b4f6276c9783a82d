"""The data behind `show`: the present text of a document and of its addenda."""

from __future__ import annotations

import re
from typing import NamedTuple

from recursive_gate.errors import GateError
from recursive_gate.files import basename, join
from recursive_gate.model.story import State
from recursive_gate.runs.member import Member
from recursive_gate.runs.run import Run
from recursive_gate.store.session import Session
from recursive_gate.views.members import member_state, read_text
from recursive_gate.views.workspace import Workspace
from recursive_gate.wording import command

# A number in a file name, such as the "12" in "plan.addendum-12.md". The group makes `split`
# keep it.
_NUMBER = re.compile(r"(\d+)")


class ShownDocument(NamedTuple):
    """A document or an addendum, with its text. The fields are the keys of the JSON output."""

    path: str
    state: State
    text: str


def document_with_addenda(session: Session, path: str) -> list[ShownDocument]:
    """Return the document at `path`, followed by each addendum about it."""
    snapshot = None
    if not session.repo.has_work_tree:
        snapshot = session.commit_snapshot(session.repo.head())
    run, member = Workspace(session, snapshot=snapshot).find(path)
    _require_readable(member)

    shown = []
    for document in (member, *_addenda_about(run, member)):
        text = read_text(session, document)
        shown.append(ShownDocument(document.path, member_state(document), text))
    return shown


def _require_readable(member: Member) -> None:
    path = member.path
    if member.document is None:
        if member.seal and member.seal.moved_to:
            new_path = join(member.seal.moved_to, member.name)
            raise GateError(f"{path} was moved", f"run: {command('show', new_path)}")
        raise GateError(
            f"{path} was sealed, and is no longer here", f"put it back: {command('restore', path)}"
        )
    if not member.document.readable:
        raise GateError(
            f"{path} cannot be read: {member.document.fault_cause}", "see `recursive-gate check`"
        )


def _addenda_about(run: Run, member: Member) -> list[Member]:
    """Return the addenda about a phase document, in the order of the phases that wrote them.

    An addendum that corrects an earlier phase is about that phase, and not the one that wrote it.
    """
    if member.name not in run.phases:
        return []

    addenda = []
    for addendum in run.addenda:
        subject = addendum.corrected_phase or addendum.phase
        if subject == member.phase:
            addenda.append(addendum)

    def sort_key(addendum: Member) -> tuple[int, list[str]]:
        phase_index = len(run.layout_phases)
        if addendum.phase:
            phase_index = run.layout_phases.index(addendum.phase)
        return phase_index, _natural_sort_key(basename(addendum.name))

    return sorted(addenda, key=sort_key)


def _natural_sort_key(name: str) -> list[str]:
    """Return a key under which "addendum-2" sorts before "addendum-10"."""
    return [part.zfill(9) for part in _NUMBER.split(name)]
