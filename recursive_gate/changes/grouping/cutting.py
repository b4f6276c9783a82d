"""Cuts a range into the steps that are judged."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from recursive_gate.changes.ranges import LoadedRange
from recursive_gate.changes.sides import StoredSide
from recursive_gate.changes.steps import Commits, Step
from recursive_gate.files import UNCOMMITTED, Delta
from recursive_gate.repo import graph
from recursive_gate.repo.objects import Commit
from recursive_gate.repo.snapshot import Snapshot
from recursive_gate.store.runs import RunStore

# How many commits before a list with no code of its own may hold that code.
LOOK_BACK = 20


def whole(store: RunStore, loaded: LoadedRange, head: StoredSide) -> Step:
    """The range as one step: its net change."""
    repo, commit_range = store.repo, loaded.range
    base, tip = commit_range.fork.base, commit_range.fork.tip
    deltas = commit_range.head.changes_since(base)
    if commit_range.landed:
        deltas = graph.written_by_merge(commit_range.head, base, commit_range.landed)
    elif tip != base and deltas:
        # What the base branch has come to hold as well will not change when this lands.
        landed = {delta.path: delta.new for delta in repo.changes(base, tip)}
        deltas = [delta for delta in deltas if delta.path not in landed or landed[delta.path] != delta.new]

    def commits() -> Commits:
        pending = [] if commit_range.incoming else list(commit_range.head.uncommitted.values())
        return [*graph.non_merge_changes(repo, loaded.commits), (UNCOMMITTED, pending)]

    commit = commit_range.head.commit if commit_range.head.is_commit else None
    sides = StoredSide.at(store, base), head
    return Step(
        store.locator, commit or UNCOMMITTED, deltas, sides, commits, is_merge=commit_range.merge, is_import=tip is None
    )


def one_by_one(store: RunStore, loaded: LoadedRange, is_sound: Callable[[Step], bool]) -> list[Step]:
    """A step for each first-parent commit, oldest first. `is_sound` says whether a step passes by itself."""
    store.history.load_all(loaded.commits, loaded.progress)
    return list(_Cutter(store, loaded, is_sound).along(loaded.commits))


def before(store: RunStore, steps: Sequence[Step]) -> list[Step]:
    """The earlier steps that these answer for: those of a run that they finish, and those just before a bare list."""
    start = steps[0].base
    finished = (run for step in steps for run in step.active_runs if not run.unfinished)
    under_way = [run for run in (start.run(run.folder) for run in finished) if run and run.unfinished and run.opened]
    openings = {run.opened for run in under_way}
    spare = LOOK_BACK if any(step.lists and not step.code for step in steps[:LOOK_BACK]) else 0
    commits = []
    for commit in store.repo.first_parents(start.tree.commit if openings or spare else None):
        # A shallow boundary seems to add every file there is.
        if commit.id in store.repo.shallow or not (openings or (spare and len(commit.parents) == 1)):
            break
        commits.append(commit)
        if not openings:
            spare -= 1
        openings.discard(commit.id)
    commits.reverse()

    past = []
    for commit, deltas in zip(commits, list(store.repo.changes_of(commits)), strict=True):
        is_merge = len(commit.parents) > 1
        if is_merge:  # A merge was judged as complete, so only its documents matter now.
            deltas = [delta for delta in deltas if any(run.holds(delta.path) for run in under_way)]
        past.append(Step(store.locator, commit.id, deltas, _sides(store, commit), is_merge=is_merge, is_past=True))
    return past


def only_gathers_runs(store: RunStore, commits: Sequence[Commit]) -> bool:
    """Whether their first-parent chain merges runs, and its plain commits leave those runs and their files alone."""
    merges = _merges_among(store, commits)
    if not any(merge.lists for merge in merges):
        return False
    merged = {path for merge in merges for path in merge.deltas}
    plain = graph.non_merge_changes(store.repo, graph.first_parent_chain(commits))
    return not any(delta.path in merged or store.locator.locate(delta.path) for _, deltas in plain for delta in deltas)


def _merges_among(store: RunStore, commits: Sequence[Commit]) -> list[Step]:
    chain = graph.first_parent_chain(commits)
    merged = graph.merged_by_each(chain, commits)
    merges = [commit for commit in chain if commit.id in merged]
    changes = zip(merges, list(store.repo.changes_of(merges)), strict=True)
    return [Step(store.locator, merge.id, deltas, _sides(store, merge)) for merge, deltas in changes]


def _sides(store: RunStore, commit: Commit) -> tuple[StoredSide, StoredSide]:
    return StoredSide.at(store, commit.first_parent), StoredSide.at(store, commit.id)


class _Cutter:
    def __init__(self, store: RunStore, loaded: LoadedRange, is_sound: Callable[[Step], bool]) -> None:
        self._store = store
        self._loaded = loaded
        self._is_sound = is_sound

    def along(self, commits: Sequence[Commit]) -> Iterator[Step]:
        repo = self._store.repo
        chain = graph.first_parent_chain(commits)
        merged = graph.merged_by_each(chain, commits)
        for commit, deltas in zip(chain, list(repo.changes_of(chain)), strict=True):
            if side := merged.get(commit.id):
                landing = self._step(commit, deltas, side)
                if self._stays_whole(landing, commit, side):
                    yield landing
                    continue
                yield from self.along(side)
            if len(commit.parents) > 1:
                # What it takes in has been judged, here or where it landed.
                deltas = graph.written_by_merge(Snapshot(repo, commit.id), commit.first_parent, commit.parents[1:])
            yield self._step(commit, deltas, [])

    def _stays_whole(self, landing: Step, merge: Commit, side: list[Commit]) -> bool:
        if merge.id in self._loaded.range.unfolded:
            return False
        if landing.may_hold_several:
            return self._is_sound(landing)
        # Work on top of merged runs may be a pull request's own, so only a file that no list names unfolds that.
        holds_runs = len(merge.parents) == 2 and any(inner.lists for inner in _merges_among(self._store, side))
        return not holds_runs or self._is_sound(landing)

    def _step(self, commit: Commit, deltas: list[Delta], side: list[Commit]) -> Step:
        inner = partial(graph.non_merge_changes, self._store.repo, side) if side else None
        return Step(
            self._store.locator,
            commit.id,
            deltas,
            _sides(self._store, commit),
            inner,
            is_merge=bool(side),
            is_import=not commit.parents and self._loaded.range.fork.tip is None,
            may_hold_several=bool(side) and self._may_hold_several(commit, side),
        )

    def _may_hold_several(self, merge: Commit, side: list[Commit]) -> bool:
        """A pull, a catch-up or a release brings changes that landed one by one, and need not add up to one."""
        if len(merge.parents) != 2:
            return False
        loaded = self._loaded
        if merge.parents[1] in loaded.mainline and merge.id not in loaded.mainline:
            return True
        for line in loaded.shared_lines:
            if merge.id not in line and any(commit.id in line for commit in side):
                return True
        # At a push the old tip says what has landed. A message can be written by anyone.
        is_on_the_old_tip = loaded.range.is_push or merge.first_parent == loaded.range.fork.tip
        if not is_on_the_old_tip and graph.is_pull(self._store.repo.objects.author(merge.id).subject):
            return True
        return only_gathers_runs(self._store, side)
