"""The paths that an entry of a file list may mean."""

from __future__ import annotations

import posixpath
import re
from functools import lru_cache
from typing import NamedTuple

from recursive_gate.files import join

_OUTSIDE = re.compile(r"[A-Za-z]:/|~/|//|/(?:home|Users|tmp|mnt|root|private|workspaces?|work|var|opt|srv)/")
_IN_A_WORKTREE = re.compile(r"(?:^|/)\.worktrees/[^/]++/")
_DEEPEST = 40


class Reading(NamedTuple):
    paths: tuple[str, ...]  # From the top, likeliest first.
    tail: str = ""  # It may also be the end of a longer path.
    outside: bool = False  # An absolute path on the author's machine.


@lru_cache(maxsize=8192)
def read_entry(text: str, home: str, folder: str) -> Reading:
    """`home` is the run's package, and `folder` holds the document that the entry stands in."""
    text = text.replace("\\", "/").removeprefix("{project-root}")
    if ".worktrees/" in text and (worktree := _IN_A_WORKTREE.search(text)):
        text = "/" + text[worktree.end() :]
    if _OUTSIDE.match(text):
        names = text.lstrip("/").split("/")[-_DEEPEST:]
        return Reading(tuple("/".join(names[start:]) for start in range(len(names))), outside=True)
    if text.startswith(".../"):
        return Reading((), text[4:])
    slash = "/" if text.endswith("/") else ""
    path = posixpath.normpath(text.lstrip("/") or ".")
    if path.startswith("../"):
        options = [posixpath.normpath(join(start, path)) for start in (folder, home)]
        options = [option for option in options if not option.startswith("../")]
        options.append("/".join(name for name in path.split("/") if name != ".."))
        return Reading(tuple(option + slash for option in options))
    at_the_top = (path + slash,)
    at_home = (join(home, path) + slash,) if home else ()
    if text.startswith("/"):
        return Reading(at_the_top + at_home)
    return Reading(at_home + at_the_top, path)
