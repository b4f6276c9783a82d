"""Finds the code of a run that was committed straight to the default branch, before its summary."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from recursive_gate.files import Delta, net_change
from recursive_gate.matching.change import Brought, Change
from recursive_gate.matching.coverage import Coverage
from recursive_gate.repo.objects import Commit
from recursive_gate.runs.record import Record
from recursive_gate.runs.run import Run
from recursive_gate.store.runs import RunStore


class Taken(NamedTuple):
    """An earlier commit that is part of a run, and the files of it that the run answers for."""

    commit: str
    files: frozenset[str]


def reach_back(store: RunStore, change: Change, parent: str | None, tip: Record | None = None) -> list[Taken]:
    """If the change locks a summary and has no code of its own, widens it to the run's earlier commits.

    `tip` is the record at the end of the range, whose later addenda count too.
    """
    runs = [run for run, member in change.brought if member is run.member_for("summary") and member.locked]
    commits = list(_since_opening(store, change.base.record, runs, parent))
    if not commits:
        return []
    later = [pair for run in runs for pair in _later_addenda(store, run, tip)]
    made = list(store.repo.changes_of(commits))
    coverage = Coverage(change, change.lists + later, (delta.path for deltas in made for delta in deltas))
    folders = tuple(f"{run.folder}/" for run in runs)
    taken = [
        (commit, deltas)
        for commit, deltas in zip(commits, made, strict=True)
        if any(delta.path.startswith(folders) or coverage.covers(delta.path) for delta in deltas)
        and not _brings_another_list(store, change, deltas, folders)
    ]
    if change.code:
        # The run was unfinished in these commits, so nothing has judged their code yet.
        in_play = (deltas for _, deltas in taken if any(delta.path.startswith(folders) for delta in deltas))
        strays = (
            delta
            for delta in net_change(in_play)
            if delta.path not in change.deltas and not coverage.covers(delta.path)
        )
        change.strays = {delta.path: (runs[0], delta) for delta in strays if change.is_code(delta.path)}
        return [Taken(commit.id, frozenset(filter(coverage.covers, _paths(deltas)))) for commit, deltas in taken]
    change.reach_back(net_change(deltas for _, deltas in taken), later)
    return [Taken(commit.id, frozenset(_paths(deltas))) for commit, deltas in taken]


def _paths(deltas: Sequence[Delta]) -> list[str]:
    return [delta.path for delta in deltas]


def _since_opening(store: RunStore, base: Record, runs: list[Run], parent: str | None) -> Iterator[Commit]:
    """The non-merge commits since the first of `runs` came into play, oldest first."""
    folders = (base.folder(run.folder) for run in runs)
    openings = {folder.opened for folder in folders if folder and folder.opened}
    commits = []
    for commit in store.repo.first_parents(parent if openings else None):
        # A shallow boundary seems to add every file there is.
        if len(commit.parents) <= 1 and commit.id not in store.repo.shallow:
            commits.append(commit)
        openings.discard(commit.id)
        if not openings:
            break
    return reversed(commits)


def _later_addenda(store: RunStore, run: Run, tip: Record | None) -> list[Brought]:
    final = store.run(tip, run.folder) if tip else None
    if final is None:
        return []
    known = {addendum.held.digest for addendum in run.addenda}
    return [(final, addendum) for addendum in final.addenda if addendum.held.digest not in known and addendum.sound]


def _brings_another_list(store: RunStore, change: Change, deltas: Sequence[Delta], own: tuple[str, ...]) -> bool:
    for delta in deltas:
        place = store.locator.locate(delta.path) if delta.new and not delta.path.startswith(own) else None
        run = store.run(change.head.record, place.folder) if place else None
        member = run.member_at(delta.path) if run else None
        if run and member and run.may_list(member):
            return True
    return False
