"""The repository before or after a step."""

from __future__ import annotations

import re
from collections.abc import Collection
from functools import cached_property

from recursive_gate.documents.document import Listing
from recursive_gate.files import Tree, basename
from recursive_gate.repo.lineage import deleted_before, later_names
from recursive_gate.repo.snapshot import Snapshot
from recursive_gate.runs.kinds import ADDENDUM
from recursive_gate.runs.member import Member
from recursive_gate.runs.record import Record
from recursive_gate.runs.run import Run
from recursive_gate.store.runs import RunStore

# The date that archiving puts before a run's name: "2025-01-31-" in "2025-01-31-add-login".
_DATE_PREFIX = r"^\d{4}-\d\d-\d\d-"


class StoredSide:
    """A snapshot's files and runs, read from the store on first use.

    It implements `model.change.Side`, which is all that the rules see of it.
    """

    def __init__(self, store: RunStore, tree: Snapshot, record: Record | None = None) -> None:
        """`record` defaults to the one that history gives the snapshot's commit."""
        self._store = store
        self._record = record
        self._runs: dict[str, Run | None] = {}
        self.tree = tree

    @classmethod
    def at(cls, store: RunStore, commit: str | None) -> StoredSide:
        """Return the repository at a commit. None stands for an empty repository."""
        return cls(store, Snapshot(store.repo, commit))

    @cached_property
    def record(self) -> Record:
        """Return all runs' documents and seals."""
        return self._record or self._store.history.at(self.tree.commit)

    def run(self, folder: str) -> Run | None:
        """Return the run in a folder, or None if the record has no such folder."""
        if folder not in self._runs:
            self._runs[folder] = self._store.run(self.record, folder)
        return self._runs[folder]

    def run_around(self, path: str) -> Run | None:
        """Return the run whose folder contains `path`."""
        for location in self._store.locator.run_locations(path):
            run = self.run(location.folder)
            if run and run.layout:
                return run
        return None

    def listing(self, member: Member) -> Listing:
        """Return a document's file list, which is empty if the document is gone or unreadable."""
        if not member.document or not member.document.readable:
            return Listing()
        is_addendum = member.kind == ADDENDUM
        headings = self._store.settings.headings
        return self._store.texts.listing(member.version.blob, is_addendum, headings, member.form)

    def tree_before_run(self, folder: str) -> Tree | None:
        """Return the files as they were before the commit that opened a run, if one has."""
        run = self.run(folder)
        if run is None or not run.opened:
            return None
        repo = self._store.repo
        return Snapshot(repo, repo.objects.commit(run.opened).first_parent)

    def deleted_earlier(self, paths: Collection[str]) -> set[str]:
        """Return those of `paths` that an earlier commit deleted."""
        if not self.tree.commit:
            return set()
        return deleted_before(self._store.repo, self.tree.commit, paths)

    def later_names(self, paths: Collection[str]) -> dict[str, str]:
        """Return the present name of each of `paths` that an earlier commit renamed."""
        if not self.tree.commit:
            return {}
        return later_names(self._store.repo, self.tree.commit, paths)

    def final_folder(self, run: Run) -> str:
        """Return the folder that a run from an earlier commit has here, after any moves."""
        folder = run.folder
        for name in run.phases:
            folder = self._follow_moves(folder, name)
        return self.archived_as(folder) or folder

    def _follow_moves(self, path: str, name: str) -> str:
        """Return the folder that the sealed document `name` has moved to from the one at `path`."""
        while True:
            folder = self.record.folder(path)
            if not folder or name not in folder.seals or not folder.seals[name].moved_to:
                return path
            path = folder.seals[name].moved_to

    def archived_as(self, folder: str) -> str | None:
        """Return the folder in the archive that a run has gone to, if there is exactly one.

        This is for a run that only archiving seals. No seal points there, but it keeps its name.
        """
        if self.record.lazy_folder(folder) is not None:
            return None
        location = self._store.locator.run_location(folder)
        if location is None or location.layout is None:
            return None

        key = (location.layout.name, location.home, basename(folder))
        candidates = self._archived_folders.get(key, [])
        if len(candidates) != 1:
            return None
        return candidates[0]

    @cached_property
    def _archived_folders(self) -> dict[tuple[str, str, str], list[str]]:
        """Return archived folders by layout, home and name. The name may leave out the date."""
        folders: dict[tuple[str, str, str], list[str]] = {}
        for folder, _ in self.record.lazy_folders():
            location = self._store.locator.run_location(folder)
            if not (location and location.layout and location.is_archive):
                continue
            full_name = basename(folder)
            for name in {full_name, re.sub(_DATE_PREFIX, "", full_name)}:
                folders.setdefault((location.layout.name, location.home, name), []).append(folder)
        return folders
