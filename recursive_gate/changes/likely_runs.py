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
        folder = self._cache.get_or_compute(key, lambda: self._search(path))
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
        is_addendum = location.kind == ADDENDUM
        listing = self._store.texts.listing(document.blob, is_addendum, headings, location.form)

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
        found = list(unfollowed.documents_with_roles(self._store, self._base.tree, _ROLES))
        summarised = {location.folder for location, _ in found if location.role == "summary"}
        locations = {}
        for location, file in found:
            is_settled_plan = location.role == "plan" and location.folder in summarised
            if _may_name_files(location) and not is_settled_plan:
                locations[file.blob] = location

        documents = []
        for blob, content in self._store.repo.objects.blobs(list(locations), DOCUMENT_LIMIT):
            location = locations[blob]
            lock_time = re.search(_LOCK_TIME, content or b"")
            is_draft = location.sealing.has_lock_header and not lock_time
            if content and not is_draft:
                is_plan = location.role == "plan"
                locked_at = lock_time[1] if lock_time else b""
                documents.append(_ListDocument(is_plan, locked_at, location, blob, content))
        return sorted(documents, reverse=True)


def _may_name_files(location: PathLocation) -> bool:
    # Without a lock time, nothing says which list came last. So only a plan counts there.
    if location.form:
        return location.form.plans_files
    return location.role in _ROLES or location.kind == ADDENDUM
