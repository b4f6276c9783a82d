"""Works out what each commit did to each document, by comparing its record with its parents'."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime

from recursive_gate.changes.sides import StoredSide
from recursive_gate.documents.document import Document
from recursive_gate.files import UNCOMMITTED, File, join
from recursive_gate.model.story import Action, Event
from recursive_gate.repo.objects import Commit
from recursive_gate.runs.kinds import NOTE, RECEIPT
from recursive_gate.runs.locator import PathLocation
from recursive_gate.runs.record import FileVersion, Folder, Record
from recursive_gate.store.runs import RunStore


class EventLog:
    """The events of every run folder in a range of commits, and in the uncommitted work."""

    def __init__(self, store: RunStore, commits: Sequence[Commit], head: StoredSide) -> None:
        """`commits` has parents before their children, and ends with the commit of `head`."""
        self._store = store
        self._index_by_commit = {commit.id: index for index, commit in enumerate(commits)}
        self._index_by_commit[UNCOMMITTED] = len(commits)

        self._events_by_folder: dict[str, list[Event]] = {}
        history = store.history
        for commit in commits:
            parents = [history.at(parent) for parent in commit.parents]
            self._add_commit(commit.id, history.at(commit.id), parents)
        if not head.tree.is_commit:
            self._add_commit(UNCOMMITTED, head.record, [history.at(head.tree.commit)])

        self._former_folders = _find_former_folders(self._events_by_folder, head)

    def sort_commits(self, commits: Iterable[str]) -> list[str]:
        """Return the commits without duplicates, oldest first."""
        return sorted(set(commits), key=self._sort_key)

    def events_of(self, folder: str) -> list[Event]:
        """Return the folder's events, oldest first, and those from before its documents moved."""
        events = self._follow_moves(folder, seen={folder})
        return sorted(events, key=lambda event: self._sort_key(event.commit))

    def _sort_key(self, commit: str) -> tuple[int, float, str]:
        if commit in self._index_by_commit:
            return self._index_by_commit[commit], 0, commit

        # Dates can contradict history, so they only order the commits from before the range.
        date = self._store.repo.objects.author(commit).date
        return -1, datetime.fromisoformat(date).timestamp(), commit

    def _follow_moves(self, folder: str, seen: set[str]) -> list[Event]:
        """Return the events of the folder and of its former folders. `seen` prevents a cycle."""
        events = self._events_by_folder.get(folder, [])
        for old_folder in self._former_folders.get(folder, ()):
            if old_folder not in seen:
                old_events = self._follow_moves(old_folder, seen | {old_folder})
                events = _join_across_move(old_folder, old_events, folder, events)
        return list(dict.fromkeys(events))

    def _add_commit(self, commit: str, record: Record, parents: list[Record]) -> None:
        if not parents:
            parents = [Record()]
        # A commit that changes no document shares its parent's record.
        if record is parents[0]:
            return

        for path in record.differing_folders(parents[0]):
            empty = Folder.empty(path)
            folder = record.folder(path) or empty
            parent_folders = [parent.folder(path) or empty for parent in parents]
            events = _FolderDiff(self._store, commit, folder, parent_folders).events()
            self._events_by_folder.setdefault(path, []).extend(events)


def _find_former_folders(
    events_by_folder: dict[str, list[Event]], head: StoredSide
) -> dict[str, list[str]]:
    """Map each folder to the folders whose documents were moved or archived into it."""
    former_folders: dict[str, list[str]] = {}
    for folder, events in events_by_folder.items():
        moves = {event.detail for event in events if event.action is Action.MOVED_AWAY}
        for destination in moves | {head.archived_as(folder)}:
            if destination:
                former_folders.setdefault(destination, []).append(folder)
    return former_folders


