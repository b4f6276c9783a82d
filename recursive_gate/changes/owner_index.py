"""Looks up who owns a file's change anywhere in history, for the `why` command.

Running the ownership pass on a long history takes too long for one question. So it runs on one
block of commits at a time, when that block is first needed, and the result is cached.
"""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from recursive_gate.changes.branches import Fork
from recursive_gate.changes.build import build_changes, load_head
from recursive_gate.changes.grouping.cutting import LOOK_BACK
from recursive_gate.changes.ranges import CommitRange, LoadedRange
from recursive_gate.model.change import FileStatus, OwnedFile
from recursive_gate.repo import graph
from recursive_gate.store import codec
from recursive_gate.store.runs import RunStore
from recursive_gate.store.session import Session

# The number of first-parent commits in a block. Blocks are counted from the root, so that a new
# commit leaves the older ones as they are.
BLOCK = 200


class CachedClaim(NamedTuple):
    """A `Claim` as plain values: where a file list names a file."""

    folder: str  # The run's folder.
    name: str  # The document's name in that folder.
    blob: str
    line: int
    commit: str  # The commit that wrote the list.


class CachedOwner(NamedTuple):
    """An `OwnedFile` as plain values, which the cache can store."""

    status: FileStatus
    commits: tuple[str, ...]  # The commits that changed it, and the steps that they landed in.
    folders: tuple[str, ...]  # Those of its runs.
    mentions: tuple[CachedClaim, ...]  # The most explicit first.
    resolved_in: str | None

    @classmethod
    def of(cls, file: OwnedFile) -> CachedOwner:
        mentions = []
        for claim in sorted(
            file.claims, key=lambda claim: (claim.is_broad, not claim.entry.is_claimed)
        ):
            mention = CachedClaim(
                folder=claim.run.folder,
                name=claim.member.name,
                blob=claim.member.version.blob,
                line=claim.entry.line,
                commit=claim.member.version.commit,
            )
            mentions.append(mention)
        return cls(
            status=file.status,
            commits=(*file.commits, *file.steps),
            folders=tuple(run.folder for run in file.runs),
            mentions=tuple(mentions),
            resolved_in=file.resolved_in,
        )


class OwnerIndex:
    """The owners of all changes in the history of `tip`."""

    def __init__(self, session: Session, store: RunStore, tip: str) -> None:
        self._session = session
        self._store = store
        self._tip = tip
        self._blocks: dict[int, dict[str, bytes]] = {}

        commits = graph.ancestry(session.repo, tip)
        self._topological_index = {commit.id: index for index, commit in enumerate(commits)}
        self._chain = graph.first_parent_chain(commits)

        # For every commit, the index in `_chain` of the commit with which it landed.
        self._landing_index = {commit.id: index for index, commit in enumerate(self._chain)}
        for merge, merged in graph.merged_by_each(self._chain, commits).items():
            for commit in merged:
                self._landing_index[commit.id] = self._landing_index[merge]

    def landing_order(self, commit: str) -> tuple[int, int]:
        """Return a key that sorts commits as they landed, oldest first, uncommitted work last."""
        landing_index = self._landing_index.get(commit, len(self._chain))
        return landing_index, self._topological_index.get(commit, 0)

    def landing_commit(self, commit: str) -> str:
        """Return the first-parent commit with which a commit landed: itself, or a merge."""
        return self._chain[self._landing_index[commit]].id

    def owner(self, commit: str, names: Sequence[str]) -> CachedOwner | None:
        """Return the owner of a file's change in a commit.

        `names` are all that the file has had, since a branch's net change may use any of them.
        """
        number = self._landing_index[commit] // BLOCK
        if number not in self._blocks:
            self._blocks[number] = self._load_block(number)
        block = self._blocks[number]

        candidates: list[CachedOwner] = []
        for name in names:
            if name in block:
                candidates += codec.loads(block[name])

        for wanted in (commit, self.landing_commit(commit)):
            for owner in candidates:
                if wanted in owner.commits:
                    return owner
        return None

    def _load_block(self, number: int) -> dict[str, bytes]:
        """Return a block's owners by path, still encoded: a question is about one of thousands."""
        first, last = self._indexes_to_judge(number)
        base = self._chain[first].first_parent
        tip = self._chain[last].id

        key = self._cache_key(base, tip)
        return self._session.cache.get_or_compute(key, lambda: self._find_owners(base, tip))

    def _cache_key(self, base: str | None, tip: str) -> str:
        other_inputs = ascii((self._store.settings, sorted(self._session.repo.shallow)))
        digest = hashlib.blake2b(other_inputs.encode(), digest_size=8).hexdigest()
        return f"owners {base} {tip} {digest}"

    def _find_owners(self, base: str | None, tip: str) -> dict[str, bytes]:
        snapshot = self._session.commit_snapshot(tip)
        commit_range = CommitRange(snapshot, Fork("", base, base), steps=True, is_audit=True)
        loaded = LoadedRange(self._session, commit_range)
        head = load_head(self._store, commit_range)

        by_path: dict[str, list[CachedOwner]] = {}
        for change in build_changes(self._store, loaded, head):
            for file in change.files:
                by_path.setdefault(file.path, []).append(CachedOwner.of(file))
        return {path: codec.dumps(owners) for path, owners in by_path.items()}

    def _indexes_to_judge(self, number: int) -> tuple[int, int]:
        """Return the first and last index in `_chain` that can affect the files of a block.

        That is the block and the whole of each run that comes near it, with a margin of LOOK_BACK.
        """
        start = number * BLOCK - LOOK_BACK
        end = (number + 1) * BLOCK + LOOK_BACK
        first, last = start, end
        for run_start, run_end in self._run_spans:
            if run_start <= end and run_end >= start:
                first = min(first, run_start - LOOK_BACK)
                last = max(last, run_end + LOOK_BACK)
        return max(first, 0), min(last, len(self._chain) - 1)

    @cached_property
    def _run_spans(self) -> list[tuple[int, int]]:
        """Return the indexes in `_chain` at which each run was opened and last written to."""
        spans = []
        for _, lazy_folder in self._store.history.at(self._tip).lazy_folders():
            folder = lazy_folder.folder
            if folder.opened not in self._landing_index:
                continue
            start = end = self._landing_index[folder.opened]
            for version in folder.files.values():
                end = max(end, self._landing_index.get(version.commit, 0))
            spans.append((start, end))
        return spans
