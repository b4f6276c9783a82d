"""The record at any commit, worked out in one walk that stops at what the cache already knows."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain

from recursive_gate.files import UNCOMMITTED, Delta
from recursive_gate.repo.objects import Commit
from recursive_gate.repo.repository import Repository
from recursive_gate.repo.snapshot import Snapshot
from recursive_gate.repo.walks import Search
from recursive_gate.runs import seals
from recursive_gate.runs.locator import Locator
from recursive_gate.runs.record import Record
from recursive_gate.store.cache import Cache
from recursive_gate.store.records import RecordStore
from recursive_gate.store.scope import Scope
from recursive_gate.store.texts import TextStore

Progress = Callable[[str, int, int], None]
_Changed = tuple[str, list[Delta]]  # A commit, against its first parent.
_Edits = dict[str, list[seals.Edit]]  # By commit.

# The cache keeps the newest commits of a walk, and one in 256 of the rest: those whose id starts so.
_RECENT = 200
_WAYPOINT = "00"
# How many commits to diff before asking git to search all history for those that matter. A known record is
# worth going further for.
_SHORT_WALK, _LONG_WALK = 200, 10_000
_EMPTY = Record()


class History:
    """Edits outside the scope are ignored, so a record depends on its commit and the scope alone."""

    def __init__(self, repo: Repository, texts: TextStore, cache: Cache, locator: Locator, scope: Scope) -> None:
        self._repo = repo
        self._texts = texts
        self._locator = locator
        self._scope = scope
        self._starts = ("",) if scope is None else tuple(f"{folder}/" for folder in scope)
        self._stored = RecordStore(cache, ascii((locator.settings.for_sealing(), sorted(repo.shallow))), scope)
        self._records: dict[str, Record] = {}
        self._start = self._stored.load_start()

    def at(self, commit: str | None) -> Record:
        if commit is None:
            return _EMPTY
        self.load([commit])
        return self._records[commit]

    def load(self, commits: Iterable[str]) -> None:
        unknown = [commit for commit in dict.fromkeys(commits) if not self._recall(commit)]
        if not unknown:
            return
        ancestry = self._unknown_ancestry(unknown)
        if ancestry is None:
            self._search(unknown)
        else:
            edits = self._edits_by(self._changes_of(ancestry, None))
            self._replay({commit.id: commit.parents for commit in ancestry}, edits)
        for commit in unknown:
            self._stored.save(commit, self._records[commit])

    def load_all(self, commits: Sequence[Commit], progress: Progress | None = None) -> None:
        """`commits` has parents first."""
        inside = {commit.id for commit in commits}
        self.load(parent for commit in commits for parent in commit.parents if parent not in inside)
        unknown = [commit for commit in commits if commit.id not in self._records]
        edits = self._edits_by(self._changes_of(unknown, progress), self._locator.settings.headings)
        self._replay({commit.id: commit.parents for commit in unknown}, edits)

    def eventful(self, tip: str) -> list[Commit]:
        """The commits up to `tip` that may have changed a document, parents first, and `tip` itself."""
        if self._scope is None:
            commits = self._repo.commits([tip], None)
            self.load_all(commits)
            return commits
        return self._repo.objects.commits(list(dict.fromkeys([*self._search([tip]), tip])))

    def after(self, parents: Sequence[Record], deltas: Iterable[Delta], commit: str = UNCOMMITTED) -> Record:
        edits = self._edits(deltas)
        self._texts.preload(edits)
        return seals.advance(parents, edits, commit, self._locator, self._texts.document)

    def follows(self, path: str) -> bool:
        return f"{path}/".startswith(self._starts)

    def _edits(self, deltas: Iterable[Delta]) -> list[seals.Edit]:
        edits = []
        for delta in deltas:
            place = self._locator.follow(delta.path)
            if place and self.follows(delta.path):
                edits.append((place, delta.new))
        return edits

    def _recall(self, commit: str) -> bool:
        if commit not in self._records and (record := self._stored.load(commit)):
            self._records[commit] = record
        return commit in self._records

    def _unknown_ancestry(self, tips: list[str]) -> list[Commit] | None:
        """The commits between `tips` and those whose record is known, parents first. None if a search is quicker."""
        patience = _SHORT_WALK if self._start is None else _LONG_WALK
        bare = set(self._start or ())  # They come before every document, and so do their parents.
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
            if self._scope is not None and len(seen) > patience:
                return None
            stream = stream or self._repo.walk("--ignore-missing", *tips, *bare)
            commit = next(stream)
            seen[commit.id] = commit
            if commit.id in bare:
                bare.update(commit.parents)
                self._records.setdefault(commit.id, _EMPTY)
                awaited.discard(commit.id)
            if commit.id in awaited:
                arrived.append(commit)

    def _search(self, tips: list[str]) -> list[str]:
        """Works out every record up to `tips` from the few commits that touch the scope, and returns those."""
        from concurrent.futures import ThreadPoolExecutor

        scope = self._scope
        assert scope is not None

        def ask_git() -> tuple[Search, dict[str, list[Delta]]]:
            search = self._repo.walks.search(tips, scope)
            unknown = {commit: search.parents[commit] for commit in search.found if commit not in self._records}
            return search, self._repo.diffs.of_commits(unknown, scope)

        self._repo.objects.fetch_trees(tips)
        with ThreadPoolExecutor() as beside:
            asking = beside.submit(ask_git)
            self._read_ahead(Snapshot(self._repo, tips[-1]), scope)
        (found, self._start, parents), changes = asking.result()
        self._stored.save_start(self._start)
        for commit in chain(tips, *parents.values()):
            if commit not in parents:
                self._records.setdefault(commit, _EMPTY)
        self._replay(parents, self._edits_by(changes.items()))
        return found

    def _read_ahead(self, tip: Snapshot, scope: frozenset[str]) -> None:
        """While git searches, reads the documents that are sure to be needed."""
        added = [Delta(path, None, file) for folder in scope for path, file in tip.files_under(folder)]
        self._texts.preload(self._edits(sorted(added)))

    def _changes_of(self, commits: Sequence[Commit], progress: Progress | None) -> Iterator[_Changed]:
        for done, (commit, deltas) in enumerate(zip(commits, self._repo.changes_of(commits), strict=True), 1):
            if progress:
                progress("reading history", done, len(commits))
            yield commit.id, deltas

    def _edits_by(self, changes: Iterable[_Changed], lists: tuple[str, ...] | None = None) -> _Edits:
        """Also reads the documents that they write. `lists` is as for `TextStore.preload`."""
        edits = {commit: made for commit, deltas in changes if (made := self._edits(deltas))}
        self._texts.preload((edit for made in edits.values() for edit in made), lists)
        return edits

    def _replay(self, parents_of: Mapping[str, Sequence[str]], edits: _Edits) -> None:
        records = self._records
        first_recent = len(parents_of) - _RECENT
        for place, (commit, parents) in enumerate(parents_of.items()):
            if commit in records:
                continue
            before = [records[parent] for parent in parents]
            made = edits.get(commit, [])
            if made or not _carries_over(before):
                records[commit] = seals.advance(before, made, commit, self._locator, self._texts.document)
            else:
                records[commit] = before[0]
            if place >= first_recent or commit.startswith(_WAYPOINT):
                self._stored.save(commit, records[commit])


def _carries_over(parents: list[Record]) -> bool:
    """Whether a commit with no edits has its first parent's record. A merge makes provisional seals final."""
    if len(parents) == 2:
        return parents[0] is parents[1] and not parents[0].provisional
    return len(parents) == 1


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
