"""Computes the record at any commit.

A commit's record is its parents' records plus its own edits to documents. So it is computed by
replaying commits, parents first. There are two ways to find the commits to replay:

- Walk back until every line of ancestry ends at a cached record, and diff each commit on the way.
  This is the usual case, and often takes a single commit.
- If that walk gets long, have git search all history for the commits that touch the scope, and
  diff only those.
"""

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

# Called with the name of an activity, the number of items done, and the total.
Progress = Callable[[str, int, int], None]
# A commit id, and what that commit changes against its first parent.
_CommitChanges = tuple[str, list[Delta]]
_EditsByCommit = dict[str, list[seals.Edit]]

# The cache gets the records of the newest commits of a replay. Of the older commits it gets one
# in 256: those whose id starts with the prefix.
_RECENT_COMMITS_CACHED = 200
_CHECKPOINT_PREFIX = "00"

# How many commits to walk before switching to a search. After the first search the cache has
# records, and it is worth walking further to reach one.
_COLD_WALK_LIMIT = 200
_WARM_WALK_LIMIT = 10_000

_EMPTY_RECORD = Record()


class History:
    """The records of a repository's commits, for one scope and one set of settings.

    Edits outside the scope are ignored, so a record does not depend on how it was computed.
    """

    def __init__(
        self, repo: Repository, texts: TextStore, cache: Cache, locator: Locator, scope: Scope
    ) -> None:
        self._repo = repo
        self._texts = texts
        self._locator = locator
        self._scope = scope
        self._path_prefixes: tuple[str, ...] = ("",)
        if scope is not None:
            self._path_prefixes = tuple(f"{folder}/" for folder in scope)

        settings_key = ascii((locator.settings.for_sealing(), sorted(repo.shallow)))
        self._record_store = RecordStore(cache, settings_key, scope)
        self._records: dict[str, Record] = {}
        # Commits that come before every document, as do their ancestors. None until a search.
        self._boundary = self._record_store.load_boundary()

    def at(self, commit: str | None) -> Record:
        """Return the record at a commit. For None, return the empty record."""
        if commit is None:
            return _EMPTY_RECORD
        self.load([commit])
        return self._records[commit]

    def load(self, commits: Iterable[str]) -> None:
        """Compute the records of these commits together, which is faster than one at a time."""
        unknown = [commit for commit in dict.fromkeys(commits) if not self._load_cached(commit)]
        if not unknown:
            return
        if self._scope == frozenset():
            self._records.update(dict.fromkeys(unknown, _EMPTY_RECORD))
            return

        ancestry = self._walk_to_known_records(unknown)
        if ancestry is None:
            self._load_by_search(unknown)
        else:
            self._diff_and_replay(ancestry)
        for commit in unknown:
            self._record_store.save(commit, self._records[commit])

    def load_all(self, commits: Sequence[Commit], progress: Progress | None = None) -> None:
        """Compute the record of every commit in a range. `commits` must have parents first."""
        commit_ids = {commit.id for commit in commits}
        outside_parents = []
        for commit in commits:
            for parent in commit.parents:
                if parent not in commit_ids:
                    outside_parents.append(parent)
        self.load(outside_parents)

        unknown = [commit for commit in commits if commit.id not in self._records]
        self._diff_and_replay(unknown, progress, self._locator.settings.headings)

    def document_commits(self, tip: str) -> list[Commit]:
        """Return `tip` and those of its ancestors that may have changed a document, parents first.

        Their records are computed on the way.
        """
        if self._scope is None:
            commits = self._repo.commits([tip], None)
            self.load_all(commits)
            return commits

        matches = self._load_by_search([tip])
        if tip not in matches:
            matches = [*matches, tip]
        return self._repo.objects.commits(matches)

    def record_after(
        self, parents: Sequence[Record], deltas: Iterable[Delta], commit: str = UNCOMMITTED
    ) -> Record:
        """Return the record that a commit with these parent records and deltas would have."""
        edits = self._document_edits(deltas)
        self._texts.preload(edits)
        return seals.advance(parents, edits, commit, self._locator, self._texts)

    def in_scope(self, path: str) -> bool:
        """Return whether a path is in the scope."""
        return f"{path}/".startswith(self._path_prefixes)

    def _load_cached(self, commit: str) -> bool:
        """Load a commit's record from the cache if need be, and return whether it is known."""
        if commit in self._records:
            return True
        record = self._record_store.load(commit)
        if record is None:
            return False
        self._records[commit] = record
        return True

    def _walk_to_known_records(self, tips: list[str]) -> list[Commit] | None:
        """Return the commits between `tips` and the nearest known records, parents first.

        Return None if there are so many that a search is quicker.
        """
        limit = _WARM_WALK_LIMIT
        if self._boundary is None:
            limit = _COLD_WALK_LIMIT
        before_documents = set(self._boundary or ())

        ancestry = _UnknownAncestry(tips, self._load_cached)
        ancestry.add([self._repo.objects.commit(tip) for tip in tips])

        # git starts only if the loop runs. The common case, a new commit on a known parent, needs
        # no walk at all.
        walk = self._repo.walk("--ignore-missing", *tips, *before_documents)
        while ancestry.awaited:
            if self._scope is not None and len(ancestry.walked) > limit:
                return None
            commit = next(walk)
            ancestry.walked[commit.id] = commit
            if commit.id in before_documents:
                before_documents.update(commit.parents)
                self._records.setdefault(commit.id, _EMPTY_RECORD)
                ancestry.awaited.discard(commit.id)
            elif commit.id in ancestry.awaited:
                ancestry.add([commit])
        return ancestry.parents_first()

    def _load_by_search(self, tips: list[str]) -> list[str]:
        """Compute every record up to `tips` from the few commits that touch the scope.

        Return the ids of those commits, parents first.
        """
        # Imported here because most runs of the commit hook need no search.
        from concurrent.futures import ThreadPoolExecutor

        scope = self._scope
        assert scope is not None

        self._repo.objects.fetch_trees(tips)
        with ThreadPoolExecutor() as executor:
            future = executor.submit(self._search_and_diff, tips, scope)
            # While git searches, parse the documents that are sure to be needed.
            self._preload_documents_at(tips[-1], scope)
        search, changes = future.result()

        self._boundary = search.boundary
        self._record_store.save_boundary(search.boundary)
        # Whatever the search left out comes before every document.
        for commit in chain(tips, *search.parents.values()):
            if commit not in search.parents:
                self._records.setdefault(commit, _EMPTY_RECORD)
        self._replay(search.parents, self._load_edits(changes.items()))
        return search.matches

    def _search_and_diff(
        self, tips: list[str], scope: frozenset[str]
    ) -> tuple[Search, dict[str, list[Delta]]]:
        """Return the search, and the deltas of each match whose record is unknown."""
        search = self._repo.walks.search(tips, scope)
        parents = {}
        for commit in search.matches:
            if commit not in self._records:
                parents[commit] = search.parents[commit]
        return search, self._repo.diffs.of_commits(parents, scope)

    def _preload_documents_at(self, commit: str, scope: frozenset[str]) -> None:
        snapshot = Snapshot(self._repo, commit)
        additions = []
        for folder in scope:
            for path, file in snapshot.files_under(folder):
                additions.append(Delta(path, None, file))
        self._texts.preload(self._document_edits(sorted(additions)))

    def _diff_and_replay(
        self,
        commits: Sequence[Commit],
        progress: Progress | None = None,
        list_headings: tuple[str, ...] | None = None,
    ) -> None:
        edits = self._load_edits(self._diff_commits(commits, progress), list_headings)
        parents = {commit.id: commit.parents for commit in commits}
        self._replay(parents, edits)

    def _diff_commits(
        self, commits: Sequence[Commit], progress: Progress | None
    ) -> Iterator[_CommitChanges]:
        changes = zip(commits, self._repo.changes_of(commits), strict=True)
        for done, (commit, deltas) in enumerate(changes, 1):
            if progress:
                progress("reading history", done, len(commits))
            yield commit.id, deltas

    def _load_edits(
        self, changes: Iterable[_CommitChanges], list_headings: tuple[str, ...] | None = None
    ) -> _EditsByCommit:
        """Return each commit's edits to documents, and preload the documents that they write.

        See `TextStore.preload` for `list_headings`.
        """
        edits_by_commit = {}
        for commit, deltas in changes:
            edits = self._document_edits(deltas)
            if edits:
                edits_by_commit[commit] = edits
        self._texts.preload(chain.from_iterable(edits_by_commit.values()), list_headings)
        return edits_by_commit

    def _document_edits(self, deltas: Iterable[Delta]) -> list[seals.Edit]:
        """Return an edit for each delta that changes a document in the scope."""
        edits = []
        for delta in deltas:
            location = self._locator.locate_including_misfiled(delta.path)
            if location and self.in_scope(delta.path):
                edits.append((location, delta.new))
        return edits

    def _replay(
        self, parents_by_commit: Mapping[str, Sequence[str]], edits_by_commit: _EditsByCommit
    ) -> None:
        """Compute the record of each commit in turn. Parents must come first."""
        first_recent = len(parents_by_commit) - _RECENT_COMMITS_CACHED
        for index, (commit, parents) in enumerate(parents_by_commit.items()):
            if commit in self._records:
                continue
            parent_records = [self._records[parent] for parent in parents]
            edits = edits_by_commit.get(commit, [])
            if not edits and _can_reuse_first_parent(parent_records):
                record = parent_records[0]
            else:
                record = seals.advance(parent_records, edits, commit, self._locator, self._texts)

            self._records[commit] = record
            if index >= first_recent or commit.startswith(_CHECKPOINT_PREFIX):
                self._record_store.save(commit, record)


