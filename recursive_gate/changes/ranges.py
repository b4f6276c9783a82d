"""What is judged: a head, the base that it is compared with, and the commits between them."""

from __future__ import annotations

from copy import copy
from functools import cached_property
from typing import NamedTuple

from recursive_gate.changes.branches import (
    NO_BASE_HINT,
    Branch,
    Fork,
    default_branch,
    named_base,
    nearest_fork,
    shared_branches,
)
from recursive_gate.errors import GateError
from recursive_gate.policy.config import Config
from recursive_gate.repo import graph
from recursive_gate.repo.objects import Commit
from recursive_gate.repo.repository import UNSHALLOW_REMEDY, Repository
from recursive_gate.repo.snapshot import Snapshot
from recursive_gate.runs.settings import Settings
from recursive_gate.store.history import Progress
from recursive_gate.store.runs import RunStore
from recursive_gate.store.scope import Scope
from recursive_gate.store.session import Session

# The fork of a range that has no base, and so covers all of history.
NO_FORK = Fork("nothing", None, None)


class Focus(NamedTuple):
    """The folders and commits that hold runs, so that `export` can skip the rest of history."""

    scope: frozenset[str]  # The folders in which documents have ever been.
    after: str | None  # Exclusive lower bound of the range.


class CommitRange(NamedTuple):
    """A request to judge `head` against the branch that it is going to land on."""

    head: Snapshot
    fork: Fork = NO_FORK
    # It is about to land, so it must be complete.
    merge: bool = False
    # Each first-parent commit is a step. Otherwise the whole range is one step.
    steps: bool = False
    # Faults that were repaired on the way count too.
    is_audit: bool = False
    # `fork.tip` is the old tip of the branch that is pushed to.
    is_push: bool = False
    # The commits that an unfinished `git merge` is merging into `head`.
    incoming: tuple[str, ...] = ()
    # Those of `incoming` that the default branch already has.
    landed: tuple[str, ...] = ()
    # The old tip of a branch, other than the default one, that is pushed by force.
    replaces: str | None = None
    # The only revision whose policy is trusted.
    policy_from: str | None = None
    # What the report should say about how the base was chosen.
    notes: tuple[str, ...] = ()
    # Set for a whole history of which only the runs matter.
    focus: Focus | None = None
    # Merges that failed as one change, and are judged by their own steps.
    unfolded: frozenset[str] = frozenset()
    # The range as it was asked for, if `head` is now the result of merging it into its base.
    before_merging: CommitRange | None = None
    # `old-errors: ignore` applies, so only the runs that the range touches are read.
    only_touched_runs: bool = False
    # With `only_touched_runs`: the other runs that turned out to matter. See `MoreRunsNeeded`.
    also_read: frozenset[str] = frozenset()

    @property
    def excluded(self) -> str | None:
        """Return the exclusive lower bound of the range."""
        if self.focus:
            return self.focus.after
        return self.fork.tip

    @property
    def tips(self) -> list[str]:
        """Return the newest commits of the range: the head's, and any that are being merged."""
        if self.head.commit:
            return [self.head.commit, *self.incoming]
        return list(self.incoming)

    @property
    def new_tips(self) -> list[str]:
        """Return the tips other than the base. If there are none, git has nothing to walk."""
        return [tip for tip in self.tips if tip != self.fork.base]

    @property
    def is_behind_base(self) -> bool:
        """Return whether this is one change, and its base branch has moved on since the fork."""
        return not self.steps and self.fork.base not in (None, self.fork.tip)

    @property
    def is_forced(self) -> bool:
        """Return whether this is a push that drops commits."""
        return self.is_push and self.fork.tip != self.fork.base


class MoreRunsNeeded(Exception):
    """The verdict depends on runs that were left unread. The caller starts again with them."""

    def __init__(self, scope: set[str]) -> None:
        super().__init__()
        self.scope = scope


