"""Finds the runs that a range works on, and describes each."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from recursive_gate.approvals.checking import approvals_by_run
from recursive_gate.changes.sides import StoredSide
from recursive_gate.files import Delta, basename
from recursive_gate.gate.judge import Judgement
from recursive_gate.model.approval import ApprovalState, DocumentApproval
from recursive_gate.model.change import Change, OwnedFile
from recursive_gate.model.reverts import find_revert
from recursive_gate.model.review import Approval, Qa, ReviewedRun
from recursive_gate.runs.run import Run, document_label
from recursive_gate.views.brief.outcomes import RunOutcome, read_outcomes

# Each run's changed files, oldest first. The key None has the files that belong to no run.
FilesByRun = dict[Run | None, list[OwnedFile]]


class FinalRuns:
    """Maps every state of a run, in whichever folder a step saw it, to one `Run` object."""

    def __init__(self, head: StoredSide) -> None:
        self._head = head
        self._by_folder: dict[str, Run] = {}
        self._final_folders: dict[Run, str] = {}

    def final(self, run: Run) -> Run:
        """Return the run as it is at the head. If it is gone there, return it as first seen."""
        if run not in self._final_folders:
            self._final_folders[run] = self._head.final_folder(run)
        folder = self._final_folders[run]
        if folder not in self._by_folder:
            run_at_head = self._head.run(folder)
            if run_at_head and run_at_head.exists:
                self._by_folder[folder] = run_at_head
            else:
                self._by_folder[folder] = run
        return self._by_folder[folder]


def group_files_by_run(changes: Sequence[Change], final_runs: FinalRuns) -> FilesByRun:
    """Return the changed files of every run that the range works on, even if it has none."""
    files_by_run: FilesByRun = {}
    for change in changes:
        for run in change.active_runs:
            files_by_run.setdefault(final_runs.final(run), [])
        for run, _ in change.added_documents:
            files_by_run.setdefault(final_runs.final(run), [])
        for file in change.files:
            for run in file.runs:
                files_by_run.setdefault(final_runs.final(run), []).append(file)
            if not file.runs:
                files_by_run.setdefault(None, []).append(file)
    return files_by_run


def find_runs_at_base(
    first_change: Change, head: StoredSide, folders: Collection[str], deltas: Iterable[Delta]
) -> dict[str, Run]:
    """Return the base's version of each run that it has, by the folder that it has at the head."""
    # A run may have moved from any folder that lost a document.
    old_folders = dict.fromkeys(folders)
    for delta in deltas:
        location = None if delta.new else first_change.locator.locate(delta.path)
        if location:
            old_folders[location.folder] = None

    runs_at_base = {}
    for folder in old_folders:
        run = first_change.base.run(folder)
        if run and run.exists and head.final_folder(run) in folders:
            runs_at_base[head.final_folder(run)] = run
    return runs_at_base


def describe_runs(
    judgement: Judgement, files_by_run: FilesByRun, runs_at_base: Mapping[str, Run]
) -> Iterator[ReviewedRun]:
    """Yield each run that has changed code, or that still exists at the head."""
    head = judgement.head
    runs = []
    runs_at_head = []
    for run, files in files_by_run.items():
        if run is None:
            continue
        run_at_head = head.run(run.folder)
        if not files and run is not run_at_head:
            continue
        runs.append(run)
        if run_at_head:
            runs_at_head.append(run_at_head)

    approvals = approvals_by_run(judgement.loaded, head, runs_at_head, judgement.changes)
    for run, outcome in zip(runs, read_outcomes(judgement, runs, runs_at_base), strict=True):
        reviewed = _describe_run(run, approvals.get(run.folder, []), outcome)
        revert = find_revert(run, head)
        if revert:
            reviewed = reviewed._replace(reverted_by=revert.path)
        yield reviewed


def _describe_run(run: Run, approvals: list[DocumentApproval], outcome: RunOutcome) -> ReviewedRun:
    requirements = outcome.trace
    qa_member = run.member_for("qa")
    reviewed = ReviewedRun(
        id=run.id or basename(run.folder),
        folder=run.folder,
        requirements=tuple(requirement.id for requirement in requirements),
        qa=_qa_sign_off(run),
        approvals=tuple(_valid_approvals(approvals)),
        titles=tuple((requirement.id, requirement.title) for requirement in requirements),
        trace=requirements,
        tests=outcome.tests,
        qa_path=qa_member.path if qa_member else None,
        is_abandoned=run.is_abandoned,
        is_queued=_is_queued(run),
    )

    next_phase = run.next
    if next_phase and not run.is_abandoned:
        reviewed = reviewed._replace(waits_for=document_label(run.folder, next_phase.file))
        if not run.sealing.has_lock_header:
            reviewed = reviewed._replace(next_step=run.sealing.next_step(run, next_phase))
    return reviewed


def _qa_sign_off(run: Run) -> Qa:
    member = run.member_for("qa")
    if member is None or member.locked_document is None:
        return Qa()
    document = member.locked_document
    return Qa(mode=document.qa_mode or None, signed_off_by=document.signed_off_by or None)


def _valid_approvals(approvals: list[DocumentApproval]) -> Iterator[Approval]:
    for approval in approvals:
        if approval.state in (ApprovalState.SIGNED, ApprovalState.RETIRED):
            yield Approval(approval.path, approval.by)


def _is_queued(run: Run) -> bool:
    """Return whether nothing has been written in the run but a draft of its requirements."""
    if not run.sealing.has_lock_header:
        return False
    for member in run.members:
        if member.locked or (member.role != "requirements" and member.begun):
            return False
    return True
