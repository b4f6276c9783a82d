"""A record while one commit changes it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from recursive_gate.files import join
from recursive_gate.runs.locator import Locator
from recursive_gate.runs.record import FileVersion, Folder, Key, Record


class RecordBuilder:
    """Copies a folder the first time that it changes."""

    def __init__(self, before: Record, merged: Sequence[Record], commit: str, locator: Locator) -> None:
        self.before = before
        self.merged = merged
        self.commit = commit
        self.locator = locator
        self.changed: dict[str, Folder] = {}
        self.provisional = set(before.provisional)

    def current(self, path: str) -> Folder | None:
        return self.changed.get(path) or self.before.folder(path)

    def edit(self, path: str) -> Folder:
        if path not in self.changed:
            old = self.before.folder(path)
            self.changed[path] = old.copy() if old else Folder.empty(path)
        return self.changed[path]

    def kind(self, path: str, name: str) -> str | None:
        place = self.locator.locate(join(path, name))
        return place.kind if place else None

    def was_sealed(self, path: str, name: str) -> bool:
        folder = self.before.folder(path)
        return folder is not None and name in folder.seals

    def held_in_parents(self, path: str, name: str) -> Iterator[FileVersion]:
        folders = (record.folder(path) for record in (self.before, *self.merged))
        return (folder.files[name] for folder in folders if folder and name in folder.files)

    def finish(self, lost: set[Key]) -> Record:
        if not self.changed and self.provisional == self.before.provisional:
            return self.before
        return self.before.replacing(self.changed, frozenset(lost), frozenset(self.provisional))
