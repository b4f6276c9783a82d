"""Builds the record of one commit from the records of its parents."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol

from recursive_gate.documents.document import Document
from recursive_gate.documents.forms import Comparison
from recursive_gate.files import File, join
from recursive_gate.runs.kinds import PHASE
from recursive_gate.runs.locator import Locator, PathLocation
from recursive_gate.runs.record import DocumentKey, FileVersion, Folder, Record, Reopening, Seal


class TextReader(Protocol):
    """Parses the documents of the record."""

    def document(self, location: PathLocation, file: File) -> Document:
        """Return a file parsed as the kind of document that belongs at `location`."""

    def compare(self, location: PathLocation, sealed_blob: str, file: File) -> Comparison:
        """Return what `file` keeps of the document's sealed version."""


class WrittenDocument(NamedTuple):
    """A document that a commit adds or modifies."""

    location: PathLocation
    file: File
    document: Document


class RecordBuilder:
    """A record while one commit changes it. A folder is copied the first time that it is edited.

    In every method, `path` is a folder's path and `name` is a file's name within that folder.
    """

    def __init__(
        self, before: Record, merged: Sequence[Record], commit: str, locator: Locator
    ) -> None:
        self.before = before  # The record of the first parent.
        self.merged = merged  # The records of the other parents.
        self.commit = commit
        self.locator = locator
        self.changed: dict[str, Folder] = {}
        self.provisional = set(before.provisional)

    def current(self, path: str) -> Folder | None:
        """Return a folder as it now stands, for reading only."""
        return self.changed.get(path) or self.before.folder(path)

    def edit(self, path: str) -> Folder:
        """Return a folder that may be changed in place. It is created if needed."""
        if path not in self.changed:
            folder = self.before.folder(path)
            if folder is None:
                self.changed[path] = Folder.empty(path)
            else:
                self.changed[path] = folder.copy()
        return self.changed[path]

    def current_seal(self, path: str, name: str) -> Seal | None:
        folder = self.current(path)
        if folder is None:
            return None
        return folder.seals.get(name)

    def kind(self, path: str, name: str) -> str | None:
        """Return the kind of a document or receipt, or None for any other file."""
        location = self.locator.locate(join(path, name))
        if location is None:
            return None
        return location.kind

    def was_sealed(self, path: str, name: str) -> bool:
        """Return whether the document has a seal in the first parent."""
        folder = self.before.folder(path)
        return folder is not None and name in folder.seals

    def versions_in_parents(self, path: str, name: str) -> Iterator[FileVersion]:
        """Yield the file's version in each parent that has it, starting with the first parent."""
        for record in (self.before, *self.merged):
            folder = record.folder(path)
            if folder and name in folder.files:
                yield folder.files[name]

    def add_seal(self, path: str, name: str, seal: Seal) -> None:
        """Seal a document that has no seal."""
        folder = self.edit(path)
        faulty_lock = folder.faulty_locks.pop(name, None)
        if faulty_lock:
            seal = seal._replace(sealed_earlier=faulty_lock.earlier, faulty_blob=faulty_lock.blob)

        # A document that was reopened, and is sealed again unchanged, gets its first seal back.
        reopening = folder.reopened.get(name)
        if reopening:
            first_seal = reopening.seal
            if first_seal.digest == seal.digest and first_seal.amendments == seal.amendments:
                seal = first_seal._replace(blob=seal.blob)
                del folder.reopened[name]

        folder.seals[name] = seal
        if self.locator.settings.seal_at_merge and not self.merged:
            self.provisional.add((path, name))

    def reopen(self, path: str, name: str) -> None:
        """Undo a provisional seal."""
        folder = self.edit(path)
        seal = folder.seals.pop(name)
        folder.reopened.setdefault(name, Reopening(seal, self.commit))
        self.provisional.remove((path, name))

    def record_locked_phases(self, path: str, newly_locked: set[str]) -> None:
        """Store in the seal of each `newly_locked` phase which phases are locked by now.

        Provisional seals are updated too. Until one is final, a phase that it lacks may still come.
        """
        folder = self.edit(path)
        locked = (*folder.seals, *folder.faulty_locks)
        phases = [name for name in locked if self.kind(path, name) == PHASE]
        for name in phases:
            seal = folder.seals.get(name)
            if seal is None:
                continue
            if name in newly_locked or (path, name) in self.provisional:
                beside = sorted({*phases, *seal.locked_phases})
                folder.seals[name] = seal._replace(locked_phases=tuple(beside))

    def finish(self, lost: set[DocumentKey]) -> Record:
        """Return the new record, or the first parent's own if nothing has changed."""
        if not self.changed and self.provisional == self.before.provisional:
            return self.before
        return self.before.with_folders(self.changed, frozenset(lost), frozenset(self.provisional))
