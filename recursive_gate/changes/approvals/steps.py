"""The approvals of each step of a range.

A merge is a pull request by itself. Plain commits may be pull requests that were rebased, and there a signature
comes after what it approves. So a run's plain commits are cut into the longest landings that pass.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import takewhile

from recursive_gate.changes.approvals.landing import Landing, Stage, code_of
from recursive_gate.changes.approvals.readings import Line
from recursive_gate.changes.approvals.trust import Approvers, Trust, fault_of
from recursive_gate.changes.ranges import Span
from recursive_gate.changes.sides import StoredSide
from recursive_gate.changes.steps import Step
from recursive_gate.files import CONFIG_FILE, WAIVERS_FILE
from recursive_gate.matching.approval import Approval, State, is_signature, signed_runs
from recursive_gate.matching.change import Owned
from recursive_gate.runs.run import Run


def approvals_by_step(
    span: Span, head: StoredSide, steps: Sequence[Step], files: Sequence[Sequence[Owned]], named: Sequence[str]
) -> list[list[Approval]]:
    """`files` has the code that each step answers for. `named` has the roles of `require-approval`."""
    trust = Trust(span)
    roles = list(_in_force(span, trust, steps, frozenset(named)))
    found: list[list[Approval]] = [[] for _ in steps]
    line = Line(span, head, steps, files)
    by_run: dict[str, list[Stage]] = {}
    for place, step in enumerate(steps):
        if step.is_past or step.is_import:
            continue
        found[place] += _invalid_waivers(span, trust, step)
        for stage in _stages(place, step, [*files[place], *line.edited_by_merge(place)], roles[place]):
            by_run.setdefault(head.final_folder(stage.run), []).append(stage)
    cutter = _Cutter(span, trust, line)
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
        for run in _landing_it(step, file):
            by_folder.setdefault(step.head.final_folder(run), []).append(file)
    for folder, own in by_folder.items():
        now = step.head.run(folder)
        if now and now.layout:
            yield Stage(place, step, now, roles, code_of(own), signatures)


def _landing_it(step: Step, file: Owned) -> Sequence[Run]:
    """Of several runs, those whose lists come with this step. Another was only under way, or had just landed."""
    if len(file.runs) < 2:
        return file.runs
    listing = [claim.run for claim in file.claims if claim.member.path in step.deltas]
    if not listing:
        listing = [claim.run for claim in file.claims if step.head.record.holds_text(claim.member.held.digest)]
    return list({step.head.final_folder(run): run for run in listing}.values()) or file.runs


class _Cutter:
    def __init__(self, span: Span, trust: Trust, line: Line) -> None:
        self._span = span
        self._trust = trust
        self._line = line
        self._config_changes = [place for place, step in enumerate(line.steps) if CONFIG_FILE in step.deltas]

    def approvals(self, stages: list[Stage]) -> Iterator[tuple[int, list[Approval]]]:
        """For each landing of one run: the place of its first step, and its approvals."""
        start = 0
        while start < len(stages):
            end = self._longest_passing(stages, start) or self._end_of_failure(stages, start)
            own = stages[start:end]
            approvals = []
            for approval in self._landing(own).approvals:
                approval = approval._replace(base=self._base_of(own), in_doubt=self._is_in_doubt(approval, own))
                approvals.append(self._as_mended(approval, stages, start, end))
            yield own[0].place, approvals
            start = end

    def _base_of(self, stages: list[Stage]) -> str | None:
        first = stages[0].step
        return self._span.range.fork.base or (first.base.tree.commit if first.brought else None)

    def _ends(self, stages: list[Stage], start: int) -> list[int]:
        """Where a landing that begins at `start` can end. A merge of other work may be the branch catching up."""
        if stages[start].step.lands:
            return [start + 1]
        plain = takewhile(lambda at: not stages[at].step.lands, range(start, len(stages)))
        return [at + 1 for at in plain]

    def _longest_passing(self, stages: list[Stage], start: int, beyond: int = 0) -> int | None:
        ends = (end for end in reversed(self._ends(stages, start)) if end > beyond)
        return next((end for end in ends if self._landing(stages[start:end]).passes), None)

    def _end_of_failure(self, stages: list[Stage], start: int) -> int:
        """A landing that fails lasts until newly signed code follows, so that it reads as its pull request did."""
        *inner, last = self._ends(stages, start)
        for end in inner:
            signed = next((at for at in range(end, last) if stages[at].signatures), last)
            passing = self._longest_passing(stages, end, beyond=signed)
            if passing and any(stage.code for stage in stages[end:passing]):
                return end
        return last

    def _is_in_doubt(self, approval: Approval, stages: list[Stage]) -> bool:
        """In history, a plain commit right after a run may be its review fix, or may be someone else's work."""
        if not approval.is_fault or not approval.code:
            return False
        telling = [stage for stage in stages if stage.code] if approval.state is State.OUTDATED else stages
        if not telling or any(stage.step.lands or stage.step.brought or stage.signatures for stage in telling):
            return False
        return all(self._line.may_have_no_run(delta.path) for delta in approval.code)

    def _as_mended(self, approval: Approval, stages: list[Stage], start: int, end: int) -> Approval:
        if not approval.is_fault:
            return approval
        for at in range(end, len(stages)):
            if stages[at].signatures and self._landing(stages[start : at + 1]).passes:
                return approval._replace(resolved_in=stages[at].step.commit)
        return approval

    def _landing(self, stages: list[Stage]) -> Landing:
        asked = self._span.range
        readings = partial(self._line.readings, stages)
        is_complete = asked.merge or asked.steps
        return Landing(self._span.session, stages, self._approvers(stages), readings, is_complete=is_complete)

    def _approvers(self, stages: list[Stage]) -> Approvers:
        """Those at its base, less those whom other work retired in the meantime."""
        approvers = self._trust.approvers(stages[0].step.base.tree)
        own = {stage.place for stage in stages}
        for place in self._config_changes:
            if stages[0].place < place < stages[-1].place and place not in own:
                left = self._trust.approvers(self._line.steps[place].head.tree)
                approvers = {key: name for key, name in approvers.items() if key in left}
        return approvers
