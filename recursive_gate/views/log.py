"""`log`: one document's chain of custody."""

from __future__ import annotations

from typing import NamedTuple

from recursive_gate.changes.sides import StoredSide
from recursive_gate.errors import GateError
from recursive_gate.files import join
from recursive_gate.model.approval import DocumentApproval
from recursive_gate.model.story import Event, SignOff, State
from recursive_gate.repo.objects import Author
from recursive_gate.repo.repository import DEEPEN
from recursive_gate.store.session import Session
from recursive_gate.views.events import Chronicle
from recursive_gate.views.members import sign_off_in, state_of
from recursive_gate.views.status import approvals_in
from recursive_gate.views.workspace import Workspace


class Link(NamedTuple):
    event: Event
    path: str
    signature: Author | None  # None for the working tree.


class Custody(NamedTuple):
    path: str
    state: State
    links: list[Link]  # Oldest first, with the addenda about the document.
    notes: list[str]
    sign_off: SignOff | None
    approvals: list[DocumentApproval]  # Of the document and its addenda.


def custody(session: Session, path: str) -> Custody:
    repo = session.repo
    head = repo.head()
    snapshot = session.working_tree() if repo.has_work_tree else session.commit(head)
    store = session.store(session.config(snapshot).settings)
    place = store.locator.locate(path)
    if place is None:
        raise GateError(
            f"{path or '.'} is not a workflow document", "name one in a run folder; see `recursive-gate status`"
        )
    commits = []
    if head:
        scope = store.scopes.around([head], paths=[path, *snapshot.uncommitted])
        store = store.within(store.scopes.with_past(scope, head))
        commits = store.history.eventful(head)
    committed = store.history.at(head)
    record = store.history.after([committed], snapshot.uncommitted.values())
    side = StoredSide(store, snapshot, record)
    if archived := side.archived_as(place.folder):
        return custody(session, join(archived, place.name))

    run = side.run(place.folder)
    member = run.member_at(path) if run else None
    addenda = run.addenda_to(member.phase) if run and member and member.name in run.phases else []
    names = {place.name, *(addendum.name for addendum in addenda)}
    links = [
        Link(event, join(place.folder, event.name), repo.objects.author(event.commit) if event.commit else None)
        for event in Chronicle(store, commits, side).of(place.folder)
        if event.name in names
    ]
    if not links and member is None:
        raise GateError(f"{path} has no history", "check the spelling; see `recursive-gate status`")
    notes = [f"this clone is shallow, so the chain may start late: {DEEPEN}"] if repo.shallow else []
    sign_off = sign_off_in(member) if run and member is run.member_for("qa") else None
    approvals = []
    if run and member and session.config(snapshot).approvers:
        paths = {path, *(addendum.path for addendum in addenda)}
        signed = approvals_in(Workspace(session, snapshot=snapshot), [run])
        approvals = [approval for approval in signed.get(run.folder, ()) if approval.path in paths]
    return Custody(path, state_of(member) if member else State.REMOVED, links, notes, sign_off, approvals)
