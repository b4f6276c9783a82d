"""Works out the approvals of each step of a range.

Approvals are checked for one run and one pull request at a time. `changes.grouping` decides which
of a run's steps form a pull request, and each result is reported at that group's first step.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial

from recursive_gate.approvals.approvers import ApproverLookup, Approvers, waiver_signature_error
from recursive_gate.approvals.candidate_diffs import FileHistories
from recursive_gate.approvals.earlier_signatures import EarlierSignatures
from recursive_gate.approvals.earlier_versions import was_finished
from recursive_gate.approvals.pull_requests import PullRequestCheck, RunStep, code_needing_approval
from recursive_gate.changes.grouping.passing_groups import StepGrouper
from recursive_gate.changes.ranges import LoadedRange
from recursive_gate.changes.sides import StoredSide
from recursive_gate.changes.steps import Step
from recursive_gate.files import CONFIG_FILE, WAIVERS_FILE
from recursive_gate.model.approval import ApprovalState, DocumentApproval, is_signature, signed_runs
from recursive_gate.model.change import OwnedFile
from recursive_gate.runs.run import Run
from recursive_gate.runs.settings import Settings


def approvals_by_step(
    loaded: LoadedRange,
    head: StoredSide,
    steps: Sequence[Step],
    files: Sequence[Sequence[OwnedFile]],
    settings: Settings,
) -> list[list[DocumentApproval]]:
    """Return a list of approvals for each step.

    `files` has the code that is judged at each step.
    """
    approver_lookup = ApproverLookup(loaded, settings.require_touch)
    roles = _roles_by_step(loaded, approver_lookup, steps, frozenset(settings.require_approval))
    histories = FileHistories(loaded, head, steps, files)

    approvals: list[list[DocumentApproval]] = [[] for _ in steps]
    steps_by_run: dict[str, list[RunStep]] = {}
    for index, step in enumerate(steps):
        if step.is_past or step.is_import:
            continue
        approvals[index] += _invalid_waivers(loaded, approver_lookup, step)
        step_files = [*files[index], *histories.files_edited_by_merge(index)]
        for run_step in _split_by_run(index, step, step_files, roles[index]):
            steps_by_run.setdefault(head.final_folder(run_step.run), []).append(run_step)

    checker = _RunChecker(loaded, approver_lookup, histories, steps)
    for run_steps in steps_by_run.values():
        for index, group_approvals in checker.check(run_steps):
            approvals[index] += group_approvals
    return approvals


def _roles_by_step(
    loaded: LoadedRange,
    approver_lookup: ApproverLookup,
    steps: Sequence[Step],
    required: frozenset[str],
) -> list[frozenset[str]]:
    """Return the roles that need approval at each step.

    A role needs it from the commit that first named it in `require-approval`.
    """
    commit_range = loaded.range
    if not commit_range.steps or commit_range.policy_from is not None:
        return [required] * len(steps)

    named_so_far: set[str] = set()
    for commit in (commit_range.fork.base, commit_range.excluded):
        config = approver_lookup.config_in(loaded.session.commit_snapshot(commit))
        named_so_far.update(config.settings.require_approval)

    roles = []
    for step in steps:
        if CONFIG_FILE in step.deltas and not step.is_past:
            config = approver_lookup.config_in(step.head.tree)
            named_so_far.update(config.settings.require_approval)
        roles.append(required & named_so_far)
    return roles


def _invalid_waivers(
    loaded: LoadedRange, approver_lookup: ApproverLookup, step: Step
) -> Iterator[DocumentApproval]:
    """Yield a result for each badly signed waiver that the step adds and the head still has."""
    if WAIVERS_FILE not in step.deltas:
        return

    session = loaded.session
    before = set(session.lenient_policy(step.base.tree).waivers)
    after = set(session.lenient_policy(step.head.tree).waivers)
    at_head = set(session.lenient_policy(loaded.range.head).waivers)
    for waiver in sorted((after - before) & at_head):
        if not waiver.signature:
            continue
        error = waiver_signature_error(session, waiver, approver_lookup.approvers(step.base.tree))
        if error:
            subject = f"the waiver of {waiver.rule} for {waiver.path}"
            yield DocumentApproval(
                WAIVERS_FILE,
                ApprovalState.INVALID,
                digest=waiver.signature,
                cause=f"{subject} has no valid signature: {error}",
            )


def _split_by_run(
    index: int, step: Step, files: Sequence[OwnedFile], roles: frozenset[str]
) -> Iterator[RunStep]:
    """Yield a `RunStep` for each run whose documents, signatures or code the step changes."""
    signatures = [delta for path, delta in step.deltas.items() if is_signature(path)]

    # A run that moves leaves its seals behind in the old folder. Only the new folder is checked.
    files_by_folder: dict[str, list[OwnedFile]] = {}
    for run, _ in step.added_documents:
        files_by_folder.setdefault(run.folder, [])
    for delta in signatures:
        for folder in signed_runs(step.head.record, delta.path):
            signed_run = step.head.run(folder)
            assert signed_run
            files_by_folder.setdefault(step.head.final_folder(signed_run), [])
    for file in files:
        for run in _runs_to_approve(step, file):
            files_by_folder.setdefault(step.head.final_folder(run), []).append(file)

    for folder, run_files in files_by_folder.items():
        run_after = step.head.run(folder)
        if run_after and run_after.layout:
            yield RunStep(
                index, step, run_after, roles, code_needing_approval(run_files), signatures
            )


def _runs_to_approve(step: Step, file: OwnedFile) -> Sequence[Run]:
    """Return the runs whose approval must cover a file.

    If several runs own it, prefer those whose file lists come with this step. Any other was only
    in progress at the time, or had just landed. Failing that, prefer those that were not finished.
    """
    if len(file.runs) < 2:
        return file.runs

    claims = [claim for claim in file.claims if claim.member.path in step.deltas]
    if not claims:
        record = step.head.record
        claims = [claim for claim in file.claims if record.has_digest(claim.member.version.digest)]
    if not claims:
        unfinished = [run for run in file.runs if not was_finished(step.base, run)]
        return unfinished or file.runs

    runs_by_folder = {step.head.final_folder(claim.run): claim.run for claim in claims}
    return list(runs_by_folder.values())


class _RunChecker:
    """Checks the approvals of one run at a time, pull request by pull request."""

    def __init__(
        self,
        loaded: LoadedRange,
        approver_lookup: ApproverLookup,
        histories: FileHistories,
        steps: Sequence[Step],
    ) -> None:
        self._loaded = loaded
        self._approver_lookup = approver_lookup
        self._histories = histories
        self._earlier_signatures = EarlierSignatures(loaded.session, steps)
        self._config_changes: dict[int, Step] = {}
        for index, step in enumerate(steps):
            if CONFIG_FILE in step.deltas:
                self._config_changes[index] = step

    def check(self, run_steps: list[RunStep]) -> Iterator[tuple[int, list[DocumentApproval]]]:
        """Yield, for each of a run's pull requests, its first step's index and its approvals."""
        grouper = StepGrouper(run_steps, self._passes)
        for group in grouper.groups():
            group_steps = run_steps[group.start : group.end]
            pull_request = self._pull_request(group_steps)
            base = self._base_commit(group_steps[0].step)

            resolving_step = None
            if not pull_request.passes:
                resolving_step = grouper.resolving_step(group)

            approvals = []
            for approval in pull_request.approvals:
                in_doubt = self._may_be_separate_work(approval, group_steps)
                approval = approval._replace(base=base, in_doubt=in_doubt)
                if approval.is_fault and resolving_step:
                    approval = approval._replace(resolved_in=resolving_step.step.commit)
                approvals.append(approval)
            yield group_steps[0].step_index, approvals

    def _passes(self, run_steps: Sequence[RunStep]) -> bool:
        return self._pull_request(run_steps).passes

    def _pull_request(self, run_steps: Sequence[RunStep]) -> PullRequestCheck:
        commit_range = self._loaded.range
        return PullRequestCheck(
            self._loaded.session,
            run_steps,
            self._approvers_for(run_steps),
            partial(self._histories.candidate_diffs, run_steps),
            self._earlier_signatures,
            must_be_complete=commit_range.merge or commit_range.steps,
        )

    def _approvers_for(self, run_steps: Sequence[RunStep]) -> Approvers:
        """Return the approvers at a group's base, except any that other work removed meanwhile."""
        approvers = self._approver_lookup.approvers(run_steps[0].step.base.tree)
        first_index = run_steps[0].step_index
        last_index = run_steps[-1].step_index
        group_indexes = {run_step.step_index for run_step in run_steps}
        for index, step in self._config_changes.items():
            if first_index < index < last_index and index not in group_indexes:
                remaining = self._approver_lookup.approvers(step.head.tree).names
                names = {key: name for key, name in approvers.names.items() if key in remaining}
                approvers = approvers._replace(names=names)
        return approvers

    def _base_commit(self, first_step: Step) -> str | None:
        """Return the commit against which an approver should view a group's code, if known."""
        if self._loaded.range.fork.base:
            return self._loaded.range.fork.base
        if first_step.added_documents:
            return first_step.base.tree.commit
        return None

    def _may_be_separate_work(self, approval: DocumentApproval, run_steps: list[RunStep]) -> bool:
        """Return whether the unapproved code may not be the run's at all.

        In history, a plain commit right after a run may be its review fix, or someone else's work.
        """
        if not approval.is_fault or not approval.code:
            return False

        if approval.state is ApprovalState.OUTDATED:
            run_steps = [run_step for run_step in run_steps if run_step.changes_code]
        if not run_steps:
            return False

        for run_step in run_steps:
            if run_step.is_merge or run_step.step.added_documents or run_step.changes_signatures:
                return False
        return all(self._histories.may_have_no_run(delta.path) for delta in approval.code)
