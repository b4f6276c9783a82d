"""A receipt records the texts that are there."""

from __future__ import annotations

from collections.abc import Iterator

from recursive_gate.documents.receipts import Receipt
from recursive_gate.files import File, join
from recursive_gate.model.change import Texts
from recursive_gate.rules.finding import Finding
from recursive_gate.rules.rule import Level, Rule
from recursive_gate.runs.numbers import unnumbered
from recursive_gate.runs.record import FileVersion
from recursive_gate.runs.run import Member, Run
from recursive_gate.wording import command, quote


def _has_own_fault(member: Member) -> bool:
    """A document that another rule reports is not held against receipts too."""
    return member.altered or bool(member.document and member.document.fault)


def _receipts(run: Run, texts: Texts) -> Iterator[tuple[str, FileVersion, Receipt, Member | None]]:
    """Each receipt's path, file and content, and the document that it is for."""
    if not run.layout or not run.receipts:
        return
    by_receipt = {run.receipt_name(member): member for member in run.members}
    for name, held in run.receipts.items():
        receipt = texts.receipt(File(held.mode, held.blob))
        member = _renumbered(run, name, receipt) or by_receipt.get(name)
        if member is None or not _has_own_fault(member):
            yield join(run.folder, name), held, receipt, member


def _renumbered(run: Run, name: str, receipt: Receipt) -> Member | None:
    """The addendum whose text the receipt records, whatever number it now has."""
    for addendum in run.addenda:
        is_recorded = addendum.document and receipt.artifact_hash in addendum.document.hashes
        if is_recorded and unnumbered(run.receipt_name(addendum)) == unnumbered(name):
            return addendum
    return None


def _why_invalid(receipt: Receipt, member: Member | None) -> str:
    if receipt.fault:
        return receipt.fault
    if member is None or member.document is None:
        return f"the run has no document {receipt.artifact}"
    if not member.skipped and receipt.artifact_hash not in member.document.hashes:
        return f"it records another text of {member.name}"
    return ""


def _renewal(path: str, member: Member | None) -> str:
    if member is None:
        return f"git rm -qf --ignore-unmatch -- {quote(path)} && rm -f -- {quote(path)}"
    return command("lock", member.path, *(["--receipt"] if member.locked else []))


def _invalid(run: Run, texts: Texts) -> Iterator[Finding]:
    for path, held, receipt, member in _receipts(run, texts):
        if cause := _why_invalid(receipt, member):
            message = f"the receipt is not valid: {cause}"
            hint = _renewal(path, member)
            yield RECEIPT_INVALID.finding(path, message, hint, content=held.blob, run=run, commit=held.commit or None)


RECEIPT_INVALID = Rule(
    "receipt-invalid",
    "record",
    Level.ERROR,
    "A receipt fails its own hash or its document's",
    check_run=_invalid,
    priority=2,
    plural="{} receipts fail their own hash or their document's",
)


def _stale(run: Run, texts: Texts) -> Iterator[Finding]:
    for path, held, receipt, member in _receipts(run, texts):
        if _why_invalid(receipt, member):
            continue
        for prerequisite, recorded in receipt.prerequisites:
            earlier = run.member_at(join(run.folder, prerequisite))
            document = earlier.document if earlier else None
            if (earlier and _has_own_fault(earlier)) or (document and recorded in document.hashes):
                continue
            # A missing required phase is phase-skipped's to report.
            if earlier is None and any(phase.file == prerequisite and run.requires(phase) for phase in run.sequence):
                continue
            yield RECEIPT_STALE.finding(
                path,
                f"{prerequisite} {'has changed' if document else 'has gone'} since {receipt.artifact} was locked",
                f"put its text back; or check that {receipt.artifact} still holds, then run: {_renewal(path, member)}",
                content=f"{held.blob} {prerequisite} {document.digest if document else ''}",
                run=run,
                commit=(earlier.version if earlier else held).commit or None,
            )


RECEIPT_STALE = Rule(
    "receipt-stale",
    "record",
    Level.ERROR,
    "A prerequisite is no longer the text that a receipt recorded",
    check_run=_stale,
)
