"""Whether a signature is for this text in this run."""

from __future__ import annotations

import re

from recursive_gate.approvals.statements import Statement, read_statement
from recursive_gate.approvals.trust import Approvers, signer
from recursive_gate.approvals.verifier import verifier_for
from recursive_gate.errors import Unreadable
from recursive_gate.files import File, basename
from recursive_gate.model.approval import (
    ApprovalState,
    DocumentApproval,
    role_of,
    signature_name,
    signature_path,
    signed_digest,
)
from recursive_gate.runs.record import Record
from recursive_gate.runs.run import Member, Run
from recursive_gate.store.session import Session

_NUMBER = re.compile(r"^[\d._-]+")


def unsigned(run: Run, member: Member) -> DocumentApproval:
    path = signature_path(run.folder, signature_name(member))
    return DocumentApproval(
        member.path, ApprovalState.UNSIGNED, run, role_of(member) or "", signed_digest(member), signature=path
    )


def examine(
    session: Session, asked: DocumentApproval, file: File, approvers: Approvers, record: Record
) -> tuple[DocumentApproval, Statement | None]:
    """What the signature in `file` makes of an unsigned document, and what it says if it holds."""
    try:
        signed = verifier_for(session).approval(file)
        by = signer(session, signed, approvers)
        statement = read_statement(signed.message)
        _require_fit(statement, asked, record)
    except Unreadable as error:
        return asked._replace(state=ApprovalState.INVALID, cause=error.cause), None
    return asked._replace(state=ApprovalState.SIGNED, by=by), statement


def _require_fit(statement: Statement, asked: DocumentApproval, record: Record) -> None:
    run = asked.run
    assert run
    if (statement.role, statement.digest) != (asked.role, asked.digest):
        raise Unreadable("it was made for another text")
    if statement.run == run.folder:
        return
    if _unnumbered(statement.run) != _unnumbered(run.folder):
        raise Unreadable(f"it was made for another run, {statement.run}")
    member = run.member_at(asked.path)
    assert member
    if _is_held_elsewhere(record, run.folder, member.version.digest):
        raise Unreadable(f"it was made for {statement.run}, and this run is a copy")


def _unnumbered(folder: str) -> str:
    return _NUMBER.sub("", basename(folder))


def _is_held_elsewhere(record: Record, folder: str, digest: str) -> bool:
    """A run that has moved leaves no text behind. A copy does."""
    others = (slot for path, slot in record.lazy_folders() if path != folder and digest[:8] in slot.texts)
    return any(held.digest == digest for slot in others for held in slot.folder.files.values())
