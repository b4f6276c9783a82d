"""The shape of a range of commits: its first-parent chain, and what its merges add."""

from __future__ import annotations

import re
from collections.abc import Sequence

from recursive_gate.files import Delta
from recursive_gate.repo.objects import Commit
from recursive_gate.repo.repository import Repository
from recursive_gate.repo.snapshot import Snapshot

_SHARED_BRANCH = "(?:main|master|trunk|develop)"
# The subject that git writes for a pull: "Merge branch 'main' of github.com:acme/app", or
# "Merge remote-tracking branch 'origin/main'".
_PULL_SUBJECT = re.compile(
    rf"Merge branch '{_SHARED_BRANCH}' of |Merge remote-tracking branch '[^/']+/{_SHARED_BRANCH}'"
)


def is_pull(subject: str) -> bool:
    """Return whether a commit's subject says that it pulls a shared branch."""
    return bool(_PULL_SUBJECT.match(subject))


def ancestry(repo: Repository, tip: str) -> list[Commit]:
    """Return a commit and all its ancestors, parents first.

    Their trees are left empty, which makes this several times quicker than a full walk.
    """
    output = repo.git.run("rev-list", "--topo-order", "--reverse", "--parents", tip, "--")
    commits = []
    for line in output.splitlines():
        commit, *parents = line.split()
        commits.append(Commit(commit, "", tuple(parents)))
    return commits


def first_parent_ids(repo: Repository, tips: Sequence[str], excluded: str | None) -> frozenset[str]:
    """Return the commits on the first-parent chains of `tips` that `excluded` does not reach."""
    revisions = list(tips)
    if excluded:
        revisions.append(f"^{excluded}")
    return frozenset(commit.id for commit in repo.walk("--first-parent", *revisions))


def first_parent_chain(commits: Sequence[Commit]) -> list[Commit]:
    """Return the last of `commits` and its first parents among them, oldest first."""
    if not commits:
        return []
    by_id = {commit.id: commit for commit in commits}
    commit = commits[-1]
    chain = [commit]
    while commit.parents and commit.parents[0] in by_id:
        commit = by_id[commit.parents[0]]
        chain.append(commit)
    chain.reverse()
    return chain


def merged_by_each(chain: Sequence[Commit], commits: Sequence[Commit]) -> dict[str, list[Commit]]:
    """Return, for each merge on the chain, those of `commits` that it adds, parents first.

    A commit counts for the first merge that reaches it. A merge that adds none is left out.
    """
    by_id = {commit.id: commit for commit in commits}
    indexes = {commit_id: index for index, commit_id in enumerate(by_id)}
    seen = {commit.id for commit in chain}

    merged_by = {}
    for merge in chain:
        merged = []
        pending = list(merge.parents[1:])
        while pending:
            commit_id = pending.pop()
            if commit_id in by_id and commit_id not in seen:
                seen.add(commit_id)
                merged.append(by_id[commit_id])
                pending += by_id[commit_id].parents
        if merged:
            merged_by[merge.id] = sorted(merged, key=lambda commit: indexes[commit.id])
    return merged_by


def fork_points(chain: Sequence[Commit], merged_by: dict[str, list[Commit]]) -> dict[str, str]:
    """Return the merge base of each merge whose branch left the chain once, and never caught up.

    That is most merges, and it saves asking git about each.
    """
    on_chain = {commit.first_parent for commit in chain}
    forks = {}
    for merge in chain:
        merged = merged_by.get(merge.id, [])
        outside: set[str] = set()
        for commit in merged:
            outside.update(commit.parents)
        outside.difference_update(commit.id for commit in merged)
        if len(merge.parents) == 2 and len(outside) == 1 and outside <= on_chain:
            forks[merge.id] = outside.pop()
    return forks


def with_changes(repo: Repository, commits: Sequence[Commit]) -> list[tuple[Commit, list[Delta]]]:
    """Return each commit with its diff against its first parent.

    All diffs are read at once, so the caller is free to run git while it loops over them.
    """
    return list(zip(commits, repo.changes_of(commits), strict=True))


def non_merge_changes(repo: Repository, commits: Sequence[Commit]) -> list[tuple[str, list[Delta]]]:
    """Return the id and the diff of each commit that is not a merge."""
    non_merges = [commit for commit in commits if len(commit.parents) <= 1]
    return [(commit.id, deltas) for commit, deltas in with_changes(repo, non_merges)]


def own_changes(repo: Repository, commits: Sequence[Commit]) -> list[tuple[str, list[Delta]]]:
    """Return the id of each commit, with what it writes itself.

    For a merge, that leaves out what it takes in. A merge that writes nothing is left out.
    """
    plain_changes = dict(non_merge_changes(repo, commits))
    changes = []
    for commit in commits:
        if commit.id in plain_changes:
            changes.append((commit.id, plain_changes[commit.id]))
            continue
        deltas = merge_edits(Snapshot(repo, commit.id), commit.first_parent, commit.parents[1:])
        if deltas:
            changes.append((commit.id, deltas))
    return changes


def merge_edits(
    merge: Snapshot, first: str | None, others: Sequence[str], fork: str | None = None
) -> list[Delta]:
    """Return what a merge itself writes or drops. See `merges.written_by_merge`."""
    # Imported here, so that the commit hook loads it only on a branch that has a merge.
    from recursive_gate.repo.merges import written_by_merge

    return written_by_merge(merge, first, others, fork)
