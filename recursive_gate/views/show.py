"""`show`: a document as it now stands."""

from __future__ import annotations

import re
from typing import NamedTuple

from recursive_gate.errors import GateError
from recursive_gate.files import File, basename, join
from recursive_gate.model.story import State
from recursive_gate.runs.run import Member, Run
from recursive_gate.store.session import Session
from recursive_gate.views.members import state_of
from recursive_gate.views.workspace import Workspace
from recursive_gate.wording import command


class Part(NamedTuple):
    path: str
    state: State
    text: str


def show(session: Session, path: str) -> list[Part]:
    """The document, then each addendum about it."""
    repo = session.repo
    snapshot = None if repo.has_work_tree else session.commit(repo.head())
    run, member = Workspace(session, snapshot=snapshot).find(path)
    if member.document is None:
        if member.seal and member.seal.moved_to:
            moved = command("show", join(member.seal.moved_to, member.name))
            raise GateError(f"{path} was moved", f"run: {moved}")
        raise GateError(f"{path} was sealed, and is no longer here", f"put it back: {command('restore', path)}")
    if not member.document.readable:
        raise GateError(f"{path} cannot be read: {member.document.fault_cause}", "see `recursive-gate check`")
    return [
        Part(part.path, state_of(part), session.texts.text(File(part.version.mode, part.version.blob)))
        for part in (member, *addenda_about(run, member))
    ]


def addenda_about(run: Run, member: Member) -> list[Member]:
    """In the order of the phases that wrote them. One that corrects an earlier phase is about that one."""
    if member.name not in run.phases:
        return []
    about = [addendum for addendum in run.addenda if (addendum.about or addendum.phase) == member.phase]

    def order(addendum: Member) -> tuple[int, list[str]]:
        digits_padded = [part.zfill(9) for part in re.split(r"(\d+)", basename(addendum.name))]
        return run.sequence.index(addendum.phase) if addendum.phase else len(run.sequence), digits_padded

    return sorted(about, key=order)
