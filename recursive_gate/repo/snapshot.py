"""A set of files: a commit, or a commit with uncommitted work laid over it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property

from recursive_gate.errors import GateError
from recursive_gate.files import FOLDER, REGULAR, Delta, File, basename, by_name, join, net_change
from recursive_gate.repo.diffs import parse_raw
from recursive_gate.repo.repository import Repository


class Snapshot:
    def __init__(
        self, repo: Repository, commit: str | None, uncommitted: Iterable[Delta] | None = None, label: str = ""
    ) -> None:
        self.repo = repo
        self.commit = commit
        self.is_commit = uncommitted is None
        self.uncommitted = {delta.path: delta for delta in uncommitted or ()}
        self.label = label

    def file(self, path: str) -> File | None:
        """The file or folder at `path`."""
        if path in self.uncommitted:
            return self.uncommitted[path].new
        return self._committed(path)

    def files_under(self, folder: str) -> Iterator[tuple[str, File]]:
        top = self._committed(folder)
        deeper = {folder: top.blob} if top and top.mode == FOLDER else {}
        while deeper:
            level, deeper = deeper, {}
            for prefix, tree in zip(level, self.repo.objects.trees(list(level.values())), strict=True):
                for name, file in tree.items():
                    path = join(prefix, name)
                    if file.mode == FOLDER:
                        deeper[path] = file.blob
                    elif path not in self.uncommitted:
                        yield path, file
        for path, delta in self.uncommitted.items():
            if delta.new and path.startswith(join(folder, "")):
                yield path, delta.new

    def path_ending(self, tail: str) -> str | None:
        """Some file whose path ends with these whole names."""
        return next((path for path in self._by_name.get(basename(tail), ()) if path.endswith(f"/{tail}")), None)

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        return by_name(path for path, _ in self.files_under(""))

    def changes_since(self, base: str | None) -> list[Delta]:
        return net_change([self.repo.changes(base, self.commit), self.uncommitted.values()])

    def holding(self, contents: dict[str, bytes]) -> Snapshot:
        """This snapshot as it would be with these files written."""
        written = []
        for path, content in contents.items():
            blob = self.repo.object_id("blob", content)
            self.repo.objects.unstored[blob] = content
            written.append(Delta(path, self.file(path), File(REGULAR, blob)))
        return Snapshot(self.repo, self.commit, net_change([self.uncommitted.values(), written]), self.label)

    def _committed(self, path: str) -> File | None:
        if self.commit is None:
            return None
        found: File | None = File(FOLDER, self.repo.tree_of(self.commit))
        for name in path.split("/") if path else ():
            if found is None or found.mode != FOLDER:
                return None
            found = self.repo.objects.tree(found.blob).get(name)
        return found


def index(repo: Repository) -> Snapshot:
    """What `git commit` would commit."""
    require_work_tree(repo)
    head = repo.head()
    options = ("--cached", "--ita-invisible-in-index", "--ignore-submodules=none")
    raw = repo.git.run("diff-index", "--raw", "-z", "--no-abbrev", "--no-renames", *options, repo.tree_of(head), "--")
    fields = raw.split("\0")
    for summary, path in zip(fields[::2], fields[1::2], strict=False):
        if summary.endswith("U"):
            raise GateError(f"{path} has an unresolved conflict", "resolve it, `git add` it, and check again")
    return Snapshot(repo, head, parse_raw(raw), "the index")


def require_work_tree(repo: Repository) -> None:
    if not repo.has_work_tree:
        raise GateError("there is no working tree here", "run this in a checkout, outside its .git folder")


def staged_paths(repo: Repository) -> list[str]:
    options = ("--cached", "--ita-invisible-in-index", "--name-only", "-z")
    return repo.git.run("diff-index", *options, repo.tree_of(repo.head()), "--").split("\0")[:-1]
