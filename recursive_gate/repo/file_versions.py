"""Finds what some files have held in the commits since a given one."""

from __future__ import annotations

from collections.abc import Collection

from recursive_gate.files import File, basename
from recursive_gate.repo.git import LITERAL_PATHS
from recursive_gate.repo.repository import Repository

# No pathspec mode is on, so that a pathspec can name its own.
_MAGIC_PATHS = dict.fromkeys(LITERAL_PATHS, "0")


def commits_changing(
    repo: Repository, paths: Collection[str], tip: str, since: str | None
) -> list[str]:
    """Return the commits after `since`, up to `tip`, that change any of `paths`.

    Side branches are included. If the clone has no commit `since`, all of history is searched.
    """
    return repo.walks.commits_touching(["--full-history", *_excluding(repo, since)], [tip], paths)


def versions_named(repo: Repository, name: str, tip: str, since: str | None) -> list[File]:
    """Return each file called `name`, in any folder, that was written after `since`, up to `tip`.

    `name` must have no wildcards. For `since`, see `commits_changing`.
    """
    repo.objects.fetch_trees([tip])
    arguments = ["--full-history", tip, *_excluding(repo, since), "--", f":(top,glob)**/{name}"]
    commits = repo.git.run("rev-list", *arguments, env=_MAGIC_PATHS).split()

    files = []
    for deltas in repo.changes_of(repo.objects.commits(commits)):
        for delta in deltas:
            if delta.new and basename(delta.path) == name:
                files.append(delta.new)
    return files


def _excluding(repo: Repository, revision: str | None) -> list[str]:
    commit = revision and repo.objects.resolve(revision)
    if not commit:
        return []
    return [f"^{commit}"]