def _join_across_move(
    old_folder: str, old_events: list[Event], new_folder: str, new_events: list[Event]
) -> list[Event]:
    """Return the new folder's events, after the earlier events of the documents that moved there.

    A document's departure and its arrival become one "moved in" event. History does not record
    the move of a draft, so that is recognized by name: one commit removes the draft from the old
    folder, and adds one of the same name to the new folder.
    """
    departures = set()
    for event in old_events:
        has_left = event.action in (Action.MOVED_AWAY, Action.REMOVED)
        if has_left and event.detail in ("", new_folder):
            departures.add((event.name, event.commit))
    moves = departures & {(event.name, event.commit) for event in new_events}
    moved_names = {name for name, _ in moves}

    events = []
    for event in old_events:
        if event.name in moved_names and (event.name, event.commit) not in moves:
            events.append(event)
    for event in new_events:
        has_arrived = event.action in (Action.MOVED_IN, Action.DRAFTED)
        if has_arrived and (event.name, event.commit) in moves:
            events.append(event._replace(action=Action.MOVED_IN, detail=old_folder))
        else:
            events.append(event)
    return events


class _FolderDiff:
    """Compares one run folder in a commit with the same folder in the commit's parents."""

    def __init__(self, store: RunStore, commit: str, folder: Folder, parents: list[Folder]) -> None:
        self._store = store
        self._commit = commit
        self._folder = folder
        self._parents = parents

    def events(self) -> Iterator[Event]:
        """Yield what the commit did to each document, in the order of their names."""
        for name in sorted({*self._folder.files, *self._parents[0].files}):
            location = self._store.locator.locate(join(self._folder.path, name))
            if location is not None and location.kind != RECEIPT:
                yield from self._document_events(name, location)

    def _document_events(self, name: str, location: PathLocation) -> Iterator[Event]:
        version = self._folder.files.get(name)
        seal = self._folder.seals.get(name)

        # Look for a new seal first. Without lock headers, a text can seal without changing.
        was_sealed = any(name in parent.seals for parent in self._parents)
        if seal and not was_sealed and version and version.blob:
            yield Event(name, Action.SEALED, seal.commit)
            if seal.commit != self._commit:
                yield Event(name, Action.MOVED_IN, self._commit)
            if self._matches_seal(location, self._folder):
                return

        # A merge that takes one parent's text has done nothing to the document.
        for parent in self._parents:
            if self._is_same_text(location, parent.files.get(name), version):
                return

        event = self._change_event(name, location)
        if event:
            yield event

    def _change_event(self, name: str, location: PathLocation) -> Event | None:
        """Return the event for a document that differs from every parent's version of it."""
        version = self._folder.files.get(name)
        seal = self._folder.seals.get(name)
        if version is None:
            return Event(name, Action.REMOVED, self._commit)

        if seal:
            if version.blob:
                return Event(name, self._sealed_edit_action(location), self._commit)
            if seal.moved_to:
                return Event(name, Action.MOVED_AWAY, self._commit, seal.moved_to)
            return Event(name, Action.DELETED, self._commit)

        if location.kind == NOTE:
            return None
        if self._read(location, version).claims_lock:
            return Event(name, Action.LOCKED_BADLY, self._commit)
        if any(name in parent.files for parent in self._parents):
            return Event(name, Action.REVISED, self._commit)
        return Event(name, Action.DRAFTED, self._commit)

    def _sealed_edit_action(self, location: PathLocation) -> Action:
        if not self._matches_seal(location, self._folder):
            return Action.REWRITTEN
        if self._matches_seal(location, self._parents[0]):
            return Action.AMENDED
        return Action.RESTORED

    def _is_same_text(
        self, location: PathLocation, old: FileVersion | None, new: FileVersion | None
    ) -> bool:
        if old is None or new is None:
            return old is new
        if old.blob == new.blob:
            return True
        if not old.blob or not new.blob:
            return False
        comparison = self._store.texts.compare(location, old.blob, new.file)
        return comparison.keeps_seal and not comparison.adds_amendments

    def _matches_seal(self, location: PathLocation, folder: Folder) -> bool:
        """Return whether the document in `folder` has its sealed text and Amendments."""
        version = folder.files.get(location.name)
        seal = folder.seals.get(location.name)
        if version is None or seal is None or not version.blob:
            return False
        return self._store.texts.compare(location, seal.blob, version.file).keeps_seal

    def _read(self, location: PathLocation, version: FileVersion) -> Document:
        return self._store.texts.document(location, File(version.mode, version.blob))
