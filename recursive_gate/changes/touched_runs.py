"""Chooses the runs that a check reads under `old-errors: ignore`.

They are the runs that the range touches, and the few others that a rule compares those with. An
untouched run cannot have a new error, so its documents and their history are left unread.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from recursive_gate.changes.ranges import LoadedRange, MoreRunsNeeded
from recursive_gate.changes.steps import Step
from recursive_gate.documents.document import LOCKED
from recursive_gate.files import FOLDER, STEM, Delta, basename, join
from recursive_gate.model.approval import is_signature
from recursive_gate.repo.snapshot import Snapshot
from recursive_gate.rules.hashes.copies import RECENT_RUNS
from recursive_gate.runs.kinds import PHASE
from recursive_gate.runs.locator import Locator
from recursive_gate.runs.paths import LEDGERS
from recursive_gate.store import unfollowed
from recursive_gate.store.runs import RunStore


def touched_scope(store: RunStore, loaded: LoadedRange) -> frozenset[str]:
    """Return the folders and files whose history the check of a range has to follow."""
    locator = store.locator
    base = Snapshot(store.repo, loaded.range.fork.base)
    deltas = list(_all_deltas(loaded))
    documents = [delta for delta in deltas if locator.locate(delta.path)]

    paths = {delta.path for delta in deltas}
    scope = _scope_of_paths(locator, [*paths, *_copies_at_base(locator, base, documents)])
    scope.update(_possible_originals(store, base, documents))
    scope.update(_spelled_alike(base, scope))
    for path in paths:
        scope.update(_runs_behind_shared_file(locator, base, path))
    return frozenset(scope | loaded.range.also_read)


def require_runs_of_steps(store: RunStore, steps: Iterable[Step]) -> None:
    """Raise MoreRunsNeeded unless the store reads every run that these steps touch.

    Among the commits before a range, those of other runs must not be taken for this one's code.
    """
    scope: set[str] = set()
    for step in steps:
        scope |= _scope_of_paths(store.locator, step.deltas)
    _require(store, scope)


def require_runs_awaiting_code(store: RunStore, loaded: LoadedRange) -> None:
    """Raise MoreRunsNeeded unless the store reads every run that has a plan and no summary."""
    base = Snapshot(store.repo, loaded.range.fork.base)
    folders = unfollowed.awaiting_code(store, loaded.session.cache, base)
    _require(store, _scope_of_runs(store.locator, folders))


def _require(store: RunStore, scope: set[str]) -> None:
    if not all(store.history.in_scope(path) for path in scope):
        raise MoreRunsNeeded(scope)


def _scope_of_paths(locator: Locator, paths: Iterable[str]) -> set[str]:
    """Return the runs that these paths are in, and those of the paths that are locked files."""
    scope = set()
    for path in paths:
        folders = [location.folder for location in locator.run_locations(path)]
        scope.update(_scope_of_runs(locator, folders))
        if not folders and locator.locate(path):
            scope.add(path)
    return scope


def _scope_of_runs(locator: Locator, folders: Iterable[str]) -> set[str]:
    """Return each run's folder or, if it shares a folder with other runs, its files."""
    scope: set[str] = set()
    for folder in folders:
        location = locator.run_location(folder)
        if location and location.layout and folder.endswith(STEM):
            scope.update(join(folder, phase.file) for phase in location.layout.phases)
        else:
            scope.add(folder)
    return scope


def _all_deltas(loaded: LoadedRange) -> Iterator[Delta]:
    """Yield every change of a file in the range, also those that a later commit undoes."""
    repo = loaded.session.repo
    commit_range = loaded.range
    fork = commit_range.fork
    yield from commit_range.head.changes_since(fork.base)

    # As part of one change, a merge only brings what the base or another commit has.
    commits = [commit for commit in loaded.commits if commit_range.steps or len(commit.parents) < 2]
    for deltas in repo.changes_of(commits):
        yield from deltas

    # A forced push also touches what it drops.
    if commit_range.is_forced:
        yield from repo.changes(fork.base, fork.tip)
    if commit_range.replaces:
        yield from repo.changes(commit_range.replaces, commit_range.head.commit)


