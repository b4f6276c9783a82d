"""Says which documents of each run are approved at the end of a range."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

from recursive_gate.approvals.approvers import ApproverLookup, Approvers
from recursive_gate.approvals.document_signatures import check_signature, unsigned_approval
from recursive_gate.approvals.verifier import verifier_for
from recursive_gate.changes.ranges import LoadedRange
from recursive_gate.changes.sides import StoredSide
from recursive_gate.files import File, basename
from recursive_gate.model.approval import ApprovalState, DocumentApproval, approval_role
from recursive_gate.model.change import Change
from recursive_gate.runs.run import Run


def approvals_at_head(
    loaded: LoadedRange, head: StoredSide, runs: Sequence[Run], changes: Sequence[Change]
) -> dict[str, list[DocumentApproval]]:
    """Return the approvals of the runs' documents, by run folder.

    A document that was checked in `changes` gets the last result from there. The signature of any
    other is checked now.
    """
    last_results = _last_results(head, changes)
    documents = _approvable_documents(runs)
    files = [head.tree.file(document.signature) for document in documents]
    verifier_for(loaded.session).prefetch(file for file in files if file)
    checker = _HeadSignatureChecker(loaded, head)

    by_folder: dict[str, list[DocumentApproval]] = {}
    for document, file in zip(documents, files, strict=True):
        run = document.run
        assert run
        result = last_results.get((run.folder, basename(document.signature)))
        if result and (file or result.state is ApprovalState.UNSIGNED):
            # The run may have moved since it was checked.
            approval = result._replace(path=document.path, run=run, signature=document.signature)
        elif file:
            approval = checker.check(document, file)
        else:
            continue
        by_folder.setdefault(run.folder, []).append(approval)
    return by_folder


def _last_results(
    head: StoredSide, changes: Sequence[Change]
) -> dict[tuple[str, str], DocumentApproval]:
    """Return the last approval for each final run folder and signature name, unless resolved."""
    results = {}
    for change in changes:
        for approval in change.approvals:
            if approval.run and not approval.resolved_in:
                results[head.final_folder(approval.run), basename(approval.signature)] = approval
    return results


def _approvable_documents(runs: Sequence[Run]) -> list[DocumentApproval]:
    documents = []
    for run in runs:
        for member in run.members:
            if approval_role(member):
                documents.append(unsigned_approval(run, member))
    return documents


class _HeadSignatureChecker:
    """Checks signatures against today's approvers, and then against former ones."""

    def __init__(self, loaded: LoadedRange, head: StoredSide) -> None:
        self._session = loaded.session
        self._head = head
        settings = loaded.session.lenient_policy(head.tree).config.settings
        self._approver_lookup = ApproverLookup(loaded, settings.require_touch)

    def check(self, document: DocumentApproval, file: File) -> DocumentApproval:
        current_approvers = self._approver_lookup.approvers(self._head.tree)
        approval = self._check_against(document, file, current_approvers)
        if approval.state is ApprovalState.SIGNED:
            return approval

        former_approval = self._check_against(document, file, self._all_approvers)
        if former_approval.state is ApprovalState.SIGNED:
            return former_approval._replace(state=ApprovalState.RETIRED)
        return approval

    def _check_against(
        self, document: DocumentApproval, file: File, approvers: Approvers
    ) -> DocumentApproval:
        return check_signature(self._session, document, file, approvers, self._head.record).approval

    @cached_property
    def _all_approvers(self) -> Approvers:
        return self._approver_lookup.current_and_former_approvers()
