"""A receipt must match its document, and the earlier phases whose hashes it records."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from recursive_gate.documents.receipts import Receipt
from recursive_gate.files import File, join
from recursive_gate.model.change import Texts
from recursive_gate.rules.finding import Finding
from recursive_gate.rules.rule import Level, Rule
from recursive_gate.runs.addendum_numbers import unnumbered
from recursive_gate.runs.member import Member
from recursive_gate.runs.record import FileVersion
from recursive_gate.runs.run import Run
from recursive_gate.wording import command, quote


class _ReceiptFile(NamedTuple):
    """One receipt in a run's folder, and the document that it is for."""

    path: str
    version: FileVersion
    receipt: Receipt
    member: Member | None  # None if the run has no such document.


def _receipt_files(run: Run, texts: Texts) -> Iterator[_ReceiptFile]:
    """Yield the run's receipts, except those whose document another rule reports."""
    if not run.layout or not run.receipts:
        return
    members_by_receipt = {run.receipt_name(member): member for member in run.members}
    for name, version in run.receipts.items():
        receipt = texts.receipt(File(version.mode, version.blob))
        member = _recorded_addendum(run, name, receipt) or members_by_receipt.get(name)
        if member is None or not _is_reported_elsewhere(member):
            yield _ReceiptFile(join(run.folder, name), version, receipt, member)


def _is_reported_elsewhere(member: Member) -> bool:
    """Return whether another rule reports the document, so that its receipts should not too."""
    if member.altered:
        return True
    return member.document is not None and bool(member.document.fault)


def _recorded_addendum(run: Run, receipt_name: str, receipt: Receipt) -> Member | None:
    """Return the addendum whose text the receipt records, even if it was renumbered since."""
    for addendum in run.addenda:
        if addendum.document is None or receipt.artifact_hash not in addendum.document.hashes:
            continue
        if unnumbered(run.receipt_name(addendum)) == unnumbered(receipt_name):
            return addendum
    return None


def _why_invalid(file: _ReceiptFile) -> str | None:
    receipt = file.receipt
    member = file.member
    if receipt.fault:
        return receipt.fault
    if member is None or member.document is None:
        return f"the run has no document {receipt.artifact}"
    if not member.skipped and receipt.artifact_hash not in member.document.hashes:
        return f"its hash is not that of {member.name}"
    return None


def _repair_command(file: _ReceiptFile) -> str:
    """Return the command that writes the receipt anew, or deletes it if it has no document."""
    if file.member is None:
        path = quote(file.path)
        return f"git rm -qf --ignore-unmatch -- {path} && rm -f -- {path}"
    if file.member.locked:
        return command("lock", file.member.path, "--receipt")
    return command("lock", file.member.path)


def _check_receipts_are_valid(run: Run, texts: Texts) -> Iterator[Finding]:
    """Yield a finding for each receipt that is damaged, or does not match its own document."""
    for file in _receipt_files(run, texts):
        cause = _why_invalid(file)
        if cause:
            yield RECEIPT_INVALID.finding(
                file.path,
                f"the receipt is not valid: {cause}",
                _repair_command(file),
                content=file.version.blob,
                run=run,
                commit=file.version.commit or None,
            )


RECEIPT_INVALID = Rule(
    id="receipt-invalid",
    group="record",
    default=Level.ERROR,
    summary="A lock's receipt is damaged, or does not match its document",
    check_run=_check_receipts_are_valid,
    priority=2,
    plural="{} receipts are damaged, or do not match their documents",
)


def _check_prerequisites_are_unchanged(run: Run, texts: Texts) -> Iterator[Finding]:
    """Yield a finding for each earlier phase that is no longer as a valid receipt recorded it."""
    for file in _receipt_files(run, texts):
        if _why_invalid(file):
            continue
        for name, recorded_hash in file.receipt.prerequisites:
            prerequisite = run.member_at(join(run.folder, name))
            if _is_stale(run, name, prerequisite, recorded_hash):
                yield _stale_receipt_finding(run, file, name, prerequisite)


def _is_stale(run: Run, name: str, prerequisite: Member | None, recorded_hash: str) -> bool:
    if prerequisite is None:
        # If the missing phase is required, `phase-skipped` reports it.
        return not any(phase.file == name and run.requires(phase) for phase in run.layout_phases)
    if _is_reported_elsewhere(prerequisite):
        return False
    return prerequisite.document is None or recorded_hash not in prerequisite.document.hashes


def _stale_receipt_finding(
    run: Run, file: _ReceiptFile, name: str, prerequisite: Member | None
) -> Finding:
    if prerequisite and prerequisite.document:
        problem, digest = "has changed", prerequisite.document.digest
    else:
        problem, digest = "has been deleted", ""

    commit = file.version.commit
    if prerequisite:
        commit = prerequisite.version.commit

    artifact = file.receipt.artifact
    repair = _repair_command(file)
    return RECEIPT_STALE.finding(
        file.path,
        f"{name} {problem} since {artifact} was locked",
        f"put its text back; or check that {artifact} is still right, then run: {repair}",
        content=f"{file.version.blob} {name} {digest}",
        run=run,
        commit=commit or None,
    )


RECEIPT_STALE = Rule(
    id="receipt-stale",
    group="record",
    default=Level.ERROR,
    summary="An earlier phase changed after a lock's receipt recorded it",
    check_run=_check_prerequisites_are_unchanged,
)
