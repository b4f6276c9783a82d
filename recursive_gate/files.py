"""Files as git sees them: the vocabulary that every layer shares."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple, Protocol

REGULAR, EXECUTABLE, SYMLINK, SUBMODULE, FOLDER = "100644", "100755", "120000", "160000", "040000"

# Stands in for the commit id of work in the index or the working tree.
UNCOMMITTED = ""

# Stands for the start that the names of a run's files share, where a run is a pair or one file.
STEM = "*"

CONFIG_FILE = ".recursive-gate.yaml"
WAIVERS_FILE = ".recursive-gate-waivers.yaml"


class File(NamedTuple):
    mode: str
    blob: str

    @property
    def is_regular(self) -> bool:
        return self.mode.startswith("100")


class Delta(NamedTuple):
    """One changed path. A side that lacks the file is None."""

    path: str
    old: File | None
    new: File | None

    @property
    def action(self) -> str:
        if self.old is None:
            return "added"
        return "modified" if self.new else "deleted"


class Tree(Protocol):
    """Read access to one set of files."""

    def file(self, path: str) -> File | None: ...

    def files_under(self, folder: str) -> Iterable[tuple[str, File]]: ...

    def path_ending(self, tail: str) -> str | None: ...


def net_change(steps: Iterable[Iterable[Delta]]) -> list[Delta]:
    """What several changes, oldest first, add up to."""
    net: dict[str, Delta] = {}
    for step in steps:
        for delta in step:
            first = net.get(delta.path)
            net[delta.path] = delta if first is None else Delta(delta.path, first.old, delta.new)
    return sorted((delta for delta in net.values() if delta.old != delta.new), key=lambda delta: delta.path)


def join(folder: str, name: str) -> str:
    """Also for a run that has no folder of its own: `phases/01-01*` and `*-PLAN.md` give `phases/01-01-PLAN.md`."""
    if name.startswith(STEM) and folder.endswith(STEM):
        return folder[:-1] + name[1:]
    return f"{folder}/{name}" if folder else name


def basename(path: str) -> str:
    return path.rpartition("/")[2]


def by_name(paths: Iterable[str]) -> dict[str, list[str]]:
    """Paths under their last name, for finding one by its end."""
    found: dict[str, list[str]] = {}
    for path in paths:
        found.setdefault(basename(path), []).append(path)
    return found
