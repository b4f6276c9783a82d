"""The ownership pass over a whole history, made a block at a time as it is asked for, and cached."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from recursive_gate.changes.branches import Fork
from recursive_gate.changes.build import build_changes, load_head
from recursive_gate.changes.grouping.cutting import LOOK_BACK
from recursive_gate.changes.ranges import CommitRange, LoadedRange
from recursive_gate.model.change import FileStatus, Owned
from recursive_gate.repo import graph
from recursive_gate.repo.objects import Commit
from recursive_gate.store import codec
from recursive_gate.store.runs import RunStore
from recursive_gate.store.session import Session

# First-parent commits, counted from the root, so that a new commit leaves older blocks as they are.
BLOCK = 200


class Mention(NamedTuple):
    """An entry of a file list."""

    folder: str
    name: str
    blob: str
    line: int
    commit: str  # The one that wrote the list.


class Owner(NamedTuple):
    """An `Owned` file as plain values, which the cache can keep."""

    status: FileStatus
    commits: tuple[str, ...]  # Those that changed it, and the steps that they landed in.
    folders: tuple[str, ...]
    mentions: tuple[Mention, ...]
    resolved_in: str | None

    @classmethod
    def of(cls, file: Owned) -> Owner:
        mentions = (
            Mention(run.folder, member.name, member.version.blob, entry.line, member.version.commit)
            for run, member, entry, _ in sorted(file.claims, key=lambda claim: (claim.is_broad, not claim.entry.firm))
        )
        folders = tuple(run.folder for run in file.runs)
        return cls(file.status, (*file.commits, *file.steps), folders, tuple(mentions), file.resolved_in)


class OwnerIndex:
    def __init__(self, session: Session, store: RunStore, tip: str) -> None:
        self._session = session
        self._store = store
        self._tip = tip
        commits = _ancestry(session, tip)
        self._chain = graph.first_parent_chain(commits)
        self._steps = {commit.id: place for place, commit in enumerate(self._chain)}
        for merge, side in graph.merged_by_each(self._chain, commits).items():
            self._steps.update(dict.fromkeys((commit.id for commit in side), self._steps[merge]))
        self._places = {commit.id: place for place, commit in enumerate(commits)}
        self._blocks: dict[int, dict[str, bytes]] = {}

    def age(self, commit: str) -> tuple[int, int]:
        """Sorts commits as they landed, oldest first. Uncommitted work comes last."""
        return self._steps.get(commit, len(self._chain)), self._places.get(commit, 0)

    def landing(self, commit: str) -> str:
        """The first-parent commit that brought it."""
        return self._chain[self._steps[commit]].id

    def owner(self, commit: str, names: Sequence[str]) -> Owner | None:
        """Of a file's change in that commit. A branch's net change may know the file by another of its `names`."""
        number = self._steps[commit] // BLOCK
        if number not in self._blocks:
            self._blocks[number] = self._load(number)
        table = self._blocks[number]
        candidates: list[Owner] = [owner for name in names if name in table for owner in codec.loads(table[name])]
        for wanted in (commit, self.landing(commit)):
            for owner in candidates:
                if wanted in owner.commits:
                    return owner
        return None

    def _load(self, number: int) -> dict[str, bytes]:
        """By path. Each file's owners stay encoded, since a question is about one file in thousands."""
        session = self._session
        first, last = self._stretch_around(number)
        base, tip = self._chain[first].first_parent, self._chain[last].id
        circumstances = ascii((self._store.settings, sorted(session.repo.shallow)))
        key = f"owners {base} {tip} {hashlib.blake2b(circumstances.encode(), digest_size=8).hexdigest()}"
        table: dict[str, bytes] | None = session.cache.get(key)
        if table is None:
            commit_range = CommitRange(session.commit(tip), Fork("", base, base), steps=True, is_audit=True)
            owners: dict[str, list[Owner]] = {}
            for change in build_changes(
                self._store, LoadedRange(session, commit_range), load_head(self._store, commit_range)
            ):
                for file in change.files:
                    owners.setdefault(file.path, []).append(Owner.of(file))
            table = {path: codec.dumps(found) for path, found in owners.items()}
            session.cache.put(key, table)
        return table

    def _stretch_around(self, number: int) -> tuple[int, int]:
        """A block, with the whole life of each run that comes near it: no other step bears on its files."""
        start, end = number * BLOCK - LOOK_BACK, (number + 1) * BLOCK + LOOK_BACK
        first, last = start, end
        for begun, ended in self._lives:
            if begun <= end and ended >= start:
                first, last = min(first, begun - LOOK_BACK), max(last, ended + LOOK_BACK)
        return max(first, 0), min(last, len(self._chain) - 1)

    @cached_property
    def _lives(self) -> list[tuple[int, int]]:
        """For each run, the step that opened it and the last that wrote one of its documents."""
        lives = []
        for _, slot in self._store.history.at(self._tip).lazy_folders():
            folder = slot.folder
            if folder.opened in self._steps:
                commits = [folder.opened, *(held.commit for held in folder.files.values())]
                lives.append((self._steps[folder.opened], max(self._steps.get(commit, 0) for commit in commits)))
        return lives


def _ancestry(session: Session, tip: str) -> list[Commit]:
    """Parents first, and without their trees: several times quicker than a full walk."""
    lines = session.repo.git.run("rev-list", "--topo-order", "--reverse", "--parents", tip, "--").splitlines()
    return [Commit(ids[0], "", tuple(ids[1:])) for ids in map(str.split, lines)]
