"""Where each run's documents stand at the end of a range."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

from recursive_gate.changes.approvals.documents import examine, unsigned
from recursive_gate.changes.approvals.trust import Trust
from recursive_gate.changes.ranges import Span
from recursive_gate.changes.sides import StoredSide
from recursive_gate.files import File, basename
from recursive_gate.matching.approval import Approval, State, role_of
from recursive_gate.matching.change import Change
from recursive_gate.runs.run import Run


def standing_in(
    span: Span, head: StoredSide, runs: Sequence[Run], changes: Sequence[Change]
) -> dict[str, list[Approval]]:
    """What the range's last word on a document is; or else, what its signature says today."""
    session, trust = span.session, Trust(span)
    judged = {
        (head.final_folder(approval.run), basename(approval.signature)): approval
        for change in changes
        for approval in change.approvals
        if approval.run and not approval.resolved_in
    }
    former_approvers = cache(trust.all_there_have_been)

    def today(asked: Approval, file: File) -> Approval:
        approval, _ = examine(session, asked, file, trust.approvers(head.tree), head.record)
        if approval.state is State.SIGNED:
            return approval
        earlier, _ = examine(session, asked, file, former_approvers(), head.record)
        return earlier._replace(state=State.RETIRED) if earlier.state is State.SIGNED else approval

    documents = [unsigned(run, member) for run in runs for member in run.members if role_of(member)]
    files = [head.tree.file(asked.signature) for asked in documents]
    session.signatures.expect(filter(None, files))
    found: dict[str, list[Approval]] = {}
    for asked, file in zip(documents, files, strict=True):
        assert asked.run
        approval = judged.get((asked.run.folder, basename(asked.signature)))
        if approval and (file or approval.state is State.UNSIGNED):
            approval = approval._replace(path=asked.path, run=asked.run, signature=asked.signature)
        else:
            approval = today(asked, file) if file else None
        if approval:
            found.setdefault(asked.run.folder, []).append(approval)
    return found
