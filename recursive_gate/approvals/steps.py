"""The approvals of each step of a range.

A merge is a pull request by itself. Plain commits may be pull requests that were rebased, and there a signature
comes after what it approves. So a run's plain commits are cut into the longest landings that pass.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import takewhile

from recursive_gate.approvals.landing import Landing, RunStep, code_of
from recursive_gate.approvals.readings import Line
from recursive_gate.approvals.trust import Approvers, Trust, fault_of
from recursive_gate.changes.ranges import LoadedRange
from recursive_gate.changes.sides import StoredSide
from recursive_gate.changes.steps import Step
from recursive_gate.files import CONFIG_FILE, WAIVERS_FILE
from recursive_gate.model.approval import ApprovalState, DocumentApproval, is_signature, signed_runs
from recursive_gate.model.change import Owned
from recursive_gate.runs.run import Run


def approvals_by_step(
    loaded: LoadedRange, head: StoredSide, steps: Sequence[Step], files: Sequence[Sequence[Owned]], named: Sequence[str]
) -> list[list[DocumentApproval]]:
    """`files` has the code that each step answers for. `named` has the roles of `require-approval`."""
    trust = Trust(loaded)
    roles = list(_in_force(loaded, trust, steps, frozenset(named)))
    found: list[list[DocumentApproval]] = [[] for _ in steps]
    line = Line(loaded, head, steps, files)
    by_run: dict[str, list[RunStep]] = {}
    for place, step in enumerate(steps):
        if step.is_past or step.is_import:
            continue
        found[place] += _invalid_waivers(loaded, trust, step)
        for stage in _stages(place, step, [*files[place], *line.edited_by_merge(place)], roles[place]):
            by_run.setdefault(head.final_folder(stage.run), []).append(stage)
    cutter = _Cutter(loaded, trust, line)
    for stages in by_run.values():
        for place, approvals in cutter.approvals(stages):
            found[place] += approvals
    return found


def _in_force(
    loaded: LoadedRange, trust: Trust, steps: Sequence[Step], named: frozenset[str]
) -> Iterator[frozenset[str]]:
    """A role needs approval from the commit that first named it."""
    commit_range = loaded.range
    seen = set(named)
    if commit_range.steps and commit_range.policy_from is None:
        starts = (loaded.session.commit(commit) for commit in (commit_range.fork.base, commit_range.excluded))
        seen = {role for start in starts for role in trust.config_in(start).settings.require_approval}
    for step in steps:
        if CONFIG_FILE in step.deltas and not step.is_past:
            seen.update(trust.config_in(step.head.tree).settings.require_approval)
        yield named & seen


def _invalid_waivers(loaded: LoadedRange, trust: Trust, step: Step) -> Iterator[DocumentApproval]:
    if WAIVERS_FILE not in step.deltas:
        return
    session = loaded.session
    trees = (step.base.tree, step.head.tree, loaded.range.head)
    before, after, final = (set(session.lenient_policy(tree).waivers) for tree in trees)
    for waiver in sorted((after - before) & final):
        if waiver.signature and (fault := fault_of(session, waiver, trust.approvers(step.base.tree))):
            cause = f"the waiver of {waiver.rule} for {waiver.path} is not signed as it stands: {fault}"
            yield DocumentApproval(WAIVERS_FILE, ApprovalState.INVALID, digest=waiver.signature, cause=cause)


def _stages(place: int, step: Step, files: Sequence[Owned], roles: frozenset[str]) -> Iterator[RunStep]:
    signatures = [delta for path, delta in step.deltas.items() if is_signature(path)]
    folders = [run.folder for run, _ in step.added_documents]
    for delta in signatures:
        folders += signed_runs(step.head.record, delta.path)
    by_folder: dict[str, list[Owned]] = {folder: [] for folder in folders}
    for file in files:
        for run in _landing_it(step, file):
            by_folder.setdefault(step.head.final_folder(run), []).append(file)
    for folder, own in by_folder.items():
        now = step.head.run(folder)
        if now and now.layout:
            yield RunStep(place, step, now, roles, code_of(own), signatures)


def _landing_it(step: Step, file: Owned) -> Sequence[Run]:
    """Of several runs, those whose lists come with this step. Another was only under way, or had just landed."""
    if len(file.runs) < 2:
        return file.runs
    listing = [claim.run for claim in file.claims if claim.member.path in step.deltas]
    if not listing:
        listing = [claim.run for claim in file.claims if step.head.record.holds_text(claim.member.version.digest)]
    return list({step.head.final_folder(run): run for run in listing}.values()) or file.runs


class _Cutter:
    def __init__(self, loaded: LoadedRange, trust: Trust, line: Line) -> None:
        self._loaded = loaded
        self._trust = trust
        self._line = line
        self._config_changes = [place for place, step in enumerate(line.steps) if CONFIG_FILE in step.deltas]

    def approvals(self, stages: list[RunStep]) -> Iterator[tuple[int, list[DocumentApproval]]]:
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

    def _base_of(self, stages: list[RunStep]) -> str | None:
        first = stages[0].step
        return self._loaded.range.fork.base or (first.base.tree.commit if first.added_documents else None)

    def _ends(self, stages: list[RunStep], start: int) -> list[int]:
        """Where a landing that begins at `start` can end. A merge of other work may be the branch catching up."""
        if stages[start].step.is_merge:
            return [start + 1]
        plain = takewhile(lambda at: not stages[at].step.is_merge, range(start, len(stages)))
        return [at + 1 for at in plain]

    def _longest_passing(self, stages: list[RunStep], start: int, beyond: int = 0) -> int | None:
        ends = (end for end in reversed(self._ends(stages, start)) if end > beyond)
        return next((end for end in ends if self._landing(stages[start:end]).passes), None)

    def _end_of_failure(self, stages: list[RunStep], start: int) -> int:
        """A landing that fails lasts until newly signed code follows, so that it reads as its pull request did."""
        *inner, last = self._ends(stages, start)
        for end in inner:
            signed = next((at for at in range(end, last) if stages[at].signatures), last)
            passing = self._longest_passing(stages, end, beyond=signed)
            if passing and any(stage.code for stage in stages[end:passing]):
                return end
        return last

    def _is_in_doubt(self, approval: DocumentApproval, stages: list[RunStep]) -> bool:
        """In history, a plain commit right after a run may be its review fix, or may be someone else's work."""
        if not approval.is_fault or not approval.code:
            return False
        telling = [stage for stage in stages if stage.code] if approval.state is ApprovalState.OUTDATED else stages
        if not telling or any(
            stage.step.is_merge or stage.step.added_documents or stage.signatures for stage in telling
        ):
            return False
        return all(self._line.may_have_no_run(delta.path) for delta in approval.code)

    def _as_mended(self, approval: DocumentApproval, stages: list[RunStep], start: int, end: int) -> DocumentApproval:
        if not approval.is_fault:
            return approval
        for at in range(end, len(stages)):
            if stages[at].signatures and self._landing(stages[start : at + 1]).passes:
                return approval._replace(resolved_in=stages[at].step.commit)
        return approval

    def _landing(self, stages: list[RunStep]) -> Landing:
        commit_range = self._loaded.range
        readings = partial(self._line.readings, stages)
        is_complete = commit_range.merge or commit_range.steps
        return Landing(self._loaded.session, stages, self._approvers(stages), readings, is_complete=is_complete)

    def _approvers(self, stages: list[RunStep]) -> Approvers:
        """Those at its base, less those whom other work retired in the meantime."""
        approvers = self._trust.approvers(stages[0].step.base.tree)
        own = {stage.place for stage in stages}
        for place in self._config_changes:
            if stages[0].place < place < stages[-1].place and place not in own:
                left = self._trust.approvers(self._line.steps[place].head.tree)
                approvers = {key: name for key, name in approvers.items() if key in left}
        return approvers
