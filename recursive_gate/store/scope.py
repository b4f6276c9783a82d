"""Chooses a scope: the set of folders whose history a command follows.

git can find the commits that touch a few folders much faster than it can diff every commit.

A scope always has the layouts' root folders, such as `.recursive/run`, and the locked paths. Some
layouts may also have a root in any subfolder, such as `web/.recursive/run`. These nested roots
have to be discovered, and that is most of the work here.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from recursive_gate.files import FOLDER
from recursive_gate.repo.objects import Commit
from recursive_gate.repo.repository import Repository
from recursive_gate.repo.snapshot import Snapshot
from recursive_gate.runs.locator import Locator
from recursive_gate.runs.patterns import Pattern
from recursive_gate.store.cache import Cache

# None stands for the whole repository.
Scope = frozenset[str] | None

_GLOB_CHARACTERS = frozenset("*?[\\")


class Scopes:
    """Finds the workflow folders whose history a command has to follow."""

    def __init__(self, repo: Repository, cache: Cache, locator: Locator) -> None:
        self._repo = repo
        self._cache = cache
        self._nested_roots: dict[str, tuple[str, ...]] = {}  # By cache key.

        fixed_paths = set()
        markers = []
        for folder, may_be_nested in locator.root_folders():
            fixed_paths.add(folder)
            if may_be_nested:
                markers.append(f"/{folder}/")
        for pattern in locator.settings.locked:
            if pattern.includes:
                fixed_paths.add(_literal_prefix(pattern))
        # What every scope contains. It has "" if documents may be anywhere.
        self._fixed_paths = frozenset(fixed_paths)
        # What the path of a file in a nested root contains, such as "/.recursive/run/".
        self._markers = tuple(markers)

    def scope_for(
        self, trees: Iterable[str], commits: Sequence[Commit] = (), paths: Iterable[str] = ()
    ) -> Scope:
        """Return a scope with the fixed paths and the relevant nested roots.

        A nested root is relevant if it exists at one of the commit ids in `trees`, if one of
        `commits` changes something in it, or if it contains one of `paths`.
        """
        if "" in self._fixed_paths:
            return None

        nested: set[str] = set()
        previous = None
        for commit in trees:
            nested.update(self._roots_at(commit, previous))
            previous = commit
        nested.update(self._roots_touched_by(commits))
        nested.update(self._roots_containing(paths))
        return self._fixed_paths | nested

    def with_earlier_roots(self, scope: Scope, tip: str) -> Scope:
        """Return the scope, plus each nested root from which something may have moved into it."""
        if scope is None:
            return None
        while True:
            search = self._repo.walks.search([tip], scope)
            touched = self._roots_touched_by(self._repo.objects.commits(search.matches))
            if touched <= scope:
                return scope
            scope = scope | touched

    def _roots_at(self, commit: str, nearby_commit: str | None) -> tuple[str, ...]:
        """Return the nested roots that exist at a commit."""
        key = self._cache_key("present", commit)
        if not self._is_known(key):
            snapshot = Snapshot(self._repo, commit)
            roots = []
            for root in self._candidate_roots(commit, nearby_commit):
                entry = snapshot.file(root)
                if entry and entry.mode == FOLDER:
                    roots.append(root)
            self._save(key, roots)
        return self._nested_roots[key]

    def _candidate_roots(self, commit: str, nearby_commit: str | None) -> set[str]:
        """Return the nested roots that exist at a commit, and maybe some that no longer do."""
        # A diff against a commit whose roots are known costs less than listing a large tree.
        first_parent = self._repo.objects.commit(commit).first_parent
        for other in (first_parent, nearby_commit):
            if not other:
                continue
            key = self._cache_key("present", other)
            if self._is_known(key):
                changed_paths = [delta.path for delta in self._repo.changes(other, commit)]
                return set(self._nested_roots[key]) | self._roots_containing(changed_paths)

        root_paths = []
        for folder in self._repo.folders_of(commit):
            path = f"{folder}/"
            if path.endswith(self._markers):
                root_paths.append(path)
        return self._roots_containing(root_paths)

    def _roots_touched_by(self, commits: Sequence[Commit]) -> set[str]:
        """Return the nested roots in which any of these commits changes something."""
        commits_by_key = {self._cache_key("touched", commit.id): commit for commit in commits}
        self._load_cached(commits_by_key)

        unknown_keys = [key for key in commits_by_key if key not in self._nested_roots]
        changes = self._repo.changes_of([commits_by_key[key] for key in unknown_keys])
        for key, deltas in zip(unknown_keys, changes, strict=True):
            self._save(key, self._roots_containing(delta.path for delta in deltas))

        roots: set[str] = set()
        for key in commits_by_key:
            roots.update(self._nested_roots[key])
        return roots

    def _roots_containing(self, paths: Iterable[str]) -> set[str]:
        """Return the nested roots of these paths.

        Example: `web/.recursive/run/01-login/plan.md` is in `web/.recursive/run`.
        """
        roots = set()
        for path in paths:
            for marker in self._markers:
                if marker in path:
                    parent = path.partition(marker)[0]
                    roots.add(parent + marker.removesuffix("/"))
        return roots

    def _cache_key(self, kind: str, commit: str) -> str:
        # A commit at the edge of a shallow clone gets a parent when the clone is deepened.
        is_shallow = commit in self._repo.shallow
        return f"{kind} {commit} {is_shallow} {self._markers!a}"

    def _is_known(self, key: str) -> bool:
        self._load_cached([key])
        return key in self._nested_roots

    def _load_cached(self, keys: Iterable[str]) -> None:
        missing = [key for key in keys if key not in self._nested_roots]
        self._nested_roots.update(self._cache.get_many(missing))

    def _save(self, key: str, roots: Iterable[str]) -> None:
        self._nested_roots[key] = tuple(sorted(roots))
        self._cache.put(key, self._nested_roots[key])


def _literal_prefix(pattern: Pattern) -> str:
    """Return the file or folder that contains all of a pattern's matches, or "" for anywhere.

    Example: `docs/terms/*.txt` gives `docs/terms`, but `terms.txt` matches in every folder.
    """
    glob = pattern.text.rstrip("\r\n").rstrip(" ").removesuffix("/")
    if "/" not in glob:
        return ""
    names = []
    for name in glob.removeprefix("/").split("/"):
        if name in ("", ".", "..") or not _GLOB_CHARACTERS.isdisjoint(name):
            break
        names.append(name)
    return "/".join(names)
