"""The shape of a range of commits."""

from __future__ import annotations

import re
from collections.abc import Sequence

from recursive_gate.files import Delta
from recursive_gate.repo.objects import Commit
from recursive_gate.repo.repository import Repository
from recursive_gate.repo.snapshot import Snapshot

_SHARED_BRANCH = "(?:main|master|trunk|develop)"
_PULL = re.compile(rf"Merge (?:branch '{_SHARED_BRANCH}' of |remote-tracking branch '[^/']+/{_SHARED_BRANCH}')")


def is_pull(subject: str) -> bool:
    return bool(_PULL.match(subject))


def first_parent_chain(commits: Sequence[Commit]) -> list[Commit]:
    """The last of `commits` and its first parents among them, oldest first."""
    by_id = {commit.id: commit for commit in commits}
    chain = list(commits[-1:])
    while chain and chain[-1].parents and chain[-1].parents[0] in by_id:
        chain.append(by_id[chain[-1].parents[0]])
    return chain[::-1]


def merged_by_each(chain: Sequence[Commit], commits: Sequence[Commit]) -> dict[str, list[Commit]]:
    """The side commits that each merge on the chain brings in, parents first."""
    by_id = {commit.id: commit for commit in commits}
    places = {commit: place for place, commit in enumerate(by_id)}
    seen = {commit.id for commit in chain}
    merged = {}
    for merge in chain:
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


def non_merge_changes(repo: Repository, commits: Sequence[Commit]) -> list[tuple[str, list[Delta]]]:
    plain = [commit for commit in commits if len(commit.parents) <= 1]
    return list(zip([commit.id for commit in plain], list(repo.changes_of(plain)), strict=True))


def written_by_merge(merge: Snapshot, first: str | None, others: Sequence[str]) -> list[Delta]:
    """What a merge itself writes or drops. A file that both sides changed is one of those changes, not a third."""
    repo = merge.repo
    deltas = {delta.path: delta for delta in merge.changes_since(first)}
    for other in others:
        fork = repo.merge_base(other, [first]) if first else None
        ours = {delta.path for delta in repo.changes(fork, first)}
        for theirs in repo.changes(fork, other):
            written = deltas.pop(theirs.path, None)
            result = written.new if written else theirs.old
            if theirs.path not in ours and result != theirs.new:
                deltas[theirs.path] = Delta(theirs.path, theirs.new, result)
    return sorted(deltas.values(), key=lambda delta: delta.path)
