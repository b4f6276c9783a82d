"""A set of files: those of a commit, optionally with uncommitted changes on top."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property

from recursive_gate.errors import GateError
from recursive_gate.files import (
    FOLDER,
    REGULAR,
    Delta,
    File,
    basename,
    group_by_basename,
    join,
    net_change,
)
from recursive_gate.repo.diffs import parse_raw, split_raw
from recursive_gate.repo.repository import Repository

# Compare against the index, and leave out files that are only marked with `git add -N`.
_STAGED_ONLY = ("--cached", "--ita-invisible-in-index")


class Snapshot:
    """The files of a commit, the index or the working tree, behind one interface.

    `commit` is None before the first commit. `label` is what messages call the snapshot.
    """

    def __init__(
        self,
        repo: Repository,
        commit: str | None,
        uncommitted: Iterable[Delta] | None = None,
        label: str = "",
    ) -> None:
        self.repo = repo
        self.commit = commit
        self.is_commit = uncommitted is None
        self.uncommitted = {delta.path: delta for delta in uncommitted or ()}
        self.label = label
        self._trees_by_folder: dict[tuple[str, ...], str | None] = {}

    def file(self, path: str) -> File | None:
        """Return the file or folder at `path`, or None if there is none."""
        if path in self.uncommitted:
            return self.uncommitted[path].new
        return self._committed_file(path)

    def files_under(self, folder: str) -> Iterator[tuple[str, File]]:
        """Yield every file below `folder`, with its path. The folder "" is the whole repository."""
        yield from self._unchanged_files_under(folder)
        prefix = join(folder, "")
        for path, delta in self.uncommitted.items():
            if delta.new and path.startswith(prefix):
                yield path, delta.new

    def path_ending(self, tail: str) -> str | None:
        """Return the path of some file that ends with `/tail`, or None if there is none."""
        for path in self._paths_by_name.get(basename(tail), ()):
            if path.endswith(f"/{tail}"):
                return path
        return None

    def changes_since(self, base: str | None) -> list[Delta]:
        """Return the files that differ between the commit `base` and this snapshot."""
        committed = self.repo.changes(base, self.commit)
        return net_change([committed, self.uncommitted.values()])

    def with_files(self, contents: dict[str, bytes]) -> Snapshot:
        """Return this snapshot as it would be with these files written. Nothing is written."""
        written = []
        for path, content in contents.items():
            blob = self.repo.object_id("blob", content)
            self.repo.objects.unstored[blob] = content
            written.append(Delta(path, self.file(path), File(REGULAR, blob)))
        uncommitted = net_change([self.uncommitted.values(), written])
        return Snapshot(self.repo, self.commit, uncommitted, self.label)

    @cached_property
    def _paths_by_name(self) -> dict[str, list[str]]:
        return group_by_basename(path for path, _ in self.files_under(""))

    def _committed_file(self, path: str) -> File | None:
        if self.commit is None:
            return None
        if not path:
            return File(FOLDER, self.repo.tree_of(self.commit))
        *parents, name = path.split("/")
        tree = self._tree_of_folder(tuple(parents))
        if tree is None:
            return None
        return self.repo.objects.tree(tree).get(name)

    def _tree_of_folder(self, names: tuple[str, ...]) -> str | None:
        """Return the id of a committed folder's tree. Cached, as documents name many siblings."""
        if names not in self._trees_by_folder:
            self._trees_by_folder[names] = self._walk_to_folder(names)
        return self._trees_by_folder[names]

    def _walk_to_folder(self, names: tuple[str, ...]) -> str | None:
        tree = self.repo.tree_of(self.commit)
        for name in names:
            entry = self.repo.objects.tree(tree).get(name)
            if entry is None or entry.mode != FOLDER:
                return None
            tree = entry.blob
        return tree

    def _unchanged_files_under(self, folder: str) -> Iterator[tuple[str, File]]:
        top = self._committed_file(folder)
        if top is None or top.mode != FOLDER:
            return

        # Go breadth first, so that the trees of each level take one request to git.
        level = {folder: top.blob}
        while level:
            next_level = {}
            trees = self.repo.objects.trees(list(level.values()))
            for parent, tree in zip(level, trees, strict=True):
                for name, file in tree.items():
                    path = join(parent, name)
                    if file.mode == FOLDER:
                        next_level[path] = file.blob
                    elif path not in self.uncommitted:
                        yield path, file
            level = next_level


def index_snapshot(repo: Repository) -> Snapshot:
    """Return the snapshot that `git commit` would commit. Raise GateError if it has a conflict."""
    require_work_tree(repo)
    head = repo.head()
    options = ("--raw", "-z", "--no-abbrev", "--no-renames", *_STAGED_ONLY)
    output = repo.git.run(
        "diff-index", *options, "--ignore-submodules=none", repo.tree_of(head), "--"
    )
    for summary, path in split_raw(output):
        if summary.endswith("U"):  # Unmerged.
            raise GateError(
                f"{path} has an unresolved conflict", "resolve it, `git add` it, and check again"
            )
    return Snapshot(repo, head, parse_raw(output), "the index")


def staged_paths(repo: Repository) -> list[str]:
    """Return the paths that differ between HEAD and the index."""
    head_tree = repo.tree_of(repo.head())
    output = repo.git.run("diff-index", *_STAGED_ONLY, "--name-only", "-z", head_tree, "--")
    return output.split("\0")[:-1]


def require_work_tree(repo: Repository) -> None:
    """Raise GateError in a bare repository, or inside the git directory."""
    if not repo.has_work_tree:
        raise GateError(
            "there is no working tree here", "run this in a checkout, outside its .git folder"
        )
