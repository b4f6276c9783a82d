"""A document that says LOCKED has a true hash, and has earned it."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from recursive_gate.documents.document import Fault
from recursive_gate.files import join
from recursive_gate.model.change import Change, Texts
from recursive_gate.rules.finding import Finding
from recursive_gate.rules.messages import noun, restore_or_keep
from recursive_gate.rules.rule import Level, Rule
from recursive_gate.runs.kinds import LOOSE, NOTE
from recursive_gate.runs.run import Member, Run
from recursive_gate.wording import command, quote


def _faults_of(kind: Fault) -> Callable[[Run, Texts], Iterator[Finding]]:
    def faults(run: Run, texts: Texts) -> Iterator[Finding]:
        for member in run.members:
            if member.document and member.document.fault is kind and (fault := text_fault(run, member)):
                yield fault

    return faults


def text_fault(run: Run, member: Member) -> Finding | None:
    """The error in a document's own text, if it is one that the workflow answers for."""
    document = member.document
    if document is None or not document.fault:
        return None
    if member.seal is None and _is_bystander(run, member):
        return None
    if member.altered and document.fault is Fault.UNEARNED:
        return None  # Its hash was made anew: that is a rewrite, whatever its gates now say.
    what = noun(member)
    relock = command("lock", member.path)
    rule, message, hint = {
        Fault.MISMATCH: (LOCK_MISMATCH, f"{what} does not match its LockHash", relock),
        Fault.MALFORMED: (LOCK_MALFORMED, f"{what} says LOCKED, but {document.fault_cause}", relock),
        Fault.UNEARNED: (
            LOCK_UNEARNED,
            f"{what} is locked, but {document.fault_cause}",
            f"finish that, then run: {relock}",
        ),
        Fault.UNREADABLE: (
            DOC_UNREADABLE,
            f"{what} cannot be read: {document.fault_cause}",
            "make it a plain UTF-8 file within the limits" + ("" if member.form else f", then run: {relock}"),
        ),
    }[document.fault]
    fault = rule.about(run, member, message, hint, gist=document.fault_cause, line=document.fault_line)
    if member.seal is None or not member.altered:
        return fault
    return sealed_text_changed(run, member, fault._replace(hint_if_unsealed=hint))


def _is_bystander(run: Run, member: Member) -> bool:
    """A stray note, or an image that `locked-paths` happens to match."""
    if member.kind == LOOSE:
        return not member.locked_document and not member.path.lower().endswith(".md")
    return member.kind == NOTE or not run.layout


def sealed_text_changed(run: Run, member: Member, fault: Finding) -> Finding:
    """Adds what a finding needs to show the edit and undo it."""
    assert member.seal and member.document
    restore = command("restore", member.path)
    fault = fault._replace(sealed_in=member.seal.commit or None, hint=restore)
    if not member.document.readable:
        return fault
    fault = fault._replace(blobs=(member.seal.blob, member.version.blob))
    if not run.layout:
        return fault
    hint, note = restore_or_keep(member)
    return fault._replace(hint=hint, note=note)


def _case_twins(change: Change) -> Iterator[Finding]:
    """A name that differs only in letter case overwrites a document on macOS and Windows."""
    record = change.head.record
    for path, delta in change.deltas.items():
        if delta.old or not delta.new or not path.lower().endswith(".md"):
            continue
        parts = path.split("/")
        for cut in range(max(len(parts) - 2, 0), len(parts)):
            name = "/".join(parts[cut:]).casefold()
            for spelling in record.spellings("/".join(parts[:cut])):
                folder = record.folder(spelling)
                assert folder
                twins = (
                    join(spelling, other)
                    for other in folder.seals
                    if other.casefold() == name and folder.files[other].blob
                )
                if twin := next((twin for twin in twins if twin != path), None):
                    yield DOC_UNREADABLE.finding(
                        path,
                        f"this name differs only in letter case from {twin}, and overwrites it on macOS and Windows",
                        f"git rm -f -- {quote(path)}",
                        content=delta.new.blob,
                        run=change.run_around(twin),
                    )


LOCK_MISMATCH = Rule(
    "lock-mismatch",
    "hashes",
    Level.ERROR,
    "The text does not match its LockHash",
    check_run=_faults_of(Fault.MISMATCH),
    guards_seal=True,
    shows_edit=True,
    priority=7,
    plural="{} documents do not match their LockHash",
)


LOCK_MALFORMED = Rule(
    "lock-malformed",
    "hashes",
    Level.ERROR,
    "A document says LOCKED, but has no real hash or time",
    check_run=_faults_of(Fault.MALFORMED),
    guards_seal=True,
    shows_edit=True,
    priority=6,
    plural="{} documents say LOCKED, but have no real hash or time",
)


LOCK_UNEARNED = Rule(
    "lock-unearned",
    "hashes",
    Level.ERROR,
    "A document was locked with a failing gate or an open TODO",
    check_run=_faults_of(Fault.UNEARNED),
    tolerable=True,
    priority=3,
    plural="{} documents were locked with a failing gate or an open TODO",
)


DOC_UNREADABLE = Rule(
    "doc-unreadable",
    "hashes",
    Level.ERROR,
    "A document is not a text file that the gate can read",
    check_run=_faults_of(Fault.UNREADABLE),
    check_change=_case_twins,
    guards_seal=True,
)
