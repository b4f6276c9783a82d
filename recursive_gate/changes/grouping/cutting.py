"""Cuts a range into the steps that are judged.

`whole_range` makes one step of it, and `first_parent_steps` makes one for each first-parent
commit. `earlier_steps` adds the commits from before the range that its file lists have to cover.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from recursive_gate.changes.ranges import CommitRange, LoadedRange
from recursive_gate.changes.sides import StoredSide
from recursive_gate.changes.steps import CommitDeltas, Step
from recursive_gate.files import UNCOMMITTED, Delta
from recursive_gate.repo import graph
from recursive_gate.repo.objects import Commit
from recursive_gate.repo.repository import Repository
from recursive_gate.repo.snapshot import Snapshot
from recursive_gate.runs.run import Run
from recursive_gate.store.runs import RunStore

# A file list may be committed after its code. This many earlier commits are searched for that code.
LOOK_BACK = 20


def whole_range(store: RunStore, loaded: LoadedRange, head: StoredSide) -> Step:
    """Return the net change of the range as one step."""
    commit_range = loaded.range
    branch = commit_range.before_merging or commit_range
    commit = UNCOMMITTED
    if branch.head.is_commit and branch.head.commit:
        commit = branch.head.commit

    def load_commits() -> CommitDeltas:
        uncommitted = list(branch.head.uncommitted.values())
        if branch.incoming:
            uncommitted = graph.merge_edits(branch.head, branch.head.commit, branch.incoming)
        return [*graph.own_changes(store.repo, loaded.commits), (UNCOMMITTED, uncommitted)]

    return Step(
        store.locator,
        commit,
        _net_deltas(store.repo, commit_range),
        (StoredSide.at(store, commit_range.fork.base), head),
        load_commits,
        is_merge=commit_range.merge,
        is_import=commit_range.fork.tip is None,
    )


def _net_deltas(repo: Repository, commit_range: CommitRange) -> list[Delta]:
    """Return what will change on the base branch when the range lands."""
    fork = commit_range.fork
    if commit_range.landed:
        return graph.merge_edits(commit_range.head, fork.base, commit_range.landed)

    deltas = commit_range.head.changes_since(fork.base)
    if fork.tip == fork.base or not deltas:
        return deltas

    # The result of the merge is not known. Leave out what the base branch has changed alike.
    landed = {(delta.path, delta.new) for delta in repo.changes(fork.base, fork.tip)}
    return [delta for delta in deltas if (delta.path, delta.new) not in landed]


def first_parent_steps(
    store: RunStore, loaded: LoadedRange, passes_alone: Callable[[Step], bool]
) -> list[Step]:
    """Return a step for each first-parent commit of the range, oldest first.

    `passes_alone` says whether a step, judged by itself, leaves no file of code at fault.
    """
    store.history.load_all(loaded.commits, loaded.progress)
    cutter = _FirstParentCutter(store, loaded, passes_alone)
    return list(cutter.cut(loaded.commits))


class _FirstParentCutter:
    r"""Makes steps of first-parent commits, and decides which merges to unfold.

        ───A───────────M───B      M kept whole:  A, M, B
            \         /
             X───Y───Z            M unfolded:    A, X, Y, Z, M, B

    A merge that is kept whole is compared with A. An unfolded one is left with only what the
    merge commit itself writes or drops.
    """

    def __init__(
        self, store: RunStore, loaded: LoadedRange, passes_alone: Callable[[Step], bool]
    ) -> None:
        self._store = store
        self._loaded = loaded
        self._passes_alone = passes_alone

    def cut(self, commits: Sequence[Commit]) -> Iterator[Step]:
        repo = self._store.repo
        chain = graph.first_parent_chain(commits)
        merged_by = graph.merged_by_each(chain, commits)
        forks = graph.fork_points(chain, merged_by)
        for commit, deltas in graph.with_changes(repo, chain):
            merged = merged_by.get(commit.id)
            if merged:
                merge_step = self._merge_step(commit, deltas, merged, forks.get(commit.id))
                if not self._should_unfold(merge_step, commit, merged):
                    yield merge_step
                    continue
                yield from self.cut(merged)

            if len(commit.parents) > 1:
                # What this merge takes in has been judged, just above or where it landed.
                snapshot = Snapshot(repo, commit.id)
                deltas = graph.merge_edits(snapshot, commit.first_parent, commit.parents[1:])
            yield self._plain_step(commit, deltas)

    def _plain_step(self, commit: Commit, deltas: list[Delta]) -> Step:
        is_import = not commit.parents and self._loaded.range.fork.tip is None
        sides = _sides_of(self._store, commit)
        return Step(self._store.locator, commit.id, deltas, sides, is_import=is_import)

    def _merge_step(
        self, merge: Commit, deltas: list[Delta], merged: list[Commit], fork: str | None
    ) -> Step:
        def load_commits() -> CommitDeltas:
            repo = self._store.repo
            snapshot = Snapshot(repo, merge.id)
            edits = graph.merge_edits(snapshot, merge.first_parent, merge.parents[1:], fork)
            commits = graph.own_changes(repo, merged)
            if edits:
                commits.append((merge.id, edits))
            return commits

        return Step(
            self._store.locator,
            merge.id,
            deltas,
            _sides_of(self._store, merge),
            load_commits,
            is_merge=True,
            may_hold_several=self._may_hold_several(merge, merged),
        )

    def _should_unfold(self, step: Step, merge: Commit, merged: list[Commit]) -> bool:
        if merge.id in self._loaded.range.unfolded:
            return True
        if step.may_hold_several:
            return not self._passes_alone(step)
        if len(merge.parents) != 2:
            return False

        # A branch that merges runs and adds work on top may be a release or one pull request.
        # So only a file that no list names unfolds it, and a finding of another rule does not.
        merges_runs = any(inner.lists for inner in _merge_steps(self._store, merged))
        return merges_runs and not self._passes_alone(step)

    def _may_hold_several(self, merge: Commit, merged: list[Commit]) -> bool:
        """Return whether the merged changes may have landed one by one.

        Such changes need not add up to one: a later run may delete what an earlier one added.
        """
        if len(merge.parents) != 2:
            return False
        return (
            self._is_catch_up(merge)
            or self._is_between_shared_branches(merge, merged)
            or self._is_pull(merge)
            or looks_like_release(self._store, merged)
        )

    def _is_catch_up(self, merge: Commit) -> bool:
        """Return whether the commit merges the default branch into another branch."""
        mainline = self._loaded.mainline
        return merge.parents[1] in mainline and merge.id not in mainline

    def _is_between_shared_branches(self, merge: Commit, merged: list[Commit]) -> bool:
        """Return whether the commit merges, for example, `develop` into `main`."""
        for landed in self._loaded.shared_branch_commits:
            if merge.id not in landed and any(commit.id in landed for commit in merged):
                return True
        return False

    def _is_pull(self, merge: Commit) -> bool:
        # Anyone can write a commit message. Where the old tip says what has landed, trust only it.
        commit_range = self._loaded.range
        if commit_range.is_push or merge.first_parent == commit_range.fork.tip:
            return False
        return graph.is_pull(self._store.repo.objects.author(merge.id).subject)


def looks_like_release(store: RunStore, commits: Sequence[Commit]) -> bool:
    """Return whether the commits look like a release branch.

    Their first-parent chain must merge at least one run with a file list. Its plain commits, such
    as a version bump, must leave all runs and all merged files alone.
    """
    merges = _merge_steps(store, commits)
    if not any(merge.lists for merge in merges):
        return False

    merged_paths: set[str] = set()
    for merge in merges:
        merged_paths.update(merge.deltas)

    for _, deltas in graph.non_merge_changes(store.repo, graph.first_parent_chain(commits)):
        for delta in deltas:
            if delta.path in merged_paths or store.locator.locate(delta.path):
                return False
    return True


def _merge_steps(store: RunStore, commits: Sequence[Commit]) -> list[Step]:
    """Return a step for each first-parent commit that merges some of `commits`."""
    chain = graph.first_parent_chain(commits)
    merged_by = graph.merged_by_each(chain, commits)
    merges = [commit for commit in chain if commit.id in merged_by]

    steps = []
    for merge, deltas in graph.with_changes(store.repo, merges):
        steps.append(Step(store.locator, merge.id, deltas, _sides_of(store, merge)))
    return steps


def earlier_steps(store: RunStore, steps: Sequence[Step]) -> list[Step]:
    """Return the steps from before the range whose code is judged now, oldest first.

        ───P───C───┃───S      the range is S alone, and the result is P and C

    S locks the summary of the run that P opened, so the code of C is due. The same goes for up to
    LOOK_BACK more commits if an early step of the range adds a list and no code.
    """
    base = steps[0].base
    runs = _runs_finished_by(steps, base)
    look_back = 0
    if any(step.lists and not step.code for step in steps[:LOOK_BACK]):
        look_back = LOOK_BACK
    if not runs and not look_back:
        return []

    past_steps = []
    commits = _earlier_commits(store.repo, base.tree.commit, runs, look_back)
    for commit, deltas in graph.with_changes(store.repo, commits):
        is_merge = len(commit.parents) > 1
        if is_merge:
            # A merge had to be complete when it landed, so only its documents matter now.
            deltas = [delta for delta in deltas if _is_in_any_run(delta.path, runs)]
        sides = _sides_of(store, commit)
        step = Step(store.locator, commit.id, deltas, sides, is_merge=is_merge, is_past=True)
        past_steps.append(step)
    return past_steps


def _runs_finished_by(steps: Sequence[Step], base: StoredSide) -> list[Run]:
    """Return the runs that are unfinished at `base`, and that one of the steps finishes."""
    runs = []
    for step in steps:
        for run in step.active_runs:
            if run.may_change_more_code:
                continue
            old_run = base.run(run.folder)
            if old_run and old_run.may_change_more_code and old_run.opened:
                runs.append(old_run)
    return runs


def _earlier_commits(
    repo: Repository, tip: str | None, runs: list[Run], look_back: int
) -> list[Commit]:
    """Return first parents back to where all `runs` began, and `look_back` plain commits more."""
    openings = {run.opened for run in runs}
    commits = []
    for commit in repo.first_parents(tip):
        # The boundary of a shallow clone seems to add every file there is.
        if commit.id in repo.shallow:
            break
        if openings:
            openings.discard(commit.id)
        elif look_back and len(commit.parents) == 1:
            look_back -= 1
        else:
            break
        commits.append(commit)
    commits.reverse()
    return commits


def _is_in_any_run(path: str, runs: list[Run]) -> bool:
    return any(run.contains_path(path) for run in runs)


def _sides_of(store: RunStore, commit: Commit) -> tuple[StoredSide, StoredSide]:
    return StoredSide.at(store, commit.first_parent), StoredSide.at(store, commit.id)
