"""A document must be readable. If it says LOCKED, its hash must match and its gates must pass."""

from __future__ import annotations

from collections.abc import Iterator

from recursive_gate.documents.document import Document, Fault
from recursive_gate.files import join
from recursive_gate.model.change import Change, Texts
from recursive_gate.rules.finding import Finding
from recursive_gate.rules.messages import restore_or_keep_advice
from recursive_gate.rules.rule import Level, Rule
from recursive_gate.runs.kinds import LOOSE, NOTE
from recursive_gate.runs.member import Member
from recursive_gate.runs.record import Record
from recursive_gate.runs.run import Run
from recursive_gate.wording import command, quote


def _check_hashes_match(run: Run, texts: Texts) -> Iterator[Finding]:
    """Yield a finding for each locked document whose text does not match its LockHash."""
    return _findings_for_fault(run, Fault.MISMATCH)


def _check_locks_are_well_formed(run: Run, texts: Texts) -> Iterator[Finding]:
    """Yield a finding for each document that says LOCKED, but has no real hash or time."""
    return _findings_for_fault(run, Fault.MALFORMED)


def _check_locks_are_earned(run: Run, texts: Texts) -> Iterator[Finding]:
    """Yield a finding for each document that was locked with a failing gate or an open TODO."""
    return _findings_for_fault(run, Fault.UNEARNED)


def _check_documents_are_readable(run: Run, texts: Texts) -> Iterator[Finding]:
    """Yield a finding for each document that is not a text file within the gate's limits."""
    return _findings_for_fault(run, Fault.UNREADABLE)


def _findings_for_fault(run: Run, fault: Fault) -> Iterator[Finding]:
    for member in run.members:
        if member.document is None or member.document.fault is not fault:
            continue
        finding = fault_finding(run, member)
        if finding:
            yield finding


def fault_finding(run: Run, member: Member) -> Finding | None:
    """Return the finding for the fault in a document's text, or None if none is to be reported."""
    document = member.document
    if document is None or not document.fault:
        return None
    if member.seal is None and _is_outside_the_workflow(run, member):
        return None
    # A sealed text that was edited and given a new hash is a rewrite, whatever its gates now say.
    # `locked-edited` reports that.
    if member.altered and document.fault is Fault.UNEARNED:
        return None

    rule, message, hint = _describe_fault(member, document)
    finding = rule.about_document(
        run, member, message, hint, gist=document.fault_cause, line=document.fault_line
    )
    if not member.altered:
        return finding
    if member.edited_at:
        # A waiver from before the document moved still covers this text.
        former = rule.finding(member.edited_at, "", "", content=member.version.digest)
        finding = finding._replace(yields_to=former.fingerprint)
    return add_restore_advice(run, member, finding._replace(hint_if_unsealed=hint))


def _describe_fault(member: Member, document: Document) -> tuple[Rule, str, str]:
    """Return the rule, the message and the hint for the document's fault."""
    noun = member.sealing.noun(member)
    cause = document.fault_cause
    lock = command("lock", member.path)

    if document.fault is Fault.MISMATCH:
        return LOCK_MISMATCH, f"{noun} does not match its LockHash", lock
    if document.fault is Fault.MALFORMED:
        return LOCK_MALFORMED, f"{noun} says LOCKED, but {cause}", lock
    if document.fault is Fault.UNEARNED:
        return LOCK_UNEARNED, f"{noun} is locked, but {cause}", f"finish that, then run: {lock}"

    assert document.fault is Fault.UNREADABLE
    hint = "save it as a plain UTF-8 text file, within the size limits"
    if member.sealing.has_lock_header:
        hint += f", then run: {lock}"
    return DOC_UNREADABLE, f"{noun} cannot be read: {cause}", hint


def _is_outside_the_workflow(run: Run, member: Member) -> bool:
    """Return whether this is a stray note, or an image that `locked-paths` happens to match."""
    if member.kind == LOOSE:
        return not member.locked_document and not member.path.lower().endswith(".md")
    return member.kind == NOTE or not run.layout


def add_restore_advice(run: Run, member: Member, finding: Finding) -> Finding:
    """Return the finding with what it needs to show the edit of a sealed text, and to undo it."""
    assert member.seal and member.document
    finding = finding._replace(
        sealed_in=member.seal.commit or None,
        hint=command("restore", member.path),
        former_path=member.former_path,
    )
    if not member.document.readable:
        return finding

    finding = finding._replace(blobs=(member.seal.blob, member.version.blob))
    # Outside a run, there is no addendum that could keep the edit.
    if not run.layout:
        return finding

    hint, note = restore_or_keep_advice(member)
    return finding._replace(hint=hint, note=note)


def _check_names_do_not_collide(change: Change) -> Iterator[Finding]:
    """Yield a finding for each new file whose path is a sealed document's, but for letter case.

    On macOS and Windows, a checkout of such a file overwrites the document.
    """
    for path, delta in change.deltas.items():
        if delta.old or not delta.new or not path.lower().endswith(".md"):
            continue
        for sealed_path in _case_collisions(change.head.record, path):
            yield DOC_UNREADABLE.finding(
                path,
                f"this name differs only in letter case from {sealed_path}, "
                "and overwrites it on macOS and Windows",
                f"git rm -f -- {quote(path)}",
                content=delta.new.blob,
                run=change.run_around(sealed_path),
            )


def _case_collisions(record: Record, path: str) -> Iterator[str]:
    """Yield the sealed documents that a case-insensitive file system takes for `path`."""
    # Within its run, a document's name has one part ("plan.md") or two ("addenda/a.md").
    parts = path.split("/")
    for split_at in range(max(len(parts) - 2, 0), len(parts)):
        folded_name = "/".join(parts[split_at:]).casefold()
        for folder_path in record.case_variants("/".join(parts[:split_at])):
            folder = record.folder(folder_path)
            assert folder
            for name in folder.seals:
                if name.casefold() != folded_name or not folder.files[name].blob:
                    continue
                sealed_path = join(folder_path, name)
                if sealed_path != path:
                    yield sealed_path
                    break


LOCK_MISMATCH = Rule(
    id="lock-mismatch",
    group="hashes",
    default=Level.ERROR,
    summary="The text does not match its LockHash",
    check_run=_check_hashes_match,
    guards_seal=True,
    shows_edit=True,
    priority=7,
    plural="{} documents do not match their LockHash",
)

LOCK_MALFORMED = Rule(
    id="lock-malformed",
    group="hashes",
    default=Level.ERROR,
    summary="A document says LOCKED, but has no real hash or time",
    check_run=_check_locks_are_well_formed,
    guards_seal=True,
    shows_edit=True,
    priority=6,
    plural="{} documents say LOCKED, but have no real hash or time",
)

LOCK_UNEARNED = Rule(
    id="lock-unearned",
    group="hashes",
    default=Level.ERROR,
    summary="A document was locked with a failing gate or an open TODO",
    check_run=_check_locks_are_earned,
    tolerable=True,
    priority=3,
    plural="{} documents were locked with a failing gate or an open TODO",
)

DOC_UNREADABLE = Rule(
    id="doc-unreadable",
    group="hashes",
    default=Level.ERROR,
    summary="A document cannot be read",
    check_run=_check_documents_are_readable,
    check_change=_check_names_do_not_collide,
    guards_seal=True,
)
