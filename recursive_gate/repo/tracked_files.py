"""Moves tracked files, and finds out which new files git will not track."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path

from recursive_gate.repo.git import LITERAL_PATHS
from recursive_gate.repo.repository import Repository


def move(repo: Repository, source: str, target: str) -> None:
    """Move a file or folder and stage the move, creating the target's parent folders."""
    Path(repo.top, target).parent.mkdir(parents=True, exist_ok=True)
    repo.git.run("mv", "--", source, target)


def ignored_among(repo: Repository, paths: Sequence[str]) -> list[str]:
    """Return those of `paths` that are untracked and that git ignores."""
    options = ("-z", "--others", "--ignored", "--exclude-standard")
    output = repo.git.run("ls-files", *options, "--", *paths)
    return [path for path in output.split("\0") if path]


def ignored_by(repo: Repository, ignore_file: str, paths: Sequence[str]) -> list[str]:
    """Return those of `paths` that git would ignore if it also read this file of patterns."""
    output = repo.git.run(
        *("-c", f"core.excludesFile={Path(repo.top, ignore_file)}"),
        *("check-ignore", "--no-index", "-z", "--stdin"),
        stdin=os.fsencode("\0".join(paths)),
        accept=(0, 1),
        env=dict.fromkeys(LITERAL_PATHS, "0"),  # check-ignore accepts no pathspec mode.
    )
    return [path for path in output.split("\0") if path]
