"""What is judged: a snapshot, the base that it is compared with, and how it is taken."""

from __future__ import annotations

from copy import copy
from functools import cached_property
from typing import NamedTuple

from recursive_gate.changes.branches import (
    NAME_THE_BASE,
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
from recursive_gate.repo.repository import DEEPEN
from recursive_gate.repo.snapshot import Snapshot
from recursive_gate.runs.settings import Settings
from recursive_gate.store.history import Progress
from recursive_gate.store.runs import RunStore
from recursive_gate.store.scope import Scope, Scopes
from recursive_gate.store.session import Session

NOTHING = Fork("nothing", None, None)


class Focus(NamedTuple):
    """The part of a whole history that bears on its runs."""

    scope: frozenset[str]
    after: str | None  # Nothing that this commit reaches does.


class CommitRange(NamedTuple):
    head: Snapshot
    fork: Fork = NOTHING
    merge: bool = False  # It is about to land, so it must be complete.
    steps: bool = False  # Each first-parent commit is a step. Otherwise the whole range is one.
    is_audit: bool = False  # What was mended on the way counts too.
    is_push: bool = False  # `fork.tip` is the old tip of the branch that it lands on.
    incoming: tuple[str, ...] = ()  # The commits being merged into an uncommitted snapshot.
    landed: tuple[str, ...] = ()  # Those of them that the default branch already has.
    replaces: str | None = None  # The old tip of another branch that is pushed by force.
    policy_from: str | None = None  # The one revision whose policy is trusted.
    notes: tuple[str, ...] = ()
    focus: Focus | None = None  # For a whole history of which only the runs matter.
    unfolded: frozenset[str] = frozenset()  # Merges that failed as one change, and are judged by their own steps.

    @property
    def excluded(self) -> str | None:
        """What this commit reaches is outside the range."""
        return self.focus.after if self.focus else self.fork.tip

    @property
    def tips(self) -> list[str]:
        return [*filter(None, [self.head.commit]), *self.incoming]

    @property
    def is_forced(self) -> bool:
        return self.is_push and self.fork.tip != self.fork.base


class LoadedRange:
    """The commits of a range, walked when they are first needed."""

    def __init__(self, session: Session, commit_range: CommitRange, progress: Progress | None = None) -> None:
        self.session = session
        self.range = commit_range
        self.progress = progress
        self._stores: dict[Settings, RunStore] = {}

    @cached_property
    def commits(self) -> list[Commit]:
        """Parents first."""
        tips = [tip for tip in self.range.tips if tip != self.range.fork.base]
        return self.session.repo.commits(tips, self.range.excluded)

    def unfolding(self, merges: set[str]) -> LoadedRange:
        """The same commits, with these merges judged by their own steps."""
        loaded = copy(self)
        loaded.range = self.range._replace(unfolded=self.range.unfolded | merges)
        return loaded

    def store(self, settings: Settings) -> RunStore:
        """It follows every workflow folder that the range starts with or touches."""
        if settings not in self._stores:
            store = self.session.store(settings)
            store = self._stores[settings] = store.within(self._scope(store.scopes))
            if self.range.steps:
                store.history.load_all(self.commits, self.progress)
        return self._stores[settings]

    def _scope(self, scopes: Scopes) -> Scope:
        commit_range = self.range
        if commit_range.focus:
            return commit_range.focus.scope
        if commit_range.fork.base is None:
            return None
        ends = dict.fromkeys([commit_range.fork.base, commit_range.fork.tip, commit_range.replaces, *commit_range.tips])
        return scopes.around(filter(None, ends), self.commits, commit_range.head.uncommitted)

    @cached_property
    def mainline(self) -> frozenset[str]:
        """The commits of the range that are on the default branch's first-parent chain, or are pushed onto it."""
        tips = [] if self.range.is_push else self._default_tips
        if not tips or self.range.head.commit in tips:
            return frozenset(commit.id for commit in graph.first_parent_chain(self.commits))
        return self._first_parents_of(tips)

    @cached_property
    def shared_lines(self) -> list[frozenset[str]]:
        """Where changes land on two branches, as on `develop` and `main`: the range's commits that landed on each."""
        branches = [branch for branch in shared_branches(self.session) if branch.copies]
        if len({branch.name for branch in branches}) < 2:
            return []
        return [self._first_parents_of(list(branch.copies.values())) for branch in branches]

    def _first_parents_of(self, tips: list[str]) -> frozenset[str]:
        excluded = [f"^{self.range.excluded}"] if self.range.excluded else []
        return frozenset(commit.id for commit in self.session.repo.walk("--first-parent", *tips, *excluded))

    @property
    def has_landed(self) -> bool:
        head, tips = self.range.head.commit, self._default_tips
        return not head or not tips or any(self.session.repo.contains(tip, head) for tip in tips)

    def config_at(self, commit: str | None) -> Config:
        return self.session.lenient_policy(self.session.commit(commit)).config

    @cached_property
    def _default_tips(self) -> list[str]:
        try:
            branch = default_branch(self.session, None, self.config_at(self.range.head.commit).base, [])
        except GateError:
            return []
        return list(branch.copies.values()) if branch else []


def resolve_range(
    session: Session,
    snapshot: Snapshot,
    base: str | None = None,
    *,
    merge: bool = False,
    steps: bool = False,
    branch: str | None = None,
) -> CommitRange:
    """The range from `base`, or from the default branch. `branch` is the one that the snapshot is on, if known."""
    repo = session.repo
    incoming = () if snapshot.is_commit else tuple(repo.merging())
    commit_range = CommitRange(snapshot, merge=merge, steps=steps, incoming=incoming)
    if base is not None:
        label, tip = named_base(repo, base)
        fork = Fork(label, tip, repo.merge_base(tip, commit_range.tips) if commit_range.tips else None)
        if fork.base is None and commit_range.tips:
            raise _unrelated(session, fork, snapshot)
        return commit_range._replace(fork=fork)
    if not commit_range.tips:
        return commit_range

    notes: list[str] = []
    default = default_branch(session, branch, session.lenient_policy(snapshot).config.base, notes)
    here = Fork(snapshot.label if snapshot.is_commit else "HEAD", snapshot.commit, snapshot.commit)
    if default is None:
        if merge or steps:
            raise GateError("no default branch was found to compare with", NAME_THE_BASE)
        if repo.branches() != [branch]:
            notes.append(f"no default branch was found, so only uncommitted work is compared: {NAME_THE_BASE}")
        return commit_range._replace(fork=here, notes=tuple(notes))
    if default.name == branch:
        published = [tip for label, tip in default.copies.items() if label != branch]
        landed = tuple(commit for commit in incoming if any(repo.contains(tip, commit) for tip in published))
        # Merging or squashing a branch into the default branch is the moment at which it lands.
        lands = len(landed) < len(incoming) or (not snapshot.is_commit and repo.is_squashing())
        return commit_range._replace(fork=here, merge=merge or lands, landed=landed)

    fork = nearest_fork(repo, default, commit_range.tips)
    if fork.base is None:
        if repo.shallow or merge:
            raise _unrelated(session, fork, snapshot)
        notes.append(f"this branch shares no history with {fork.label}, so all of it is compared")
    return commit_range._replace(fork=fork, notes=tuple(notes))


def _unrelated(session: Session, fork: Fork, snapshot: Snapshot) -> GateError:
    if session.repo.shallow:
        return GateError(f"the merge base with {fork.label} is beyond this shallow clone", DEEPEN)
    return GateError(f"{fork.label} and {snapshot.label} share no history", "name a base that the work started from")
