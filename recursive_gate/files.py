"""Files and paths as git sees them. Every layer uses these types."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple, Protocol

# The modes of git's tree entries.
REGULAR = "100644"
EXECUTABLE = "100755"
SYMLINK = "120000"
SUBMODULE = "160000"
FOLDER = "040000"

# Used in place of a commit id for work in the index or the working tree.
UNCOMMITTED = ""

# Some runs are not a folder, but one or two files whose names share a prefix. STEM marks where
# the prefix ends: the run `phases/01-01*` has the documents `*-PLAN.md` and `*-SUMMARY.md`.
STEM = "*"

CONFIG_FILE = ".recursive-gate.yaml"
WAIVERS_FILE = ".recursive-gate-waivers.yaml"


class File(NamedTuple):
    """An entry in a git tree: its mode and the id of its contents."""

    mode: str
    blob: str

    @property
    def is_regular(self) -> bool:
        """Whether it is an ordinary or executable file, and not a symlink or a submodule."""
        return self.mode.startswith("100")


class Delta(NamedTuple):
    """One changed path. `old` is None if it was added, and `new` is None if it was deleted."""

    path: str
    old: File | None
    new: File | None

    @property
    def action(self) -> str:
        if self.old is None:
            return "added"
        if self.new is None:
            return "deleted"
        return "modified"


class Tree(Protocol):
    """Read access to one set of files, such as a commit or the index."""

    @property
    def commit(self) -> str | None:
        """The commit that holds the files, apart from any uncommitted changes."""

    def file(self, path: str) -> File | None:
        """Return the file at `path`, or None if there is none."""

    def files_under(self, folder: str) -> Iterable[tuple[str, File]]:
        """Return the files in `folder` and its subfolders, with their paths."""

    def path_ending(self, tail: str) -> str | None:
        """Return a path whose last components are `tail`, or None if there is none."""


def net_change(steps: Iterable[Iterable[Delta]]) -> list[Delta]:
    """Combine several diffs, oldest first, into one diff that is sorted by path."""
    combined: dict[str, Delta] = {}
    for step in steps:
        for delta in step:
            earlier = combined.get(delta.path)
            if earlier is None:
                combined[delta.path] = delta
            else:
                combined[delta.path] = Delta(delta.path, earlier.old, delta.new)

    changed = [delta for delta in combined.values() if delta.old != delta.new]
    return sorted(changed, key=lambda delta: delta.path)


def join(folder: str, name: str) -> str:
    """Return the path of `name` in `folder`.

    This also works for a run that has no folder of its own: `phases/01-01*` and `*-PLAN.md` give
    `phases/01-01-PLAN.md`.
    """
    if name.startswith(STEM) and folder.endswith(STEM):
        return folder[:-1] + name[1:]
    if not folder:
        return name
    return f"{folder}/{name}"


def basename(path: str) -> str:
    """Return the last component of a path."""
    return path.rpartition("/")[2]


def group_by_basename(paths: Iterable[str]) -> dict[str, list[str]]:
    """Group paths by their basename, so that a path can be looked up by its end."""
    groups: dict[str, list[str]] = {}
    for path in paths:
        groups.setdefault(basename(path), []).append(path)
    return groups
