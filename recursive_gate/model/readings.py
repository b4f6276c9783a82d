"""Works out which paths an entry of a file list may mean."""

from __future__ import annotations

import posixpath
import re
from functools import lru_cache
from typing import NamedTuple

from recursive_gate.files import join

# The start of an absolute path on the author's machine.
_MACHINE_ROOT = re.compile(
    r"""
      [A-Za-z]:/  # C:/dev/app
    | ~/          # ~/dev/app
    | //          # //server/share
    | /(?:home|Users|tmp|mnt|root|private|workspaces?|work|var|opt|srv)/
    """,
    re.VERBOSE,
)
# The folder of a linked worktree: "/.worktrees/07-login/" in "/dev/.worktrees/07-login/src/a.py".
_WORKTREE_FOLDER = re.compile(r"(?:^|/)\.worktrees/[^/]++/")
# Only this many of an absolute path's last names are tried as a path in the repository.
_MAX_DEPTH = 40


class Reading(NamedTuple):
    """The paths that an entry may mean."""

    paths: tuple[str, ...]  # Relative to the top of the repository, likeliest first.
    tail: str = ""  # If set, the entry may also mean any longer path that ends in this.
    outside: bool = False  # The entry is an absolute path on the author's machine.


@lru_cache(maxsize=8192)
def read_entry(text: str, home: str, folder: str) -> Reading:
    """Return the paths that an entry may mean.

    `home` is the package that the run belongs to, and `folder` contains the entry's document.
    With the home `web`:

        src/a.py        web/src/a.py, src/a.py, or any path that ends in src/a.py
        /src/a.py       src/a.py or web/src/a.py
        .../a.py        any path that ends in a.py
        /home/me/a.py   home/me/a.py, me/a.py or a.py
    """
    text = text.replace("\\", "/").removeprefix("{project-root}")
    if ".worktrees/" in text:
        worktree = _WORKTREE_FOLDER.search(text)
        if worktree:
            text = "/" + text[worktree.end() :]

    if _MACHINE_ROOT.match(text):
        return _read_machine_path(text)
    if text.startswith(".../"):
        return Reading((), tail=text.removeprefix(".../"))

    # Normalizing drops the trailing slash that marks a folder, so it is put back below.
    path = posixpath.normpath(text.lstrip("/") or ".")
    tail = ""
    if path.startswith("../"):
        paths = _resolve_parent_path(path, home, folder)
    elif text.startswith("/"):
        paths = [path, *_in_home(path, home)]
    else:
        paths = [*_in_home(path, home), path]
        tail = path

    if text.endswith("/"):
        paths = [f"{option}/" for option in paths]
    return Reading(tuple(paths), tail)


def _read_machine_path(text: str) -> Reading:
    """Return every end of an absolute path, since the checkout may begin at any of its folders."""
    names = text.lstrip("/").split("/")[-_MAX_DEPTH:]
    paths = tuple("/".join(names[start:]) for start in range(len(names)))
    return Reading(paths, outside=True)


def _resolve_parent_path(path: str, home: str, folder: str) -> list[str]:
    """Resolve `../a.py` from the document, from the home, and with the dots left out."""
    paths = []
    for start in (folder, home):
        resolved = posixpath.normpath(join(start, path))
        if not resolved.startswith("../"):
            paths.append(resolved)
    paths.append("/".join(name for name in path.split("/") if name != ".."))
    return paths


def _in_home(path: str, home: str) -> list[str]:
    if not home:
        return []
    return [join(home, path)]
