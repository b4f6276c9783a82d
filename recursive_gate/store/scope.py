"""A scope: the folders whose history is followed. git finds their commits far sooner than it diffs them all."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from recursive_gate.files import FOLDER
from recursive_gate.repo.objects import Commit
from recursive_gate.repo.repository import Repository
from recursive_gate.repo.snapshot import Snapshot
from recursive_gate.runs.locator import Locator
from recursive_gate.runs.patterns import Pattern
from recursive_gate.store.cache import Cache

# None is the whole repository.
Scope = frozenset[str] | None

_PLAIN_NAME = r"[^*?\[\\]+"


class Scopes:
    """Works out scopes under one set of settings. A nested folder is a layout's root in a subfolder."""

    def __init__(self, repo: Repository, cache: Cache, locator: Locator) -> None:
        self._repo = repo
        self._cache = cache
        roots = locator.root_folders()
        locked = (_fixed_start(pattern) for pattern in locator.settings.locked if pattern.includes)
        self._at_the_top = frozenset([*(folder for folder, _ in roots), *locked])
        self._markers = tuple(f"/{folder}/" for folder, anywhere in roots if anywhere)
        self._known: dict[str, tuple[str, ...]] = {}

    def around(self, trees: Iterable[str], commits: Sequence[Commit] = (), paths: Iterable[str] = ()) -> Scope:
        """With the nested folders that the commits in `trees` hold, that `commits` touch, or that `paths` are in."""
        if "" in self._at_the_top:
            return None
        nested: set[str] = set()
        previous = None
        for commit in trees:
            nested.update(self._held_by(commit, previous))
            previous = commit
        return self._at_the_top.union(nested, self._touched_by(commits), self._nested_in(paths))

    def with_past(self, scope: Scope, tip: str) -> Scope:
        """With every nested folder from which something may have moved into the scope."""
        while scope is not None:
            commits = self._repo.objects.commits(self._repo.walks.search([tip], scope).found)
            wider = scope | self._touched_by(commits)
            if wider == scope:
                break
            scope = wider
        return scope

    def _held_by(self, commit: str, near: str | None) -> tuple[str, ...]:
        name = self._name("held", commit)
        if self._recall([name]):
            snapshot = Snapshot(self._repo, commit)
            folders = [(folder, snapshot.file(folder)) for folder in self._may_be_held_by(commit, near)]
            self._keep(name, (folder for folder, file in folders if file and file.mode == FOLDER))
        return self._known[name]

    def _may_be_held_by(self, commit: str, near: str | None) -> set[str]:
        """A diff from a commit whose folders are known costs less than listing a large tree."""
        parsed = self._repo.objects.commit(commit)
        for other in filter(None, (parsed.first_parent, near)):
            name = self._name("held", other)
            if not self._recall([name]):
                changed = (delta.path for delta in self._repo.changes(other, commit))
                return {*self._known[name], *self._nested_in(changed)}
        listing = self._repo.git.run("ls-tree", "-r", "-d", "-z", "--name-only", "--full-tree", parsed.tree)
        folders = (f"{folder}/" for folder in listing.split("\0"))
        return self._nested_in(folder for folder in folders if folder.endswith(self._markers))

    def _touched_by(self, commits: Sequence[Commit]) -> set[str]:
        names = {self._name("touched", commit.id): commit for commit in commits}
        unknown = self._recall(list(names))
        for name, deltas in zip(unknown, self._repo.changes_of([names[name] for name in unknown]), strict=True):
            self._keep(name, self._nested_in(delta.path for delta in deltas))
        return {folder for name in names for folder in self._known[name]}

    def _nested_in(self, paths: Iterable[str]) -> set[str]:
        return {path.partition(marker)[0] + marker[:-1] for path in paths for marker in self._markers if marker in path}

    def _name(self, kind: str, commit: str) -> str:
        return f"{kind} {commit} {commit in self._repo.shallow} {self._markers!a}"

    def _recall(self, names: list[str]) -> list[str]:
        """Returns those that are still unknown."""
        self._known |= self._cache.get_many([name for name in names if name not in self._known])
        return [name for name in names if name not in self._known]

    def _keep(self, name: str, folders: Iterable[str]) -> None:
        self._known[name] = tuple(sorted(folders))
        self._cache.put(name, self._known[name])


def _fixed_start(pattern: Pattern) -> str:
    """The file or folder within which all its matches lie. Empty if they may be anywhere."""
    glob = pattern.text.rstrip("\r\n").rstrip(" ").removesuffix("/")
    if "/" not in glob:
        return ""
    names = []
    for name in glob.removeprefix("/").split("/"):
        if name in (".", "..") or not re.fullmatch(_PLAIN_NAME, name):
            break
        names.append(name)
    return "/".join(names)
