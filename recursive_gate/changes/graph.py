"""The shape of a range of commits."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from recursive_gate.files import Delta
from recursive_gate.matching.change import Commits
from recursive_gate.repo.objects import Commit
from recursive_gate.repo.repository import Repository
from recursive_gate.repo.snapshot import Snapshot

_DIFFS_AT_ONCE = 256
_SHARED_BRANCH = "(?:main|master|trunk|develop)"
_PULL = re.compile(rf"Merge (?:branch '{_SHARED_BRANCH}' of |remote-tracking branch '[^/']+/{_SHARED_BRANCH}')")


def is_pull(subject: str) -> bool:
    """By git's own subject. Whoever could forge that could as well push the commits unmerged."""
    return bool(_PULL.match(subject))


def holds_merges(commits: Sequence[Commit]) -> bool:
    """Whether branches were merged into this branch, other than its base."""
    return bool(merged_by_each(first_parent_chain(commits), commits))


def first_parent_chain(commits: Sequence[Commit]) -> list[Commit]:
    """From the last of `commits` back, as far as they reach."""
    by_id = {commit.id: commit for commit in commits}
    chain = list(commits[-1:])
    while chain and chain[-1].parents and chain[-1].parents[0] in by_id:
        chain.append(by_id[chain[-1].parents[0]])
    return chain


def non_merge_changes(repo: Repository, commits: Sequence[Commit]) -> Commits:
    plain = [commit for commit in commits if len(commit.parents) <= 1]
    return list(zip([commit.id for commit in plain], list(repo.changes_of(plain)), strict=True))


def only_new(deltas: Sequence[Delta], snapshot: Snapshot, landed: Sequence[str]) -> list[Delta]:
    """Leaves out what a merge takes unchanged from commits that have already landed."""
    for commit in landed:
        differing = {delta.path for delta in snapshot.changes_since(commit)}
        deltas = [delta for delta in deltas if delta.path in differing]
    return list(deltas)


def with_changes(repo: Repository, chain: Sequence[Commit]) -> Iterator[tuple[Commit, list[Delta]]]:
    for start in range(0, len(chain), _DIFFS_AT_ONCE):
        some = chain[start : start + _DIFFS_AT_ONCE]
        yield from zip(some, list(repo.changes_of(some)), strict=True)


def merged_by_each(chain: Sequence[Commit], commits: Sequence[Commit]) -> dict[str, list[Commit]]:
    """The side commits that each merge on the chain brings in, parents first."""
    by_id = {commit.id: commit for commit in commits}
    places = {commit: place for place, commit in enumerate(by_id)}
    seen = {commit.id for commit in chain}
    merged = {}
    for merge in reversed(chain):
        side = []
        pending = list(merge.parents[1:])
        while pending:
            commit = pending.pop()
            if commit in by_id and commit not in seen:
                seen.add(commit)
                side.append(by_id[commit])
                pending += by_id[commit].parents
        if side:
            merged[merge.id] = sorted(side, key=lambda commit: places[commit.id])
    return merged
