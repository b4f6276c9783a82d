"""Lists the commits on a branch's first-parent chain that change a file."""

from __future__ import annotations

from recursive_gate.repo.repository import Repository


def first_parent_commits_changing(repo: Repository, tip: str, path: str) -> list[str]:
    """Return the ids of the commits that change `path`, up to `tip` and oldest first."""
    return repo.git.run("rev-list", "--first-parent", "--reverse", tip, "--", path).split()