def _copies_at_base(locator: Locator, base: Snapshot, documents: list[Delta]) -> list[str]:
    """Return the paths at which the base has a text that the range writes or removes.

    A document that is a copy brings no new list, and one that has a copy was moved, not deleted.
    """
    blobs: set[str] = set()
    homes = {""}
    for delta in documents:
        blobs.update(file.blob for file in (delta.old, delta.new) if file)
        homes.update(location.home for location in locator.run_locations(delta.path))
    if not blobs:
        return []

    roots: set[str] = set()
    for home in homes:
        roots.update(join(home, root) for root, _ in locator.root_folders())
    return base.repo.paths_of_blobs(base.commit, roots, blobs)


def _possible_originals(store: RunStore, base: Snapshot, documents: list[Delta]) -> set[str]:
    """Return the runs from which `doc-copied` may find that a newly locked phase was copied.

    The candidates are the latest runs, and those that the phase's header names. One is kept if its
    document has the phase's longest line. Nothing is parsed here, so that parsing can overlap with
    git's search of history.
    """
    siblings_by_parent: dict[str, list[str]] = {}
    folders = set()
    for delta in documents:
        location = store.locator.locate(delta.path)
        assert location
        if not delta.new or location.kind != PHASE or not location.sealing.has_lock_header:
            continue
        header, _, body = store.texts.text(delta.new).partition("\n## ")
        if LOCKED not in header.upper():
            continue

        parent = _parent(location.folder)
        if parent not in siblings_by_parent:
            siblings_by_parent[parent] = _subfolders(base, parent)
        siblings = siblings_by_parent[parent]
        named = [folder for folder in siblings if basename(folder) in header]
        earlier = [folder for folder in siblings if folder < location.folder]

        line = _longest_line_without_ids(body, [location.folder, *named])
        for folder in [*named, *earlier[-RECENT_RUNS:]]:
            other = base.file(join(folder, location.name))
            if other and line in store.texts.text(other):
                folders.add(folder)
    return folders


def _longest_line_without_ids(body: str, folders: list[str]) -> str:
    """Return a line that a copy of the body has too, even if its run's id was replaced."""
    lines = body.splitlines()
    for folder in folders:
        lines = [line for line in lines if basename(folder) not in line]
    return max(lines, key=len, default="")


def _spelled_alike(base: Snapshot, scope: set[str]) -> list[str]:
    """Return the folders that are the same as one in the scope, on a case-insensitive disk."""
    folded = {path.casefold() for path in scope}
    folders = []
    for parent in {_parent(path) for path in scope}:
        folders += [folder for folder in _subfolders(base, parent) if folder.casefold() in folded]
    return folders


def _runs_behind_shared_file(locator: Locator, base: Snapshot, path: str) -> list[str]:
    """Return the folders that must be read to tell that a path is a signature or a ledger."""
    # Runs that are single files keep their signatures in one folder.
    if is_signature(path):
        return [path.rpartition("/approvals/")[0]]

    # A file such as DECISIONS.md counts as a ledger only if it has runs beside it.
    folders = []
    if basename(path) in LEDGERS.values():
        for layout in locator.settings.layouts:
            for root in layout.ledgers_beside:
                folders += _subfolders(base, join(_parent(path), root))[-RECENT_RUNS:]
    return folders


def _subfolders(tree: Snapshot, folder: str) -> list[str]:
    """Return the paths of the folders in a commit's folder, sorted."""
    entry = tree.file(folder)
    if entry is None or entry.mode != FOLDER:
        return []
    children = tree.repo.objects.tree(entry.blob)
    return sorted(join(folder, name) for name in children if children[name].mode == FOLDER)


def _parent(path: str) -> str:
    return path.rpartition("/")[0]
