"""The approvals of each step of a range.

A merge is a pull request by itself. Plain commits may be pull requests that were rebased, and there a signature
comes after what it approves. So a run's plain commits are cut into the longest landings that pass.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from itertools import accumulate

from recursive_gate.changes.approvals.landing import Landing, Stage, code_of
from recursive_gate.changes.approvals.trust import Approvers, Trust, fault_of
from recursive_gate.changes.ranges import Span
from recursive_gate.changes.sides import StoredSide
from recursive_gate.changes.steps import Step
from recursive_gate.files import CONFIG_FILE, WAIVERS_FILE, Delta
from recursive_gate.matching.approval import Approval, State, is_signature, signed_runs
from recursive_gate.matching.change import Owned

# How many other changes of a file, on either side of a landing, its branch may have made.
_NEIGHBOURS = 10


def approvals_by_step(
    span: Span, head: StoredSide, steps: Sequence[Step], files: Sequence[Sequence[Owned]], named: Sequence[str]
) -> list[list[Approval]]:
    """`files` has the code that each step answers for. `named` has the roles of `require-approval`."""
    trust = Trust(span)
    roles = list(_in_force(span, trust, steps, frozenset(named)))
    found: list[list[Approval]] = [[] for _ in steps]
    by_run: dict[str, list[Stage]] = {}
    for place, step in enumerate(steps):
        if step.is_past or step.is_import:
            continue
        found[place] += _invalid_waivers(span, trust, step)
        for stage in _stages(place, step, files[place], roles[place]):
            by_run.setdefault(head.final_folder(stage.run), []).append(stage)
    cutter = _Cutter(span, trust, steps)
    for stages in by_run.values():
        for place, approvals in cutter.approvals(stages):
            found[place] += approvals
    return found


def _in_force(span: Span, trust: Trust, steps: Sequence[Step], named: frozenset[str]) -> Iterator[frozenset[str]]:
    """A role needs approval from the commit that first named it."""
    asked = span.range
    seen = set(named)
    if asked.steps and asked.policy_from is None:
        starts = (span.session.commit(commit) for commit in (asked.fork.base, asked.excluded))
        seen = {role for start in starts for role in trust.config_in(start).settings.require_approval}
    for step in steps:
        if CONFIG_FILE in step.deltas and not step.is_past:
            seen.update(trust.config_in(step.head.tree).settings.require_approval)
        yield named & seen


def _invalid_waivers(span: Span, trust: Trust, step: Step) -> Iterator[Approval]:
    if WAIVERS_FILE not in step.deltas:
        return
    session = span.session
    trees = (step.base.tree, step.head.tree, span.range.head)
    before, after, final = (set(session.lenient_policy(tree).waivers) for tree in trees)
    for waiver in sorted((after - before) & final):
        if waiver.signature and (fault := fault_of(session, waiver, trust.approvers(step.base.tree))):
            cause = f"the waiver of {waiver.rule} for {waiver.path} is not signed as it stands: {fault}"
            yield Approval(WAIVERS_FILE, State.INVALID, digest=waiver.signature, cause=cause)


def _stages(place: int, step: Step, files: Sequence[Owned], roles: frozenset[str]) -> Iterator[Stage]:
    signatures = [delta for path, delta in step.deltas.items() if is_signature(path)]
    folders = [run.folder for run, _ in step.brought]
    for delta in signatures:
        folders += signed_runs(step.head.record, delta.path)
    by_folder: dict[str, list[Owned]] = {folder: [] for folder in folders}
    for file in files:
        for run in file.runs:
            by_folder.setdefault(step.head.final_folder(run), []).append(file)
    for folder, own in by_folder.items():
        now = step.head.run(folder)
        if now and now.layout:
            yield Stage(place, step, now, roles, code_of(own), signatures)


class _Cutter:
    def __init__(self, span: Span, trust: Trust, steps: Sequence[Step]) -> None:
        self._span = span
        self._trust = trust
        self._steps = steps
        # Steps share a number where no merge parts them.
        borders = [step.lands or (place > 0 and steps[place - 1].lands) for place, step in enumerate(steps)]
        self._stretch = list(accumulate(map(int, borders)))
        self._config_changes = [place for place, step in enumerate(steps) if CONFIG_FILE in step.deltas]

    def approvals(self, stages: list[Stage]) -> Iterator[tuple[int, list[Approval]]]:
        """For each landing of one run: the place of its first step, and its approvals."""
        start = 0
        while start < len(stages):
            end = self._longest_passing(stages, start) or self._end_of_failure(stages, start)
            approvals = self._landing(stages[start:end]).approvals
            yield stages[start].place, [self._as_mended(one, stages, start, end) for one in approvals]
            start = end

    def _ends(self, stages: list[Stage], start: int) -> list[int]:
        """Where a landing that begins at `start` can end."""
        stretch = self._stretch[stages[start].place]
        return [at + 1 for at in range(start, len(stages)) if self._stretch[stages[at].place] == stretch]

    def _longest_passing(self, stages: list[Stage], start: int) -> int | None:
        ends = reversed(self._ends(stages, start))
        return next((end for end in ends if self._landing(stages[start:end]).passes), None)

    def _end_of_failure(self, stages: list[Stage], start: int) -> int:
        """A landing that fails lasts until approved code follows, so that it reads as its pull request did."""
        *inner, last = self._ends(stages, start)
        for end in inner:
            passing = self._longest_passing(stages, end)
            if passing and any(stage.code for stage in stages[end:passing]):
                return end
        return last

    def _as_mended(self, approval: Approval, stages: list[Stage], start: int, end: int) -> Approval:
        if not approval.is_fault:
            return approval
        for at in range(end, len(stages)):
            if stages[at].signatures and self._landing(stages[start : at + 1]).passes:
                return approval._replace(resolved_in=stages[at].step.commit)
        return approval

    def _landing(self, stages: list[Stage]) -> Landing:
        asked = self._span.range
        widened = partial(self._widened, stages)
        is_complete = asked.merge or asked.steps
        return Landing(self._span.session, stages, self._approvers(stages), widened, is_complete=is_complete)

    def _approvers(self, stages: list[Stage]) -> Approvers:
        """Those at its base, less those whom other work retired in the meantime."""
        approvers = self._trust.approvers(stages[0].step.base.tree)
        own = {stage.place for stage in stages}
        for place in self._config_changes:
            if stages[0].place < place < stages[-1].place and place not in own:
                left = self._trust.approvers(self._steps[place].head.tree)
                approvers = {key: name for key, name in approvers.items() if key in left}
        return approvers

    def _widened(self, stages: list[Stage], delta: Delta) -> list[Delta]:
        changing = [stage for stage in stages if any(own.path == delta.path for own in stage.code)] or stages
        first, last = changing[0].place, changing[-1].place
        places = self._places.get(delta.path, [])
        earlier = places[: bisect_left(places, first)][-_NEIGHBOURS:]
        later = places[bisect_right(places, last) :][:_NEIGHBOURS]
        olds, news = [delta.old], [delta.new]
        olds += (self._steps[place].deltas[delta.path].old for place in reversed(earlier))
        for place in later:
            if self._stretch[place] == self._stretch[last]:
                news.append(self._steps[place].deltas[delta.path].new)
        return [Delta(delta.path, old, new) for old in olds for new in news]

    @cached_property
    def _places(self) -> dict[str, list[int]]:
        """The steps that change each file."""
        places: dict[str, list[int]] = {}
        for place, step in enumerate(self._steps):
            for path in step.deltas if not step.is_past else ():
                places.setdefault(path, []).append(place)
        return places
