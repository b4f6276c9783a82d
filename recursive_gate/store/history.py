"""The record at any commit, worked out in one walk that stops at what the cache already knows."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from recursive_gate.files import UNCOMMITTED, Delta
from recursive_gate.repo.objects import Commit
from recursive_gate.repo.repository import Repository
from recursive_gate.runs import seals
from recursive_gate.runs.locator import Locator
from recursive_gate.runs.record import Record
from recursive_gate.store.cache import Cache
from recursive_gate.store.records import RecordStore
from recursive_gate.store.texts import TextStore

Progress = Callable[[str, int, int], None]

# The cache keeps the newest commits of a walk, and one in 256 of the rest: those whose id starts so.
_RECENT = 200
_WAYPOINT = "00"


class History:
    def __init__(self, repo: Repository, texts: TextStore, cache: Cache, locator: Locator) -> None:
        self._repo = repo
        self._texts = texts
        self._locator = locator
        self._stored = RecordStore(cache, ascii((locator.settings.for_sealing(), sorted(repo.shallow))))
        self._records: dict[str, Record] = {}

    def at(self, commit: str | None) -> Record:
        if commit is None:
            return Record()
        self.load([commit])
        return self._records[commit]

    def load(self, commits: Iterable[str]) -> None:
        if unknown := [commit for commit in dict.fromkeys(commits) if not self._recall(commit)]:
            self._replay(self._unknown_ancestry(unknown), None)
            for commit in unknown:
                self._stored.save(commit, self._records[commit])

    def load_all(self, commits: Sequence[Commit], progress: Progress | None = None) -> None:
        """`commits` has parents first."""
        inside = {commit.id for commit in commits}
        self.load(parent for commit in commits for parent in commit.parents if parent not in inside)
        self._replay([commit for commit in commits if commit.id not in self._records], progress)

    def after(self, parents: Sequence[Record], deltas: Iterable[Delta], commit: str = UNCOMMITTED) -> Record:
        edits = self._edits(deltas)
        self._texts.preload(edits)
        return seals.advance(parents, edits, commit, self._locator, self._texts.document)

    def _edits(self, deltas: Iterable[Delta]) -> list[seals.Edit]:
        return [(place, delta.new) for delta in deltas if (place := self._locator.follow(delta.path))]

    def _recall(self, commit: str) -> bool:
        if commit not in self._records and (record := self._stored.load(commit)):
            self._records[commit] = record
        return commit in self._records

    def _unknown_ancestry(self, tips: list[str]) -> list[Commit]:
        """The commits between `tips` and those whose record is known, parents first."""
        seen: dict[str, Commit] = {}
        needed: dict[str, Commit] = {}
        awaited = set(tips)
        # One new commit on a known parent is the common case, and needs no walk.
        stream = None
        arrived = [self._repo.objects.commit(tip) for tip in tips]
        while True:
            while arrived:
                commit = arrived.pop()
                awaited.discard(commit.id)
                needed[commit.id] = commit
                for parent in commit.parents:
                    if parent in needed or self._recall(parent):
                        continue
                    awaited.add(parent)
                    if parent in seen:
                        arrived.append(seen[parent])
            if not awaited:
                return _parents_first(tips, needed)
            stream = stream or self._repo.walk(*tips)
            commit = next(stream)
            seen[commit.id] = commit
            if commit.id in awaited:
                arrived.append(commit)

    def _replay(self, commits: Sequence[Commit], progress: Progress | None) -> None:
        edits = []
        for deltas in self._repo.changes_of(commits):
            edits.append(self._edits(deltas) or ())
            if progress:
                progress("reading history", len(edits), len(commits))
        self._texts.preload(edit for made in edits for edit in made)
        for place, (commit, made) in enumerate(zip(commits, edits, strict=True)):
            parents = [self._records[parent] for parent in commit.parents]
            record = seals.advance(parents, made, commit.id, self._locator, self._texts.document)
            self._records[commit.id] = record
            if len(commits) - place <= _RECENT or commit.id.startswith(_WAYPOINT):
                self._stored.save(commit.id, record)


def _parents_first(tips: list[str], commits: dict[str, Commit]) -> list[Commit]:
    ordered = []
    pending = [(tip, False) for tip in tips]
    entered = set()
    while pending:
        commit, parents_done = pending.pop()
        if parents_done:
            ordered.append(commits[commit])
        elif commit in commits and commit not in entered:
            entered.add(commit)
            pending.append((commit, True))
            pending += [(parent, False) for parent in reversed(commits[commit].parents)]
    return ordered
