"""Which files history has deleted."""

from __future__ import annotations

from collections.abc import Collection

from recursive_gate.repo.repository import Repository


def deleted_before(repo: Repository, commit: str, paths: Collection[str]) -> set[str]:
    """Those of `paths` that `commit` or one of its first parents deleted."""
    wanted = {path for path in paths if path.isprintable()}
    if not wanted:
        return set()
    commits = repo.objects.commits(repo.walks.touching(["--first-parent"], [commit], wanted))
    return {delta.path for deltas in repo.changes_of(commits) for delta in deltas if not delta.new} & wanted
