"""`log`: one document's chain of custody."""

from __future__ import annotations

from typing import NamedTuple

from recursive_gate.commands.events import events_between, events_in
from recursive_gate.commands.timelines import state_of
from recursive_gate.errors import GateError
from recursive_gate.files import UNCOMMITTED, basename, join
from recursive_gate.repo.objects import Signature
from recursive_gate.repo.repository import DEEPEN
from recursive_gate.store.session import Session


class Link(NamedTuple):
    action: str
    path: str
    commit: str  # Empty for the working tree.
    signature: Signature | None


class Custody(NamedTuple):
    path: str
    state: str
    links: list[Link]  # Oldest first, with the addenda about the document.
    notes: list[str]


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
    commits = repo.commits([head], None) if head else []
    store.history.load_all(commits)
    committed = store.history.at(head)
    record = store.history.after([committed], snapshot.uncommitted.values())
    events = events_in(store, commits)
    for folder, event in events_between(store, [committed], record, UNCOMMITTED):
        events.setdefault(folder, []).append(event)

    run = store.run(record, place.folder)
    member = run.member_at(path) if run else None
    addenda = run.addenda_to(member.phase) if run and member and member.name in run.phases else []
    names = {place.name, *(addendum.name for addendum in addenda)}
    links = [
        Link(
            f"{event.action} to {basename(event.detail)}" if event.detail else event.action,
            join(place.folder, event.name),
            event.commit,
            repo.objects.signature(event.commit) if event.commit else None,
        )
        for event in events.get(place.folder, ())
        if event.name in names
    ]
    if not links and member is None:
        raise GateError(f"{path} has no history", "check the spelling; see `recursive-gate status`")
    notes = [f"this clone is shallow, so the chain may start late: {DEEPEN}"] if repo.shallow else []
    return Custody(path, state_of(member) if member else "removed", links, notes)
