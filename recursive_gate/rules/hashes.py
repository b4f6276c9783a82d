"""Group `hashes`: each locked text, judged by itself."""

from __future__ import annotations

from collections.abc import Iterator

from recursive_gate.documents.document import DRAFT, LOCKED
from recursive_gate.files import join
from recursive_gate.rules.change import Change
from recursive_gate.rules.finding import Finding, about, finding
from recursive_gate.rules.wording import noun
from recursive_gate.runs.locator import ADDENDUM, LOOSE, NOTE, PHASE
from recursive_gate.runs.run import Member, Run
from recursive_gate.wording import command, quote


def in_run(run: Run) -> Iterator[Finding]:
    for member in run.members:
        document = member.document
        if document is None or (not document.fault and document.status in (LOCKED, DRAFT, "")):
            continue
        if fault := text_fault(run, member):
            yield fault
        elif member.kind in (PHASE, ADDENDUM) and run.layout and not member.locked:
            yield _unknown_status(run, member)


def text_fault(run: Run, member: Member) -> Finding | None:
    """The error in a document's own text, if it is one that the workflow answers for."""
    document = member.document
    if document is None or not document.fault:
        return None
    if member.seal is None and _is_bystander(run, member):
        return None
    if member.altered and document.fault == "lock-unearned":
        return None  # Its hash was made anew: that is a rewrite, whatever its gates now say.
    what = noun(member)
    relock = command("lock", member.path)
    message, hint = {
        "lock-mismatch": (f"{what} does not match its LockHash", relock),
        "lock-malformed": (f"{what} says LOCKED, but {document.fault_cause}", relock),
        "lock-unearned": (f"{what} is locked, but {document.fault_cause}", f"finish that, then run: {relock}"),
        "doc-unreadable": (
            f"{what} cannot be read: {document.fault_cause}",
            f"make it a plain UTF-8 file within the limits, then run: {relock}",
        ),
    }[document.fault]
    fault = about(run, member, document.fault, message, hint, line=document.fault_line)
    if member.seal is None or not member.altered:
        return fault
    return sealed_text_changed(run, member, fault)


def _is_bystander(run: Run, member: Member) -> bool:
    """A stray note, or an image that `locked-paths` happens to match."""
    if member.kind == LOOSE:
        return not member.sound and not member.path.lower().endswith(".md")
    return member.kind == NOTE or not run.layout


def sealed_text_changed(run: Run, member: Member, fault: Finding) -> Finding:
    """Adds what a finding needs to show the edit and undo it."""
    assert member.seal and member.document
    restore = command("restore", member.path)
    fault = fault._replace(sealed_in=member.seal.commit or None, hint=restore)
    if not member.document.readable:
        return fault
    fault = fault._replace(blobs=(member.seal.blob, member.held.blob))
    if not run.layout:
        return fault
    return fault._replace(
        hint=command("addendum", member.path, "--from-edit", "--lock"),
        note="that keeps the edit as an addendum; to drop the edit instead, use `recursive-gate restore`",
    )


def _unknown_status(run: Run, member: Member) -> Finding:
    assert member.document
    status = member.document.status
    message = f"the status is {status}, which counts as a draft"
    hint = f"set it to DRAFT, or run: {command('lock', member.path)}"
    if " " in status:
        message = "the status LOCKED stands below the first ## heading or in a code fence, so this counts as a draft"
    return about(run, member, "status-unknown", message, hint, line=member.document.status_line)


def in_change(change: Change) -> Iterator[Finding]:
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
                    yield finding(
                        "doc-unreadable",
                        path,
                        f"this name differs only in letter case from {twin}, and overwrites it on macOS and Windows",
                        f"git rm -f -- {quote(path)}",
                        content=delta.new.blob,
                        run=change.run_around(twin),
                    )
