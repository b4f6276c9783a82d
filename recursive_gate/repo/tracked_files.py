"""Moves tracked files, and finds out which new files git will not track."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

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
