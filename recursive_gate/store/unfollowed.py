"""Reads runs from the files of one commit, without following their history.

That is enough to say where a run stands, and its cost does not depend on the length of history.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from recursive_gate.files import STEM, Delta, File, basename
from recursive_gate.repo.snapshot import Snapshot
from recursive_gate.runs.locator import PathLocation
from recursive_gate.runs.run import Run
from recursive_gate.store.runs import RunStore


def root_folders(store: RunStore, tree: Snapshot) -> list[str]:
    """Return the folders that may hold runs in a commit. "" stands for the whole repository."""
    assert tree.commit
    scope = store.scopes.scope_for([tree.commit])
    if scope is None:
        return [""]
    return sorted(scope)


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
    directory = folder
    if folder.endswith(STEM):
        directory = folder.rpartition("/")[0]

    additions = []
    for path, file in tree.files_under(directory):
        location = store.locator.locate(path)
        if location and location.folder == folder:
            additions.append(Delta(path, None, file))

    whole_store = store.for_scope(None)
    return whole_store.run(whole_store.history.record_after([], additions), folder)
