"""What each commit did to each document."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from recursive_gate.files import File, join
from recursive_gate.repo.objects import Commit
from recursive_gate.runs.locator import NOTE, RECEIPT_SUFFIX
from recursive_gate.runs.record import Folder, Record
from recursive_gate.store.runs import RunStore


class Event(NamedTuple):
    name: str  # Within the run's folder.
    action: str  # drafted, revised, locked badly, sealed, rewritten, deleted, restored, moved in, moved away, removed
    commit: str
    detail: str = ""  # For a move, the other folder.


def events_in(store: RunStore, commits: Sequence[Commit]) -> dict[str, list[Event]]:
    """What happened to the documents of each folder, oldest first."""
    history = store.history
    events: dict[str, list[Event]] = {}
    for commit in commits:
        parents = [history.at(parent) for parent in commit.parents] or [Record()]
        for folder, event in events_between(store, parents, history.at(commit.id), commit.id):
            events.setdefault(folder, []).append(event)
    return events


def events_between(store: RunStore, parents: list[Record], record: Record, commit: str) -> Iterator[tuple[str, Event]]:
    for path in record.differing(parents[0]) if record is not parents[0] else ():
        empty = Folder.empty(path)
        before = [parent.folder(path) or empty for parent in parents]
        yield from ((path, event) for event in _events(store, record.folder(path) or empty, before, commit))


def _events(store: RunStore, folder: Folder, before: list[Folder], commit: str) -> Iterator[Event]:
    for name in sorted({*folder.files, *before[0].files}):
        held, seal = folder.files.get(name), folder.seals.get(name)
        earlier = [old.files.get(name) for old in before]
        digest = held.digest if held else None
        # A merge that takes one parent's text has done nothing to it.
        if name.endswith(RECEIPT_SUFFIX) or any((old.digest if old else None) == digest for old in earlier):
            continue
        was_sealed = any(name in old.seals for old in before)
        if held is None:
            yield Event(name, "removed", commit)
        elif seal is None:
            place = store.locator.locate(join(folder.path, name))
            if place and place.kind != NOTE:
                claims_lock = store.texts.document(place, File(held.mode, held.blob)).claims_lock
                yield Event(name, "locked badly" if claims_lock else "revised" if any(earlier) else "drafted", commit)
        elif not held.blob:
            yield Event(name, "moved away" if seal.moved_to else "deleted", commit, seal.moved_to)
        elif held.digest != seal.digest:
            yield Event(name, "rewritten", commit)
        elif was_sealed:
            yield Event(name, "restored", commit)
        else:
            if seal.commit != commit:
                yield Event(name, "sealed", seal.commit)
            yield Event(name, "sealed" if seal.commit == commit else "moved in", commit)
