"""The steps in which one run was worked on, and which of their code its file lists cover.

grouping/by_run.py builds the intervals. The cached properties here are only read after that.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from recursive_gate.changes.commit_order import CommitOrder
from recursive_gate.changes.renamed_files import (
    OtherNames,
    find_other_names,
    follow_base_renames,
    under_new_name,
)
from recursive_gate.changes.sides import StoredSide
from recursive_gate.changes.steps import Step
from recursive_gate.documents.document import Entry
from recursive_gate.files import Delta, net_change
from recursive_gate.model.coverage import Claim, Coverage
from recursive_gate.runs.kinds import ADDENDUM, PHASE
from recursive_gate.runs.member import Member
from recursive_gate.runs.run import Run


class FileList(NamedTuple):
    """A document whose file list counts in an interval."""

    step: Step  # The step that adds it, or in which an older list counts again.
    run: Run
    member: Member

    def paths_of(self, entries: Iterable[Entry]) -> set[str]:
        """Return every path that these entries of the document may mean."""
        paths: set[str] = set()
        for entry in entries:
            paths.update(Claim(self.run, self.member, entry).reading.paths)
        return paths


class StepClaim(NamedTuple):
    """An entry of a file list, with the step from which that list counts."""

    step: Step
    claim: Claim


class RunInterval:
    """The consecutive steps in which one run was worked on, and the file lists that they add."""

    def __init__(self, first: Step) -> None:
        # Oldest first and without gaps, so other people's commits may be among them.
        self.steps = [first]
        # The run as it stands after each step that activates it, oldest first.
        self.states: dict[Step, Run] = {}
        self.lists: list[FileList] = []
        # Steps before the first, with no run of their own, whose code is all on the lists.
        self.lead_in: list[Step] = []
        # Listed paths that changed before the first step: in the lead-in, or among other work.
        self.changed_earlier: list[str] = []

    @property
    def first(self) -> Step:
        return self.steps[0]

    @property
    def last(self) -> Step:
        return self.steps[-1]

    @property
    def steps_with_lead_in(self) -> list[Step]:
        return [*self.lead_in, *self.steps]

    @property
    def last_active_step(self) -> Step:
        """Return the last step that activates the run."""
        return next(reversed(self.states))

    @property
    def run(self) -> Run:
        """Return the run as it stands at the end of the interval."""
        return self.states[self.last_active_step]

    def steps_before(self, step: Step) -> list[Step]:
        """Return the interval's steps that come before one of them."""
        return self.steps[: step.index - self.first.index]

    def own_paths(self) -> set[str]:
        """Return the paths that the steps change, without the lead-in."""
        paths: set[str] = set()
        for step in self.steps:
            paths.update(step.deltas)
        return paths

    def run_after(self, step: Step) -> Run:
        """Return the run as it stands after a step, which must not come before the first."""
        for active_step, run in reversed(self.states.items()):
            if active_step.index <= step.index:
                return run
        raise AssertionError("the step comes before the interval")

    def due_step(self, step: Step) -> Step | None:
        """Return the step by which the code of `step` has to be listed.

        A merge has to be complete by itself. A plain commit has until the first step after which
        the run expects no more code.

        Return None if the range has no such step. `unlisted.py` then judges the code at the run's
        last active step, and does not count a commit that adds no document as the run's work.
        """
        if step.is_merge:
            return step
        for active_step, run in self.states.items():
            if active_step.index >= step.index and not run.may_change_more_code:
                return active_step
        return None

    def record_run(self, step: Step, run: Run, final_run: Run | None, drafts_count: bool) -> None:
        """Record that a step activates the run, and collect the file lists that count from there.

        `run` is the run after the step, and `final_run` is the run at the end of the range.
        """
        self.states[step] = run
        self._reuse_sealed_lists(step, run, final_run)

        needs_lock = run.sealing.has_lock_header and not drafts_count
        for owner, member in step.lists:
            if owner is not run:
                continue
            if needs_lock and not (member.locked and run.may_land_code):
                continue
            final_member = final_version(member, final_run)
            if final_member:
                self.lists.append(FileList(step, run, final_member))

    def _reuse_sealed_lists(self, step: Step, run: Run, final_run: Run | None) -> None:
        """Let the run's older lists count again in a step that adds its next phase.

        An old list never covers new work. But the phases that follow a summary, such as the
        tests, may find something to repair in the files that it lists.
        """
        old_run = step.base.run(run.folder)
        if not old_run or not run.sealing.has_lock_header:
            return
        if not old_run.next or not step.adds_phase(run):
            return

        known_blobs = {file_list.member.version.blob for file_list in self.lists}
        for member in old_run.file_list_members:
            if not member.seal:
                continue
            final_member = final_version(member, final_run)
            if final_member and final_member.version.blob not in known_blobs:
                self.lists.append(FileList(step, old_run, final_member))

    def match_lists(self, changed: Iterable[str], side: StoredSide) -> Coverage:
        """Match the lists that were collected so far with any changed paths."""
        return Coverage(self._claims(side), changed, side.tree)

    def _claims(self, side: StoredSide) -> Iterator[Claim]:
        """Yield the entries of all lists, except those that an addendum retracts."""
        for _, run, member in self.lists:
            retracted = self._retracted_paths(member, side)
            for entry in side.listing(member).entries:
                claim = Claim(run, member, entry)
                if not retracted or retracted.isdisjoint(claim.reading.paths):
                    yield claim

    def _retracted_paths(self, member: Member, side: StoredSide) -> set[str]:
        """Return the changed paths that addenda take off a phase's list, and do not list again."""
        if member.kind != PHASE:
            return set()

        addenda = [file_list for file_list in self.lists if file_list.member.kind == ADDENDUM]
        paths: set[str] = set()
        for addendum in addenda:
            corrected_phase = addendum.member.corrected_phase or addendum.member.phase
            if corrected_phase == member.phase:
                paths |= addendum.paths_of(side.listing(addendum.member).retracted)
        if not paths:
            return paths

        for addendum in addenda:
            entries = side.listing(addendum.member).entries
            paths -= addendum.paths_of(entry for entry in entries if entry.is_claimed)
        # Not `net_deltas`, which is cached: the interval may still be growing.
        return paths.intersection(_net_deltas(self.steps))

    @cached_property
    def net_deltas(self) -> dict[str, Delta]:
        """Return what the steps add up to, by path."""
        return _net_deltas(self.steps)

    @cached_property
    def coverage(self) -> Coverage:
        """Return the match of the lists with every path that the interval changes."""
        if not self.base_renames:
            return self._coverage_as_written
        head = self.last.head
        claims = [under_new_name(claim, self.base_renames) for claim in self._claims(head)]
        return Coverage(claims, self._changed_paths(), head.tree)

    @cached_property
    def base_renames(self) -> dict[str, str]:
        """Return the new name of each listed path that the base branch has renamed."""
        return follow_base_renames(self.steps, self._coverage_as_written)

    @cached_property
    def _coverage_as_written(self) -> Coverage:
        return self.match_lists(self._changed_paths(), self.last.head)

    def _changed_paths(self) -> list[str]:
        changed = list(self.changed_earlier)
        for step in self.steps:
            changed.extend(step.deltas)
        return changed

    @cached_property
    def other_names(self) -> OtherNames:
        """Return the files that the interval renames, of which a list may give only one name."""
        return find_other_names(self.last.head.tree.repo, self.net_deltas, self.coverage.claims)

    def claims_on(self, path: str, step: Step) -> list[StepClaim]:
        """Return the entries that cover the change of `path` in `step`, oldest first."""
        claims = []
        for claim in self.coverage.claims.get(path, ()):
            list_step = self._list_steps[claim.member]
            if self._list_covers(list_step, step):
                claims.append(StepClaim(list_step, claim))
        claims.sort(key=lambda step_claim: step_claim.step.index)
        return claims

    def _list_covers(self, list_step: Step, code_step: Step) -> bool:
        """Return whether a file list added in one step covers code changed in another."""
        if list_step is code_step:
            return True

        run = self.states.get(code_step)  # None if that step does not activate the run.
        list_came_first = list_step.index < code_step.index

        # Example: the test phase fixes a file that the summary already lists.
        if list_came_first and run and code_step.adds_phase(run):
            return True

        # Two merge commits are two pull requests, and each must list its own code.
        if code_step.is_merge and list_step.is_merge:
            return False

        # Example: a review fix after the summary. It gets the warning diff-after-lock.
        if list_came_first:
            return True

        # The list came later. That is normal, unless the code's own step finished the run. Then
        # the code was unlisted, and the later list can only resolve that: see resolutions.py.
        return run is None or run.may_change_more_code

    @cached_property
    def _list_steps(self) -> dict[Member, Step]:
        """Return the first step in which each list counts."""
        steps: dict[Member, Step] = {}
        for file_list in self.lists:
            steps.setdefault(file_list.member, file_list.step)
        return steps

    @cached_property
    def commit_order(self) -> CommitOrder:
        """Return the order of the commits inside the steps, the lead-in included."""
        return CommitOrder(self.steps_with_lead_in)

    def list_position(self, member: Member) -> int:
        """Return where in `commit_order` one of the interval's lists was written."""
        if member.path not in self._list_steps[member].deltas:
            return CommitOrder.BEFORE_ALL
        # If no plain commit wrote this text then a merge did, which comes after them all.
        positions = self.commit_order.positions
        return positions.get(member.version.blob, len(positions))


def final_version(member: Member, final_run: Run | None) -> Member | None:
    """Return the version of a file list that counts, or None if none does.

    Under `seal-at: merge` a lock can be reopened. Only the text that is locked at the end of the
    range, in `final_run`, covers anything.
    """
    if final_run is None or not member.sealing.has_lock_header:
        return member
    if member.name not in final_run.reopened:
        return member

    for final_member in final_run.file_list_members:
        if final_member.name == member.name and final_member.locked:
            if final_member.version.digest == member.version.digest:
                return member
            return final_member
    return None


def _net_deltas(steps: list[Step]) -> dict[str, Delta]:
    deltas = net_change(step.deltas.values() for step in steps)
    return {delta.path: delta for delta in deltas}
