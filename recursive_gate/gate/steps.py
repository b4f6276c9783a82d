"""Judges the diff of each first-parent step of a range by itself."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from recursive_gate.files import Delta
from recursive_gate.gate.amends import with_amends
from recursive_gate.gate.history import Progress
from recursive_gate.gate.inspector import Inspector
from recursive_gate.gate.reach import Taken, reach_back
from recursive_gate.repo.objects import Commit
from recursive_gate.repo.repository import Repository
from recursive_gate.repo.snapshot import Snapshot
from recursive_gate.rules.change import Change, Commits, Side
from recursive_gate.rules.finding import Finding
from recursive_gate.rules.registry import judge_change
from recursive_gate.workflow.folders import Record

_DIFFS_AT_ONCE = 256


class Step(NamedTuple):
    commit: Commit
    change: Change
    findings: list[Finding]
    own_paths: set[str]  # Before any reaching back.
    taken: list[Taken]


def judge_steps(
    inspector: Inspector,
    commits: Sequence[Commit],
    *,
    mainline: frozenset[str] = frozenset(),
    landing: bool = False,
    progress: Progress | None = None,
) -> Iterator[Step]:
    """Newest first, since a summary decides what the commits before it were.

    `commits` is the range, parents first. `mainline` is the default branch's first-parent chain.
    """
    if not commits:
        return
    repo, history = inspector.repo, inspector.history
    history.load_all(commits)
    tip = history.at(commits[-1].id)
    by_id = {commit.id: commit for commit in commits}
    chain = first_parent_chain(commits)
    merged = _merged_by_each(chain, by_id)
    accounted_for: dict[str, frozenset[str]] = {}
    for done, (commit, deltas) in enumerate(_with_changes(repo, chain)):
        if progress:
            progress("judging changes", done, len(chain))
        parent, *others = commit.parents or [None]
        # Taking the default branch into another lands nothing: only what the merge itself wrote is new.
        catches_up = bool(others) and commit.id not in mainline and mainline.issuperset(others)
        if catches_up:
            deltas = only_new(repo, deltas, Snapshot(repo, commit.id), [other for other in others if other])
        change = Change(
            inspector,
            deltas,
            Side(history.at(parent), Snapshot(repo, parent)),
            Side(history.at(commit.id), Snapshot(repo, commit.id)),
            partial(non_merge_changes, repo, merged.get(commit.id, [])),
            merge=bool(others) and not catches_up,
            is_step=True,
        )
        change.accounted_for = accounted_for.pop(commit.id, frozenset())
        taken = reach_back(inspector, change, parent, tip) if change.brought and not others else []
        for earlier, files in taken:
            accounted_for[earlier] = accounted_for.get(earlier, frozenset()) | files
        change.merge = change.merge or (landing and _is_left_unfinished(inspector, change, tip))
        findings = [found if found.commit else found._replace(commit=commit.id) for found in judge_change(change)]
        findings = [with_amends(inspector, found, change, tip) for found in findings]
        yield Step(commit, change, findings, {delta.path for delta in deltas}, taken)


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


def only_new(repo: Repository, deltas: Sequence[Delta], snapshot: Snapshot, landed: Sequence[str]) -> list[Delta]:
    """Leaves out what a merge takes unchanged from commits that have already landed."""
    for commit in landed:
        differing = {delta.path for delta in snapshot.changes_since(commit)}
        deltas = [delta for delta in deltas if delta.path in differing]
    return list(deltas)


def _with_changes(repo: Repository, chain: Sequence[Commit]) -> Iterator[tuple[Commit, list[Delta]]]:
    for start in range(0, len(chain), _DIFFS_AT_ONCE):
        some = chain[start : start + _DIFFS_AT_ONCE]
        yield from zip(some, list(repo.changes_of(some)), strict=True)


def _merged_by_each(chain: Sequence[Commit], by_id: dict[str, Commit]) -> dict[str, list[Commit]]:
    """The side commits that each merge on the chain brings in, parents first."""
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


def _is_left_unfinished(inspector: Inspector, change: Change, tip: Record) -> bool:
    """Whether no later step finishes what this one leaves open, or this step finishes it all itself."""
    for run in change.in_play:
        final = inspector.run(tip, run.folder)
        if final and final.exists and not final.has_locked("summary"):
            return True
    for run, member in change.brought:
        final = inspector.run(tip, run.folder)
        last = final.member_at(member.path) if final else None
        if last and not last.locked and last.held.digest == member.held.digest and run.has_locked("summary"):
            return True
    return change.head.record is tip and not any(run.unfinished for run in change.in_play)
