"""Regroups the commits of a failing range. These are retries 1 to 3 in the package's docstring."""

from __future__ import annotations

from typing import Protocol, Self, TypeVar

from recursive_gate.changes.grouping.cutting import looks_like_release
from recursive_gate.changes.ranges import LoadedRange
from recursive_gate.repo import graph
from recursive_gate.store.runs import RunStore


class GroupingAttempt(Protocol):
    """One way to group a range's commits, and what the rules make of it."""

    @property
    def loaded(self) -> LoadedRange:
        """The range, whose flags say how its commits are grouped."""

    def passes(self) -> bool:
        """Return whether no finding blocks the range."""

    def merges_to_split(self) -> set[str]:
        """Return the merge commits that fail as one change, and may hold several."""

    def retry_with(self, loaded: LoadedRange) -> Self:
        """Return an attempt that applies the same rules to another grouping."""


_Attempt = TypeVar("_Attempt", bound=GroupingAttempt)


def regroup_if_failing(attempt: _Attempt) -> _Attempt:
    """Regroup the commits of a failing range, and return the attempt to report.

    git does not record where a pull request began. So that a push is not refused for a change
    whose pull request passed, a failure gets a second try: merges are split into their own
    commits, and plain commits are combined into one diff.
    """
    loaded = attempt.loaded
    if not loaded.range.steps or len(loaded.commits) < 2:
        return attempt

    has_side_branches = len(graph.first_parent_chain(loaded.commits)) < len(loaded.commits)
    if has_side_branches:
        return _split_failing_merges(attempt)
    return _combine_plain_commits(attempt)


def _split_failing_merges(attempt: _Attempt) -> _Attempt:
    # Splitting a merge exposes the merges inside it, which may fail in their turn.
    while merges := attempt.merges_to_split():
        attempt = attempt.retry_with(attempt.loaded.with_unfolded_merges(merges))
    return attempt


def _combine_plain_commits(attempt: _Attempt) -> _Attempt:
    loaded = attempt.loaded
    if loaded.range.fork.base is None or attempt.passes():
        return attempt

    as_pull_request = loaded.range._replace(steps=False, merge=True)
    combined = attempt.retry_with(LoadedRange(loaded.session, as_pull_request))
    if combined.passes():
        return combined
    return attempt


def passes_only_as_steps(attempt: GroupingAttempt, store: RunStore) -> bool:
    """Return whether a pull request is a release that fails only because it is taken whole."""
    loaded = attempt.loaded
    commit_range = loaded.range.before_merging or loaded.range
    if commit_range.steps or not commit_range.merge or not commit_range.head.is_commit:
        return False
    if attempt.passes():
        return False
    if not _has_landed_commits(loaded) and not looks_like_release(store, loaded.commits):
        return False

    as_steps = LoadedRange(loaded.session, commit_range._replace(steps=True))
    return regroup_if_failing(attempt.retry_with(as_steps)).passes()


def _has_landed_commits(loaded: LoadedRange) -> bool:
    """Return whether a commit of the range has landed on a shared branch, such as `develop`."""
    for landed_commits in loaded.shared_branch_commits:
        if any(commit.id in landed_commits for commit in loaded.commits):
            return True
    return False
