"""How one commit carries the record forward: which locks seal, which seals win, and where documents move."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Sequence

from recursive_gate.documents.document import Document
from recursive_gate.files import UNCOMMITTED, File, join
from recursive_gate.runs.locator import ADDENDUM, LOOSE, PHASE, RECEIPT, Locator, Place
from recursive_gate.runs.record import Folder, Held, Record, Seal

Read = Callable[[Place, File], Document]
Edit = tuple[Place, File | None]


def advance(parents: Sequence[Record], edits: Sequence[Edit], commit: str, locator: Locator, read: Read) -> Record:
    """The record after a commit that makes `edits` to its first parent."""
    first, *merged = parents or [Record()]
    if not edits and not merged:
        return first
    revision = _Revision(first, merged, commit, locator)
    if not locator.settings.seal_at_merge:
        for other in merged:
            revision.inherit(other, overrule=False)
    documents = [(place, file, read(place, file)) for place, file in edits if file and place.kind != RECEIPT]
    digests = {place: document.digest for place, _, document in documents}
    for place, file in edits:
        revision.hold(place, file, digests.get(place, ""))
    revision.seal(documents)
    return revision.finish()


def overrule(record: Record, authority: Record, locator: Locator, only: Container[str] | None = None) -> Record:
    """`record` with the seals of `authority` winning over its own: everywhere, or `only` at some paths."""
    revision = _Revision(record, [], UNCOMMITTED, locator)
    revision.inherit(authority, overrule=True, only=only)
    return revision.finish()


def puts_in_play(kind: str, role: str, document: Document) -> bool:
    """Requirements, and a worktree document that is still a draft, are often queued long before their run."""
    if kind != PHASE:
        return kind == ADDENDUM
    return role != "requirements" and (role != "worktree" or document.claims_lock)


class _Revision:
    """Copies a folder the first time that it changes."""

    def __init__(self, before: Record, merged: Sequence[Record], commit: str, locator: Locator) -> None:
        self._before = before
        self._merged = merged
        self._commit = commit
        self._locator = locator
        self._changed: dict[str, Folder] = {}

    def inherit(self, other: Record, *, overrule: bool, only: Container[str] | None = None) -> None:
        for path in self._before.differing(other):
            theirs = other.folder(path)
            if theirs is None:
                continue
            mine = self._current(path)
            for name, seal in theirs.seals.items():
                if only is not None and join(path, name) not in only:
                    continue
                own = mine.seals.get(name) if mine else None
                # A run that was renumbered to make way for another gives up its old path.
                if own is None or ((overrule or own.moved_to) and own.digest != seal.digest):
                    self._edit(path).seals[name] = seal._replace(moved_to="")
            for name, earlier in theirs.attempts.items():
                if not mine or (name not in mine.attempts and name not in mine.seals):
                    self._edit(path).attempts[name] = earlier

    def hold(self, place: Place, file: File | None, digest: str) -> None:
        files = self._edit(place.folder).files
        if file is None:
            files.pop(place.name, None)
            return
        # The commit that wrote this text stays its author through merges and changes of line ends.
        known = (held for held in self._held_in_parents(place.folder, place.name) if held.blob)
        same = (held for held in known if held.blob == file.blob or (digest and held.digest == digest))
        files[place.name] = Held(*file, digest, next((held.commit for held in same), self._commit))

    def seal(self, documents: Iterable[tuple[Place, File, Document]]) -> None:
        earlier = {path: tuple(folder.seals) for path, folder in self._changed.items()}
        for place, file, document in documents:
            folder = self._changed[place.folder]
            if folder.opened is None and puts_in_play(place.kind, place.role, document):
                folder = self._changed[place.folder] = folder._replace(opened=self._commit)
            if place.name in folder.seals or not document.claims_lock:
                continue
            before = earlier[place.folder] if place.kind == PHASE else ()
            if document.seals(self._locator.settings.tolerated):
                before = folder.attempts.pop(place.name, before)
                folder.seals[place.name] = Seal(document.digest, file.blob, self._commit, before)
            elif place.kind == PHASE:
                folder.attempts.setdefault(place.name, before)

    def finish(self) -> Record:
        if not self._changed:
            return self._before
        lost = {(path, name) for path, name in self._before.lost if path not in self._changed}
        for path, folder in self._changed.items():
            for name, seal in folder.seals.items():
                if name not in folder.files:
                    gone = (held.commit for held in self._held_in_parents(path, name) if not held.blob)
                    folder.files[name] = Held("", "", "", next(gone, self._commit))
                if folder.files[name].blob:
                    if seal.moved_to:
                        folder.seals[name] = seal._replace(moved_to="")
                elif not seal.moved_to:
                    lost.add((path, name))
        if lost:
            self._follow_moves(lost)
        return self._before.replacing(self._changed, frozenset(lost))

    def _follow_moves(self, lost: set[tuple[str, str]]) -> None:
        """Gives each lost document's seal to its whole copy in another run folder, if there is one."""
        newly_lost = lost - self._before.lost
        everywhere = (path for path, _ in self._before.slots()) if newly_lost else ()
        copies: dict[tuple[str, str], str] = {}
        for path in [*sorted(self._changed), *sorted(everywhere)]:
            folder = self._current(path)
            assert folder
            for name, seal in folder.seals.items():
                if folder.files[name].digest == seal.digest and self._may_move(path, name):
                    copies.setdefault((name, seal.digest), path)
        for path, name in sorted(lost):
            folder = self._current(path)
            assert folder
            seal = folder.seals[name]
            target = copies.get((name, seal.digest)) or self._moved_in_a_merged_branch(path, name, seal)
            if target and self._may_move(path, name):
                self._edit(path).seals[name] = seal._replace(moved_to=target)
                if not self._sealed_before(target, name):
                    self._edit(target).seals[name] = seal
                lost.remove((path, name))

    def _moved_in_a_merged_branch(self, path: str, name: str, seal: Seal) -> str | None:
        """A copy that was changed after its move answers for that itself."""
        for other in self._merged:
            target = path
            while (there := other.folder(target)) and name in there.seals and there.seals[name].moved_to:
                target = there.seals[name].moved_to
            here = self._current(target)
            found = here.seals.get(name) if here else None
            if target != path and found and found.digest == seal.digest and not found.moved_to:
                return target
        return None

    def _may_move(self, path: str, name: str) -> bool:
        place = self._locator.locate(join(path, name))
        return place is not None and place.kind != LOOSE

    def _sealed_before(self, path: str, name: str) -> bool:
        folder = self._before.folder(path)
        return folder is not None and name in folder.seals

    def _held_in_parents(self, path: str, name: str) -> Iterable[Held]:
        folders = (record.folder(path) for record in (self._before, *self._merged))
        return (folder.files[name] for folder in folders if folder and name in folder.files)

    def _current(self, path: str) -> Folder | None:
        return self._changed.get(path) or self._before.folder(path)

    def _edit(self, path: str) -> Folder:
        if path not in self._changed:
            old = self._before.folder(path) or Folder(path, {}, {}, {}, None)
            self._changed[path] = Folder(path, dict(old.files), dict(old.seals), dict(old.attempts), old.opened)
        return self._changed[path]
