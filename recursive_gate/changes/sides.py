"""The repository on one side of a step, read only as far as someone asks."""

from __future__ import annotations

import re
from collections.abc import Collection
from functools import cached_property

from recursive_gate.documents.document import Listing
from recursive_gate.files import Tree, basename
from recursive_gate.repo.deletions import deleted_before
from recursive_gate.repo.lineage import later_names
from recursive_gate.repo.snapshot import Snapshot
from recursive_gate.runs.kinds import ADDENDUM
from recursive_gate.runs.record import Record
from recursive_gate.runs.run import Member, Run
from recursive_gate.store.runs import RunStore


class StoredSide:
    def __init__(self, store: RunStore, tree: Snapshot, record: Record | None = None) -> None:
        """With no `record`, it is the one that history gives the snapshot's commit."""
        self._store = store
        self._record = record
        self._runs: dict[str, Run | None] = {}
        self.tree = tree

    @classmethod
    def at(cls, store: RunStore, commit: str | None) -> StoredSide:
        return cls(store, Snapshot(store.repo, commit))

    @cached_property
    def record(self) -> Record:
        return self._record or self._store.history.at(self.tree.commit)

    def run(self, folder: str) -> Run | None:
        if folder not in self._runs:
            self._runs[folder] = self._store.run(self.record, folder)
        return self._runs[folder]

    def run_around(self, path: str) -> Run | None:
        runs = (self.run(site.folder) for site in self._store.locator.run_locations(path))
        return next((run for run in runs if run and run.layout), None)

    def listing(self, member: Member) -> Listing:
        if not member.document or not member.document.readable:
            return Listing()
        headings = self._store.settings.headings
        return self._store.texts.listing(member.version.blob, member.kind == ADDENDUM, headings, member.form)

    def tree_before_run(self, folder: str) -> Tree | None:
        run = self.run(folder)
        if run is None or not run.opened:
            return None
        repo = self._store.repo
        return Snapshot(repo, repo.objects.commit(run.opened).first_parent)

    def once_held(self, paths: Collection[str]) -> set[str]:
        return deleted_before(self._store.repo, self.tree.commit, paths) if self.tree.commit else set()

    def later_names(self, paths: Collection[str]) -> dict[str, str]:
        """What those of `paths` that an earlier commit renamed are called here."""
        return later_names(self._store.repo, self.tree.commit, paths) if self.tree.commit else {}

    def final_folder(self, run: Run) -> str:
        """Where an earlier state of a run has since been moved to."""
        folder = run.folder
        for name in run.phases:
            while (there := self.record.folder(folder)) and name in there.seals and there.seals[name].moved_to:
                folder = there.seals[name].moved_to
        return self.archived_as(folder) or folder

    def archived_as(self, folder: str) -> str | None:
        """Where a run that only an archive seals has gone. No seal points there, but it keeps its name."""
        site = self._store.locator.run_location(folder) if self.record.lazy_folder(folder) is None else None
        if site is None or site.layout is None:
            return None
        found = self._archive.get((site.layout.name, site.home, basename(folder)), [])
        return found[0] if len(found) == 1 else None

    @cached_property
    def _archive(self) -> dict[tuple[str, str, str], list[str]]:
        folders: dict[tuple[str, str, str], list[str]] = {}
        for folder, _ in self.record.lazy_folders():
            site = self._store.locator.run_location(folder)
            if site and site.layout and site.is_archive:
                undated = re.sub(r"^\d{4}-\d\d-\d\d-", "", basename(folder))
                for name in {undated, basename(folder)}:
                    folders.setdefault((site.layout.name, site.home, name), []).append(folder)
        return folders
