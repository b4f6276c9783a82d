"""Checks that a signature is an approver's, and is for this text in this run."""

from __future__ import annotations

import re
from typing import NamedTuple

from recursive_gate.approvals.approvers import Approvers, identify_signer
from recursive_gate.approvals.statements import ApprovalStatement, read_statement
from recursive_gate.approvals.verifier import verifier_for
from recursive_gate.documents.text import sha256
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
from recursive_gate.runs.member import Member
from recursive_gate.runs.record import Record
from recursive_gate.runs.run import Run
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
        _require_same_meaning(session, statement, document)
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


def with_text_hashes(
    session: Session, statement: ApprovalStatement, member: Member
) -> ApprovalStatement:
    """Return the statement with both text hashes set, if the document has no lock header."""
    if member.form is None or not _exact_hash(member):
        return statement
    meaning = session.texts.meaning_hash(member.form, member.version.blob)
    return statement._replace(text_hash=_exact_hash(member), meaning_hash=meaning)


def _require_same_meaning(
    session: Session, statement: ApprovalStatement, document: DocumentApproval
) -> None:
    """Raise Unreadable if the text has the digest that was signed, but says something else."""
    assert document.run
    member = document.run.member_at(document.path)
    # The exact hash comes first, so that an unchanged text need not be parsed.
    if not statement.meaning_hash or member is None or statement.text_hash == _exact_hash(member):
        return
    if with_text_hashes(session, statement, member).meaning_hash != statement.meaning_hash:
        raise Unreadable("it was made for another text")


def _exact_hash(member: Member) -> str:
    """Return a hash of the sealed part and the amendments, or "" if they were not parsed."""
    if member.document is None or not member.document.outline.sealed_hash:
        return ""
    return sha256(member.document.outline.sealed_hash + member.document.outline.appended_hash)


def _name_without_number(folder: str) -> str:
    return _NUMBER_PREFIX.sub("", basename(folder))


def _another_folder_has_text(record: Record, folder: str, digest: str) -> bool:
    for path, lazy_folder in record.lazy_folders():
        # Searching `texts` first avoids loading folders that cannot have the text.
        if path == folder or digest[:8] not in lazy_folder.digest_prefixes:
            continue
        other = lazy_folder.folder
        for name, version in other.files.items():
            if version.digest == digest:
                return True
            # A sealed text that has been formatted is still signed under the digest of its seal.
            seal = other.seals.get(name)
            if seal and version.blob and seal.blob == version.blob and seal.digest == digest:
                return True
    return False
