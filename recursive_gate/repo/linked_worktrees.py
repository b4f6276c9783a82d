"""Finds the repository's other working trees, as made by `git worktree add`."""

from __future__ import annotations

import os
from collections.abc import Iterator

from recursive_gate.repo.git import to_os_path
from recursive_gate.repo.repository import Repository


def other_worktrees(repo: Repository) -> Iterator[str]:
    """Yield the folder of each working tree that is still on disk, except the current one."""
    # Most repositories have no other working tree. This saves them a git process.
    if not os.path.isdir(os.path.join(repo.common_dir, "worktrees")):
        return

    output = to_os_path(repo.git.run("worktree", "list", "--porcelain"))
    for entry in output.split("\n\n"):
        first_line, *attributes = entry.split("\n")
        folder = first_line.removeprefix("worktree ")
        if not folder or "bare" in attributes:
            continue
        if not os.path.exists(os.path.join(folder, ".git")):
            continue
        if not os.path.samefile(folder, repo.top):
            yield folder


def main_worktree(repo: Repository) -> str:
    """Return the working tree that holds the `.git` folder. If none does, return this one."""
    folder, name = os.path.split(os.path.realpath(repo.common_dir))
    if name == ".git":
        return folder
    return repo.top
