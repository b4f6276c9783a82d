"""Where each run's documents stand at the end of a range."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

from recursive_gate.approvals.documents import examine, unsigned
from recursive_gate.approvals.trust import Trust
from recursive_gate.approvals.verifier import verifier_for
from recursive_gate.changes.ranges import LoadedRange
from recursive_gate.changes.sides import StoredSide
from recursive_gate.files import File, basename
from recursive_gate.model.approval import ApprovalState, DocumentApproval, role_of
from recursive_gate.model.change import Change
from recursive_gate.runs.run import Run


def standing_in(
    loaded: LoadedRange, head: StoredSide, runs: Sequence[Run], changes: Sequence[Change]
) -> dict[str, list[DocumentApproval]]:
    """What the range's last word on a document is; or else, what its signature says today."""
    session, trust = loaded.session, Trust(loaded)
    judged = {
        (head.final_folder(approval.run), basename(approval.signature)): approval
        for change in changes
        for approval in change.approvals
        if approval.run and not approval.resolved_in
    }
    former_approvers = cache(trust.all_there_have_been)

    def today(asked: DocumentApproval, file: File) -> DocumentApproval:
        approval, _ = examine(session, asked, file, trust.approvers(head.tree), head.record)
        if approval.state is ApprovalState.SIGNED:
            return approval
        earlier, _ = examine(session, asked, file, former_approvers(), head.record)
        return earlier._replace(state=ApprovalState.RETIRED) if earlier.state is ApprovalState.SIGNED else approval

    documents = [unsigned(run, member) for run in runs for member in run.members if role_of(member)]
    files = [head.tree.file(asked.signature) for asked in documents]
    verifier_for(session).expect(filter(None, files))
    found: dict[str, list[DocumentApproval]] = {}
    for asked, file in zip(documents, files, strict=True):
        assert asked.run
        approval = judged.get((asked.run.folder, basename(asked.signature)))
        if approval and (file or approval.state is ApprovalState.UNSIGNED):
            approval = approval._replace(path=asked.path, run=asked.run, signature=asked.signature)
        else:
            approval = today(asked, file) if file else None
        if approval:
            found.setdefault(asked.run.folder, []).append(approval)
    return found