def _can_reuse_first_parent(parents: list[Record]) -> bool:
    """Return whether a commit that edits no document has the same record as its first parent."""
    if len(parents) == 2:
        # Even a merge of identical records changes them, by making provisional seals final.
        return parents[0] is parents[1] and not parents[0].provisional
    return len(parents) == 1


class _UnknownAncestry:
    """Collects the commits whose `Record` is not cached yet, so that they can be replayed."""

    def __init__(self, tips: list[str], is_known: Callable[[str], bool]) -> None:
        self._tips = tips
        self._is_known = is_known
        self._commits: dict[str, Commit] = {}
        # Commits that belong in the result, but that the walk has not reached yet.
        self.awaited = set(tips)
        # Every commit that the walk has produced. It may produce a parent before its child.
        self.walked: dict[str, Commit] = {}

    def add(self, commits: list[Commit]) -> None:
        """Add these commits and their unknown ancestors, as far as the walk has produced them."""
        stack = list(commits)
        while stack:
            commit = stack.pop()
            self.awaited.discard(commit.id)
            self._commits[commit.id] = commit
            for parent in commit.parents:
                if parent in self._commits or self._is_known(parent):
                    continue
                self.awaited.add(parent)
                if parent in self.walked:
                    stack.append(self.walked[parent])

    def parents_first(self) -> list[Commit]:
        """Return the collected commits, each after its parents."""
        # This is a depth-first search with its own stack, since history is too deep for recursion.
        ordered = []
        visited = set()
        stack = [(tip, False) for tip in self._tips]
        while stack:
            commit_id, parents_done = stack.pop()
            if parents_done:
                ordered.append(self._commits[commit_id])
            elif commit_id in self._commits and commit_id not in visited:
                visited.add(commit_id)
                stack.append((commit_id, True))
                for parent in reversed(self._commits[commit_id].parents):
                    stack.append((parent, False))
        return ordered
