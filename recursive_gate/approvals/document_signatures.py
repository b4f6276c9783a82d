"""Checks that a signature is an approver's, and is for this text in this run."""

from __future__ import annotations

import re
from typing import NamedTuple

from recursive_gate.approvals.approvers import Approvers, identify_signer
from recursive_gate.approvals.statements import ApprovalStatement, read_statement
from recursive_gate.approvals.verifier import verifier_for
from recursive_gate.errors import Unreadable
from recursive_gate.files import File, basename
from recursive_gate.model.approval import (
    ApprovalState,
    DocumentApproval,
    approval_role,
    signature_name,
    signature_path,
    signed_digest,
)
from recursive_gate.runs.record import Record
from recursive_gate.runs.run import Member, Run
from recursive_gate.store.session import Session

# The number or date that starts a run's name: "07-" in "07-login".
_NUMBER_PREFIX = re.compile(r"^[\d._-]+")


class SignatureResult(NamedTuple):
    """A document's approval state, and the statement that was signed if the signature is valid."""

    approval: DocumentApproval
    statement: ApprovalStatement | None


def unsigned_approval(run: Run, member: Member) -> DocumentApproval:
    """Return a document's approval as it is before any signature is looked at."""
    return DocumentApproval(
        path=member.path,
        state=ApprovalState.UNSIGNED,
        run=run,
        role=approval_role(member) or "",
        digest=signed_digest(member),
        signature=signature_path(run.folder, signature_name(member)),
    )


def check_signature(
    session: Session, document: DocumentApproval, file: File, approvers: Approvers, record: Record
) -> SignatureResult:
    """Return `document` as signed or as invalid, according to the signature in `file`."""
    try:
        signed = verifier_for(session).read(file)
        approver = identify_signer(session, signed, approvers)
        statement = read_statement(signed.message)
        _require_same_document(statement, document, record)
    except Unreadable as error:
        invalid = document._replace(state=ApprovalState.INVALID, cause=error.cause)
        return SignatureResult(invalid, statement=None)
    return SignatureResult(document._replace(state=ApprovalState.SIGNED, by=approver), statement)


def _require_same_document(
    statement: ApprovalStatement, document: DocumentApproval, record: Record
) -> None:
    """Raise Unreadable unless the statement is for this document. Its run may have moved."""
    run = document.run
    assert run
    if statement.role != document.role or statement.digest != document.digest:
        raise Unreadable("it was made for another text")
    if statement.run == run.folder:
        return
    if _name_without_number(statement.run) != _name_without_number(run.folder):
        raise Unreadable(f"it was made for another run, {statement.run}")

    # A run that has moved leaves no text behind. A copy does.
    member = run.member_at(document.path)
    assert member
    if _another_folder_has_text(record, run.folder, member.version.digest):
        raise Unreadable(f"it was made for {statement.run}, and this run is a copy")


def _name_without_number(folder: str) -> str:
    return _NUMBER_PREFIX.sub("", basename(folder))


def _another_folder_has_text(record: Record, folder: str, digest: str) -> bool:
    for path, lazy_folder in record.lazy_folders():
        # Searching `texts` first avoids loading folders that cannot have the text.
        if path == folder or digest[:8] not in lazy_folder.digest_prefixes:
            continue
        if any(version.digest == digest for version in lazy_folder.folder.files.values()):
            return True
    return False
