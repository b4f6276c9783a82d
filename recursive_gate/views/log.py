"""The data behind `log`: the history of one document and of its addenda."""

from __future__ import annotations

from typing import NamedTuple

from recursive_gate.changes.sides import StoredSide
from recursive_gate.errors import GateError
from recursive_gate.files import join
from recursive_gate.model.approval import DocumentApproval
from recursive_gate.model.story import Event, SignOff, State
from recursive_gate.repo.objects import Author
from recursive_gate.repo.repository import UNSHALLOW_REMEDY
from recursive_gate.repo.snapshot import Snapshot
from recursive_gate.runs.member import Member
from recursive_gate.runs.run import Run
from recursive_gate.store.session import Session
from recursive_gate.views.events import EventLog
from recursive_gate.views.members import member_state, read_sign_off
from recursive_gate.views.workspace import Workspace
from recursive_gate.wording import command


class LogEntry(NamedTuple):
    """One event in the log, with the commit's author."""

    event: Event
    path: str  # Of the document itself, or of one of its addenda.
    author: Author | None  # None for an uncommitted change.


class DocumentLog(NamedTuple):
    """Everything that `log` shows about a document."""

    path: str
    state: State
    entries: list[LogEntry]  # Oldest first. It includes the events of the document's addenda.
    notes: list[str]
    sign_off: SignOff | None  # Only a QA document has one.
    approvals: list[DocumentApproval]  # Of the document and of its addenda.


def document_log(session: Session, path: str) -> DocumentLog:
    """Return the log of the document at `path`. If its run was archived, follow it there."""
    repo = session.repo
    head = repo.head()
    snapshot = session.working_tree() if repo.has_work_tree else session.commit_snapshot(head)
    store = session.store(session.config(snapshot).settings)
    location = store.locator.locate(path)
    if location is None:
        raise _not_a_document_error(session, snapshot, path)

    commits = []
    if head:
        # Read the history of only the run folders that matter here.
        scope = store.scopes.scope_for([head], paths=[path, *snapshot.uncommitted])
        store = store.for_scope(store.scopes.with_earlier_roots(scope, head))
        commits = store.history.document_commits(head)
    record = store.history.record_after([store.history.at(head)], snapshot.uncommitted.values())
    side = StoredSide(store, snapshot, record)

    archive_folder = side.archived_as(location.folder)
    if archive_folder:
        return document_log(session, join(archive_folder, location.name))

    events = EventLog(store, commits, side).events_of(location.folder)
    run = side.run(location.folder)
    member = run.member_at(path) if run else None
    if run and member:
        return _log_of_member(session, snapshot, run, member, events)

    # The document does not exist now, but it may have existed as a draft.
    entries = _entries(session, location.folder, {location.name}, events)
    if not entries:
        raise GateError(f"{path} has no history", "check the spelling; see `recursive-gate status`")
    return DocumentLog(path, State.REMOVED, entries, _notes(session), sign_off=None, approvals=[])


def _not_a_document_error(session: Session, snapshot: Snapshot, path: str) -> GateError:
    runs = Workspace(session, snapshot=snapshot).runs_named(path)
    if runs:
        run = runs[0]
        assert run.current_phase
        example = command("log", run.path_of(run.current_phase))
        return GateError(
            f"{path} is a run, not a document", f"name one of its documents: {example}"
        )
    return GateError(
        f"{path or '.'} is not a workflow document",
        "name one in a run folder; see `recursive-gate status`",
    )


def _log_of_member(
    session: Session, snapshot: Snapshot, run: Run, member: Member, events: list[Event]
) -> DocumentLog:
    documents = [member]
    if member.name in run.phases:
        documents += run.addenda_to(member.phase)
    names = {document.name for document in documents}

    sign_off = None
    if member is run.member_for("qa"):
        sign_off = read_sign_off(member)

    return DocumentLog(
        path=member.path,
        state=member_state(member),
        entries=_entries(session, run.folder, names, events),
        notes=_notes(session),
        sign_off=sign_off,
        approvals=_approvals(session, snapshot, run, documents),
    )


def _entries(session: Session, folder: str, names: set[str], events: list[Event]) -> list[LogEntry]:
    """Return an entry for each event that is about one of the named documents."""
    entries = []
    for event in events:
        if event.name not in names:
            continue
        author = None
        if event.commit:
            author = session.repo.objects.author(event.commit)
        entries.append(LogEntry(event, join(folder, event.name), author))
    return entries


def _approvals(
    session: Session, snapshot: Snapshot, run: Run, documents: list[Member]
) -> list[DocumentApproval]:
    if not session.config(snapshot).approvers:
        return []
    paths = {document.path for document in documents}
    by_folder = Workspace(session, snapshot=snapshot).approvals_by_folder([run])
    return [approval for approval in by_folder.get(run.folder, ()) if approval.path in paths]


def _notes(session: Session) -> list[str]:
    if session.repo.shallow:
        return [f"this clone is shallow, so earlier commits may be missing: {UNSHALLOW_REMEDY}"]
    return []
