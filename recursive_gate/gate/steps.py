"""Judges the diff of each first-parent step of a range by itself."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from recursive_gate.changes import graph as ranges
from recursive_gate.files import Delta
from recursive_gate.gate.amends import with_amends
from recursive_gate.gate.reach import Taken, reach_back
from recursive_gate.matching.change import Brought, Change, Side
from recursive_gate.repo.objects import Commit
from recursive_gate.repo.snapshot import Snapshot
from recursive_gate.rules.catalog import findings_in_change
from recursive_gate.rules.finding import ERROR, Finding
from recursive_gate.store.history import Progress
from recursive_gate.store.runs import RunStore

# A first commit imports a project; it changes nothing that a run could have planned.
_NOT_IN_AN_IMPORT = ("diff-no-run", "workflow-changed")


class Step(NamedTuple):
    commit: Commit
    change: Change
    findings: list[Finding]
    own_paths: set[str]  # Before any reaching back.
    taken: list[Taken]


class Steps:
    """Newest first, since a summary decides what the commits before it were."""

    def __init__(
        self,
        store: RunStore,
        commits: Sequence[Commit],
        *,
        mainline: frozenset[str] = frozenset(),
        landing: bool = False,
        from_the_start: bool = False,
        progress: Progress | None = None,
    ) -> None:
        """`commits` is the range, parents first. `mainline` is the default branch's first-parent chain."""
        store.history.load_all(commits)
        self._store = store
        self._commits = commits
        self._mainline = mainline
        self._landing = landing
        self._from_the_start = from_the_start
        self._progress = progress
        self._tip = store.history.at(commits[-1].id if commits else None)
        self._accounted_for: dict[str, frozenset[str]] = {}
        self._later_lists: list[Brought] = []

    def __iter__(self) -> Iterator[Step]:
        return self._along(self._commits, self._landing)

    def _along(self, commits: Sequence[Commit], landing: bool) -> Iterator[Step]:
        repo = self._store.repo
        chain = ranges.first_parent_chain(commits)
        merged = ranges.merged_by_each(chain, commits)
        for done, (commit, deltas) in enumerate(ranges.with_changes(repo, chain)):
            if self._progress and commits is self._commits:
                self._progress("judging changes", done, len(chain))
            others, side = commit.parents[1:], merged.get(commit.id, [])
            # Taking in what has already landed lands nothing: only what the merge itself wrote is new.
            catches_up = not side or (commit.id not in self._mainline and self._mainline.issuperset(others))
            if not catches_up:
                step = self._judge(commit, deltas, side, merge=True)
                # A pull or a release holds several changes, which need not add up to one.
                may_split = len(others) == 1 and any(found.severity == ERROR for found in step.findings)
                is_pull = may_split and ranges.is_pull(repo.objects.signature(commit.id).subject)
                if not (is_pull or (may_split and ranges.holds_merges(side))):
                    yield step
                    continue
            own = ranges.only_new(deltas, Snapshot(repo, commit.id), others)
            yield self._judge(commit, own, [], landing=landing)
            if not catches_up:
                yield from self._along(side, landing or not is_pull)

    def _judge(
        self, commit: Commit, deltas: list[Delta], side: list[Commit], *, merge: bool = False, landing: bool = False
    ) -> Step:
        store, repo, history = self._store, self._store.repo, self._store.history
        parent = commit.first_parent
        change = Change(
            store,
            deltas,
            Side(history.at(parent), Snapshot(repo, parent)),
            Side(history.at(commit.id), Snapshot(repo, commit.id)),
            partial(ranges.non_merge_changes, repo, side),
            merge=merge,
            is_step=True,
        )
        change.accounted_for = self._accounted_for.pop(commit.id, frozenset())
        taken = reach_back(store, change, parent, self._tip) if change.brought and len(commit.parents) < 2 else []
        for earlier, files in taken:
            self._accounted_for[earlier] = self._accounted_for.get(earlier, frozenset()) | files
        change.merge = merge or (landing and self._is_left_unfinished(change))
        findings = [
            with_amends(store, found._replace(commit=found.commit or commit.id), change, self._tip, self._later_lists)
            for found in findings_in_change(change)
            if parent or not self._from_the_start or found.rule not in _NOT_IN_AN_IMPORT
        ]
        self._later_lists += [(run, member) for run, member in change.lists if member in run.addenda and member.seal]
        return Step(commit, change, findings, {delta.path for delta in deltas}, taken)

    def _is_left_unfinished(self, change: Change) -> bool:
        """Whether no later step finishes what this one leaves open, or this step finishes it all itself."""
        for run in change.in_play:
            final = self._store.run(self._tip, run.folder)
            if final and final.exists and not final.has_locked("summary"):
                return True
        for run, member in change.brought:
            final = self._store.run(self._tip, run.folder)
            last = final.member_at(member.path) if final else None
            if last and not last.locked and last.held.digest == member.held.digest and run.has_locked("summary"):
                return True
        return change.head.record is self._tip and not any(run.unfinished for run in change.in_play)
