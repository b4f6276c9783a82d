"""Reads runs from the files of one commit, without following their history.

That is enough to say where a run stands, and its cost does not depend on the length of history.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from recursive_gate.documents.text import DOCUMENT_LIMIT
from recursive_gate.files import STEM, Delta, File, basename
from recursive_gate.repo.snapshot import Snapshot
from recursive_gate.runs.locator import PathLocation
from recursive_gate.runs.record import Record
from recursive_gate.runs.run import Run
from recursive_gate.store import codec
from recursive_gate.store.cache import Cache
from recursive_gate.store.runs import RunStore

# "Status: `LOCKED`" near the top of a document. Any other way to write it only costs a parse.
_LOCKED_STATUS = rb"(?m)^Status: `?LOCKED\b"
_HEADER_BYTES = 1000


def root_folders(store: RunStore, tree: Snapshot) -> list[str]:
    """Return the folders that may hold runs in a commit. "" stands for the whole repository."""
    assert tree.commit
    scope = store.scopes.scope_for([tree.commit])
    if scope is None:
        return [""]
    return sorted(scope)


def documents_digest(store: RunStore, tree: Snapshot) -> str:
    """Return a hash for cache keys, which stays the same for as long as no document changes."""
    roots = [(root, tree.file(root)) for root in root_folders(store, tree)]
    return codec.digest(ascii((roots, store.settings)))


def documents_with_roles(
    store: RunStore, tree: Snapshot, roles: Iterable[str]
) -> Iterator[tuple[PathLocation, File]]:
    """Yield the phase documents that have one of these roles, and all addenda."""
    endings: tuple[str, ...] = ()
    for layout in store.settings.layouts:
        for phase in layout.phases:
            if phase.role in roles:
                endings += (phase.file.removeprefix(STEM),)

    files: dict[str, File] = {}
    for root in root_folders(store, tree):
        files.update(tree.files_under(root))
    for path, file in files.items():
        # Looking at the name first spares locating most paths, which is slower.
        if file.is_regular and (path.endswith(endings) or "addend" in basename(path)):
            location = store.locator.locate(path)
            if location:
                yield location, file


def run_as_written(store: RunStore, tree: Snapshot, folder: str) -> Run | None:
    """Return the run in a folder as if all its documents had just been committed."""
    whole_store = store.for_scope(None)
    return whole_store.run(_record_as_written(whole_store, tree, {folder}), folder)


def awaiting_code(store: RunStore, cache: Cache, tree: Snapshot) -> tuple[str, ...]:
    """Return the folders of the runs that have an agreed plan and no summary."""
    key = f"awaiting code {documents_digest(store, tree)}"
    return cache.get_or_compute(key, lambda: _find_awaiting_code(store, tree))


def _find_awaiting_code(store: RunStore, tree: Snapshot) -> tuple[str, ...]:
    whole_store = store.for_scope(None)
    record = _record_as_written(whole_store, tree, _maybe_awaiting_code(store, tree))
    return whole_store.summarize(record).awaiting_code


def _maybe_awaiting_code(store: RunStore, tree: Snapshot) -> set[str]:
    """Return the folders that have a plan, but for those whose summary plainly has a lock."""
    folders = set()
    folders_by_summary = {}
    for location, file in documents_with_roles(store, tree, ("plan", "summary")):
        if location.role == "plan":
            folders.add(location.folder)
        elif location.role == "summary" and location.sealing.has_lock_header:
            folders_by_summary[file.blob] = location.folder

    for blob, content in store.repo.objects.blobs(list(folders_by_summary), DOCUMENT_LIMIT):
        if content and re.search(_LOCKED_STATUS, content[:_HEADER_BYTES]):
            folders.discard(folders_by_summary[blob])
    return folders


def _record_as_written(store: RunStore, tree: Snapshot, folders: set[str]) -> Record:
    directories = set()
    for folder in folders:
        if folder.endswith(STEM):
            directories.add(folder.rpartition("/")[0])
        else:
            directories.add(folder)

    additions = []
    for directory in sorted(directories):
        for path, file in tree.files_under(directory):
            location = store.locator.locate(path)
            if location and location.folder in folders:
                additions.append(Delta(path, None, file))
    return store.history.record_after([], additions)
