"""What each commit did to each document."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime

from recursive_gate.changes.sides import StoredSide
from recursive_gate.documents.document import Document
from recursive_gate.documents.forms import keeps_amendments
from recursive_gate.files import UNCOMMITTED, File, join
from recursive_gate.model.story import Action, Event
from recursive_gate.repo.objects import Commit
from recursive_gate.runs.kinds import NOTE, RECEIPT
from recursive_gate.runs.locator import PathLocation
from recursive_gate.runs.record import FileVersion, Folder, Record
from recursive_gate.store.runs import RunStore


class Chronicle:
    """The events of a range of commits, and of the uncommitted work after it."""

    def __init__(self, store: RunStore, commits: Sequence[Commit], head: StoredSide) -> None:
        """`commits` has parents first, and ends with the commit of `head`."""
        self._store = store
        self._places = {commit.id: place for place, commit in enumerate(commits)}
        self._places[UNCOMMITTED] = len(commits)
        self._events: dict[str, list[Event]] = {}
        history = store.history
        for commit in commits:
            self._add([history.at(parent) for parent in commit.parents], history.at(commit.id), commit.id)
        if not head.tree.is_commit:
            self._add([history.at(head.tree.commit)], head.record, UNCOMMITTED)
        self._came_from: dict[str, dict[str, None]] = {}
        for folder, events in self._events.items():
            targets = [event.detail for event in events if event.action is Action.MOVED_AWAY]
            for target in filter(None, [*targets, head.archived_as(folder)]):
                self._came_from.setdefault(target, {})[folder] = None

    def in_order(self, commits: Iterable[str]) -> list[str]:
        """Each once, oldest first. Dates can contradict history, so they order only what came before the range."""
        return sorted(set(commits), key=self._age)

    def of(self, folder: str) -> list[Event]:
        """Oldest first, with what happened to its documents before they moved there."""
        return sorted(self._with_past(folder, {folder}), key=lambda event: self._age(event.commit))

    def _age(self, commit: str) -> tuple[int, float, str]:
        if commit in self._places:
            return self._places[commit], 0, commit
        return -1, datetime.fromisoformat(self._store.repo.objects.author(commit).date).timestamp(), commit

    def _with_past(self, folder: str, seen: set[str]) -> list[Event]:
        events = self._events.get(folder, [])
        for old in self._came_from.get(folder, ()):
            if old not in seen:
                events = _across_a_move(old, self._with_past(old, seen | {old}), folder, events)
        return list(dict.fromkeys(events))

    def _add(self, parents: list[Record], record: Record, commit: str) -> None:
        parents = parents or [Record()]
        for path in record.differing(parents[0]) if record is not parents[0] else ():
            empty = Folder.empty(path)
            before = [parent.folder(path) or empty for parent in parents]
            events = _events(self._store, record.folder(path) or empty, before, commit)
            self._events.setdefault(path, []).extend(events)


def _across_a_move(old: str, before: list[Event], new: str, after: list[Event]) -> list[Event]:
    """A document's leaving and its arrival are one event. A draft leaves no trace of its move but its name."""
    gone = (Action.MOVED_AWAY, Action.REMOVED)
    left = {(event.name, event.commit) for event in before if event.action in gone and event.detail in ("", new)}
    arrived = left & {(event.name, event.commit) for event in after}
    names = {name for name, _ in arrived}
    events = [event for event in before if event.name in names and (event.name, event.commit) not in arrived]
    for event in after:
        has_arrived = (event.name, event.commit) in arrived and event.action in (Action.MOVED_IN, Action.DRAFTED)
        events.append(event._replace(action=Action.MOVED_IN, detail=old) if has_arrived else event)
    return events


def _events(store: RunStore, folder: Folder, before: list[Folder], commit: str) -> Iterator[Event]:
    for name in sorted({*folder.files, *before[0].files}):
        place = store.locator.locate(join(folder.path, name))
        if place is None or place.kind == RECEIPT:
            continue
        held, seal = folder.files.get(name), folder.seals.get(name)
        earlier = [old.files.get(name) for old in before]
        # Where git alone seals, that can happen to a text that has not changed.
        is_new_seal = seal is not None and all(name not in old.seals for old in before)
        if seal and is_new_seal and held and held.blob:
            yield Event(name, Action.SEALED, seal.commit)
            if seal.commit != commit:
                yield Event(name, Action.MOVED_IN, commit)
            if held.digest == seal.digest:
                continue
        # A merge that takes one parent's text has done nothing to it.
        if any(_says_the_same(store, place, old, held) for old in earlier):
            continue
        if held is None:
            yield Event(name, Action.REMOVED, commit)
        elif seal and not held.blob:
            yield Event(name, Action.MOVED_AWAY if seal.moved_to else Action.DELETED, commit, seal.moved_to)
        elif seal:
            yield Event(name, _after_the_seal(store, place, folder, before[0]), commit)
        elif place.kind == NOTE:
            continue
        elif _read(store, place, held).claims_lock:
            yield Event(name, Action.LOCKED_BADLY, commit)
        else:
            yield Event(name, Action.REVISED if any(earlier) else Action.DRAFTED, commit)


def _says_the_same(store: RunStore, place: PathLocation, old: FileVersion | None, new: FileVersion | None) -> bool:
    if old is None or new is None:
        return old is new
    if old.digest != new.digest:
        return False
    if place.form is None or old.blob == new.blob:
        return True
    return _read(store, place, old).outline.amendments == _read(store, place, new).outline.amendments


def _after_the_seal(store: RunStore, place: PathLocation, folder: Folder, before: Folder) -> Action:
    if not _is_whole(store, place, folder):
        return Action.REWRITTEN
    return Action.AMENDED if _is_whole(store, place, before) else Action.RESTORED


def _is_whole(store: RunStore, place: PathLocation, folder: Folder) -> bool:
    held, seal = folder.files.get(place.name), folder.seals.get(place.name)
    if held is None or seal is None or held.digest != seal.digest:
        return False
    return keeps_amendments(seal.amendments, _read(store, place, held).outline.amendments)


def _read(store: RunStore, place: PathLocation, held: FileVersion) -> Document:
    return store.texts.document(place, File(held.mode, held.blob))
