"""Finds the run to name in the hint for a changed file that belongs to no run.

That is a run which is waiting for its summary and whose plan names the file, or else the run
that last listed the file. If no document names the file, the hint names no run.
"""

from __future__ import annotations

import re
from functools import cached_property
from typing import NamedTuple

from recursive_gate.changes.sides import StoredSide
from recursive_gate.documents.text import DOCUMENT_LIMIT
from recursive_gate.files import basename
from recursive_gate.model.readings import read_entry
from recursive_gate.repo.git import encode
from recursive_gate.runs.kinds import ADDENDUM
from recursive_gate.runs.locator import PathLocation
from recursive_gate.runs.run import Run
from recursive_gate.store import unfollowed
from recursive_gate.store.cache import Cache
from recursive_gate.store.runs import RunStore

_ROLES = ("plan", "summary")

# Each file costs a search of the documents, and a large change is seldom a follow-up.
_MAX_FILES = 50
# A common name, such as index.ts, is in most documents. Only this many are parsed for one file.
_MAX_DOCUMENTS_PARSED = 30

# The time in "LockedAt: `2026-02-03T04:05:06Z`". It is not compiled here, as it is seldom used.
_LOCK_TIME = rb"LockedAt\W*([\d:T-]+)"


class _ListDocument(NamedTuple):
    """A document that may name files. In sort order, open plans and later locks come last."""

    is_open_plan: bool
    locked_at: bytes
    location: PathLocation
    blob: str
    content: bytes


def likely_runs(
    store: RunStore, cache: Cache, base: StoredSide, paths: list[str]
) -> dict[str, Run | None]:
    """Return the run that each of the first few paths most likely follows up, if any names it."""
    search = _DocumentSearch(store, cache, base)
    return {path: search.run_for(path) for path in paths[:_MAX_FILES]}


class _DocumentSearch:
    """Searches the documents of one commit, which is the base of a change."""

    def __init__(self, store: RunStore, cache: Cache, base: StoredSide) -> None:
        self._store = store
        self._cache = cache
        self._base = base
        self._documents_digest = unfollowed.documents_digest(store, base.tree)

    def run_for(self, path: str) -> Run | None:
        key = f"likely run {self._documents_digest} {path!a}"
        folder: str | None = self._cache.get(key)
        if folder is None:
            folder = self._search(path)
            self._cache.put(key, folder)
        if not folder:
            return None
        if self._store.history.in_scope(folder):
            return self._base.run(folder)
        return unfollowed.run_as_written(self._store, self._base.tree, folder)

    def _search(self, path: str) -> str:
        """Return the folder of the best document that names the path, or "" if there is none."""
        name = encode(basename(path))
        candidates = [document for document in self._documents if name in document.content]

        retracting_folders = set()
        for document in candidates[:_MAX_DOCUMENTS_PARSED]:
            folder = document.location.folder
            listed, retracted = self._named_paths(document)
            if path in retracted:
                retracting_folders.add(folder)
            elif path in listed and folder not in retracting_folders:
                return folder
        return ""

    def _named_paths(self, document: _ListDocument) -> tuple[set[str], set[str]]:
        """Return the paths that a document lists or plans, and those that it retracts."""
        location = document.location
        run_location = self._store.locator.run_location(location.folder)
        assert run_location
        headings = self._store.settings.headings
        listing = self._store.texts.listing(document.blob, location.kind == ADDENDUM, headings)

        entries = listing.entries
        if document.is_open_plan:
            entries += listing.planned
        listed: set[str] = set()
        for entry in entries:
            listed.update(read_entry(entry.text, run_location.home, location.folder).paths)
        retracted: set[str] = set()
        for entry in listing.retracted:
            retracted.update(read_entry(entry.text, run_location.home, location.folder).paths)
        return listed, retracted

    @cached_property
    def _documents(self) -> list[_ListDocument]:
        """Return the locked summaries and addenda, and the plans that await one, best first."""
        found = []
        tree = self._base.tree
        for location, file in unfollowed.documents_with_roles(self._store, tree, _ROLES):
            is_relevant = location.role in _ROLES or location.kind == ADDENDUM
            if is_relevant and location.sealing.has_lock_header:
                found.append((location, file.blob))

        summarised = {location.folder for location, _ in found if location.role == "summary"}
        locations = {}
        for location, blob in found:
            if location.role != "plan" or location.folder not in summarised:
                locations[blob] = location

        documents = []
        for blob, content in self._store.repo.objects.blobs(list(locations), DOCUMENT_LIMIT):
            lock_time = re.search(_LOCK_TIME, content or b"")
            if content and lock_time:
                location = locations[blob]
                is_plan = location.role == "plan"
                documents.append(_ListDocument(is_plan, lock_time[1], location, blob, content))
        return sorted(documents, reverse=True)
