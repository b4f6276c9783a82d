"""Finds files that were deleted earlier in history."""

from __future__ import annotations

from collections.abc import Collection

from recursive_gate.repo.repository import Repository


def deleted_before(repo: Repository, commit: str, paths: Collection[str]) -> set[str]:
    """Return those of `paths` that were deleted in the first-parent history of `commit`."""
    wanted = {path for path in paths if path.isprintable()}
    if not wanted:
        return set()

    commit_ids = repo.walks.touching(["--first-parent"], [commit], wanted)
    deleted = set()
    for deltas in repo.changes_of(repo.objects.commits(commit_ids)):
        for delta in deltas:
            if not delta.new and delta.path in wanted:
                deleted.add(delta.path)
    return deleted