class LoadedRange:
    """A `CommitRange` with its commits, which are read from git on first use."""

    def __init__(
        self, session: Session, commit_range: CommitRange, progress: Progress | None = None
    ) -> None:
        self.session = session
        self.range = commit_range
        self.progress = progress
        self._stores: dict[Settings, RunStore] = {}

    @cached_property
    def commits(self) -> list[Commit]:
        """Return the commits of the range, parents first."""
        return self.session.repo.commits(self.range.new_tips, self.range.excluded)

    def with_unfolded_merges(self, merges: set[str]) -> LoadedRange:
        """Return a copy in which these merges are judged by their own steps."""
        loaded = copy(self)
        loaded.range = self.range._replace(unfolded=self.range.unfolded | merges)
        return loaded

    def with_only_touched_runs(self, also_read: frozenset[str]) -> LoadedRange:
        """Return a copy that reads the runs which the range touches, and those in `also_read`."""
        loaded = copy(self)
        loaded.range = self.range._replace(only_touched_runs=True, also_read=also_read)
        if self.range.before_merging:
            branch = self.range.before_merging._replace(only_touched_runs=True, also_read=also_read)
            loaded.range = loaded.range._replace(before_merging=branch)
        loaded._stores = {}
        return loaded

    def store(self, settings: Settings) -> RunStore:
        """Return a store that follows each workflow folder the range starts with or touches."""
        if settings not in self._stores:
            full_store = self.session.store(settings)
            store = full_store.for_scope(self._scope(full_store))
            self._stores[settings] = store
            if self.range.steps:
                store.history.load_all(self.commits, self.progress)
        return self._stores[settings]

    def _scope(self, store: RunStore) -> Scope:
        commit_range = self.range
        if commit_range.focus:
            return commit_range.focus.scope
        fork = commit_range.fork
        if fork.base is None:
            return None
        if commit_range.only_touched_runs:
            # Imported here, because most repositories read every run.
            from recursive_gate.changes.touched_runs import touched_scope

            return touched_scope(store, self)

        ends = []
        for commit in (fork.base, fork.tip, commit_range.replaces, *commit_range.tips):
            if commit and commit not in ends:
                ends.append(commit)
        return store.scopes.scope_for(ends, self.commits, commit_range.head.uncommitted)

    @cached_property
    def mainline(self) -> frozenset[str]:
        """Return the range's commits on the default branch's first-parent chain.

        In a push, and where there is no default branch, that is the range's own chain.
        """
        if not self.range.is_push:
            tips = self._default_branch_tips
            if tips and self.range.head.commit not in tips:
                return graph.first_parent_ids(self.session.repo, tips, self.range.excluded)
        return frozenset(commit.id for commit in graph.first_parent_chain(self.commits))

    @cached_property
    def shared_branch_commits(self) -> list[frozenset[str]]:
        """Return the commits that landed on each shared branch, such as `develop` and `main`.

        The result is empty if changes land on only one branch.
        """
        branches = [branch for branch in shared_branches(self.session) if branch.copies]
        if len({branch.name for branch in branches}) < 2:
            return []

        lines = []
        for branch in branches:
            tips = list(branch.copies.values())
            lines.append(graph.first_parent_ids(self.session.repo, tips, self.range.excluded))
        return lines

    @property
    def has_landed(self) -> bool:
        """Return whether the default branch contains the head. True if either is missing."""
        head = self.range.head.commit
        tips = self._default_branch_tips
        if not head or not tips:
            return True
        return any(self.session.repo.has_ancestor(tip, head) for tip in tips)

    def config_at(self, commit: str | None) -> Config:
        """Return the configuration at a commit, without failing if it is invalid there."""
        return self.session.lenient_policy(self.session.commit_snapshot(commit)).config

    @cached_property
    def _default_branch_tips(self) -> list[str]:
        try:
            configured = self.config_at(self.range.head.commit).base
            branch = default_branch(self.session, None, configured, [])
        except GateError:
            return []
        if branch is None:
            return []
        return list(branch.copies.values())


def resolve_range(
    session: Session,
    snapshot: Snapshot,
    base: str | None = None,
    *,
    merge: bool = False,
    steps: bool = False,
    branch: str | None = None,
) -> CommitRange:
    """Return the range from `base`, or else from the default branch, to a snapshot.

    `branch` is the branch that the snapshot is on, if that is known.
    """
    repo = session.repo
    commit_range = CommitRange(snapshot, merge=merge, steps=steps)
    if not snapshot.is_commit:
        commit_range = commit_range._replace(incoming=tuple(repo.merge_heads()))

    if base is not None:
        return _from_named_base(repo, commit_range, base)
    if not commit_range.tips:
        return commit_range  # The repository has no commit yet.

    notes: list[str] = []
    default = default_branch(session, branch, session.lenient_policy(snapshot).config.base, notes)
    if default is None:
        return _without_default_branch(repo, commit_range, branch, notes)
    if default.name == branch:
        return _on_default_branch(repo, commit_range, default)

    fork = nearest_fork(repo, default, commit_range.tips)
    if fork.base is None:
        if repo.shallow or merge:
            raise _no_merge_base_error(repo, fork, snapshot)
        notes.append(f"this branch shares no history with {fork.label}, so all of it is compared")
    return commit_range._replace(fork=fork, notes=tuple(notes))


def _from_named_base(repo: Repository, commit_range: CommitRange, base: str) -> CommitRange:
    label, tip = named_base(repo, base)
    if not commit_range.tips:
        return commit_range._replace(fork=Fork(label, tip, None))

    fork = Fork(label, tip, repo.merge_base(tip, commit_range.tips))
    if fork.base is None:
        raise _no_merge_base_error(repo, fork, commit_range.head)
    return commit_range._replace(fork=fork)


def _without_default_branch(
    repo: Repository, commit_range: CommitRange, branch: str | None, notes: list[str]
) -> CommitRange:
    if commit_range.merge or commit_range.steps:
        raise GateError("no default branch was found to compare with", NO_BASE_HINT)
    if repo.branches() != [branch]:
        notes.append(
            f"no default branch was found, so only uncommitted work is compared: {NO_BASE_HINT}"
        )
    return commit_range._replace(fork=_fork_at_head(commit_range.head), notes=tuple(notes))


def _on_default_branch(repo: Repository, commit_range: CommitRange, default: Branch) -> CommitRange:
    head = commit_range.head
    landed = []
    for commit in commit_range.incoming:
        if any(repo.has_ancestor(tip, commit) for tip in default.remote_tips):
            landed.append(commit)

    # Merging or squashing a branch into the default branch is the moment at which it lands.
    merges_new_work = len(landed) < len(commit_range.incoming)
    is_landing = merges_new_work or (not head.is_commit and repo.is_squashing())
    return commit_range._replace(
        fork=_fork_at_head(head), merge=commit_range.merge or is_landing, landed=tuple(landed)
    )


def _fork_at_head(head: Snapshot) -> Fork:
    """Return a fork that leaves only uncommitted work in the range."""
    if head.is_commit:
        return Fork(head.label, head.commit, head.commit)
    return Fork("HEAD", head.commit, head.commit)


def _no_merge_base_error(repo: Repository, fork: Fork, head: Snapshot) -> GateError:
    if repo.shallow:
        return GateError(
            f"the merge base with {fork.label} is beyond this shallow clone", UNSHALLOW_REMEDY
        )
    return GateError(
        f"{fork.label} and {head.label} share no history", "name a base that the work started from"
    )
