"""Repairing a faulty lock must not change what the document says.

A faulty lock seals nothing, so that it can be repaired. That is not a second chance to write the
document.
"""

from __future__ import annotations

from collections.abc import Iterator

from recursive_gate.documents.document import Fault
from recursive_gate.errors import Unreadable
from recursive_gate.files import REGULAR, File
from recursive_gate.model.change import Change, Texts
from recursive_gate.rules.finding import Finding
from recursive_gate.rules.messages import waiver_hint
from recursive_gate.rules.rule import Level, Rule
from recursive_gate.runs.member import Member
from recursive_gate.runs.run import Run
from recursive_gate.wording import command


def _check_repairs_keep_the_text(run: Run, texts: Texts) -> Iterator[Finding]:
    """Yield a finding for each document that was rewritten while its lock was repaired."""
    for member in run.members:
        if member.seal is None or member.document is None or not member.faulty_blob:
            continue
        faulty_text = texts.text(File(REGULAR, member.faulty_blob))
        repaired_text = texts.text(File(REGULAR, member.seal.blob))
        if not _differ_in_substance(faulty_text, repaired_text):
            continue

        accept = waiver_hint(MEND_REWRITTEN.id, member.path)
        yield MEND_REWRITTEN.finding(
            member.path,
            f"{member.sealing.noun(member)} was reworded while its invalid lock was repaired",
            f"redo the repair so that it changes only the lock, or {accept}",
            content=member.seal.digest,
            run=run,
            commit=member.seal.commit or None,
            blobs=(member.faulty_blob, member.seal.blob),
        )


def _differ_in_substance(faulty_text: str, repaired_text: str) -> bool:
    # Imported here, so that a run with no repaired lock does not load the Markdown reader.
    from recursive_gate.documents.lock_repair import protected_words

    if not faulty_text or not repaired_text:
        return False
    try:
        return protected_words(faulty_text) != protected_words(repaired_text)
    except Unreadable:
        # The text had to change before it could be read at all.
        return False


def _check_faulty_locks_are_not_deleted(change: Change) -> Iterator[Finding]:
    """Yield a finding for each unearned or unsigned lock that was deleted instead of repaired.

    Such a lock has no seal, so no other rule would notice that it is gone.
    """
    for run, member in _deleted_documents(change):
        document = member.locked_document
        if member.seal or document is None:
            continue
        if document.fault is not Fault.UNEARNED and not document.unsigned_line:
            continue
        # The same text is elsewhere, so it only moved.
        if change.head.record.has_digest(document.digest):
            continue

        yield MEND_REWRITTEN.finding(
            member.path,
            f"{member.sealing.noun(member)} had an invalid lock, "
            "and was deleted instead of repaired",
            f"put it back, finish it, then run: {command('lock', member.path)}",
            content=document.digest,
            run=run,
        )


def _deleted_documents(change: Change) -> Iterator[tuple[Run, Member]]:
    """Yield each document that the change deletes, and its run, as they were at the base."""
    for path, delta in change.deltas.items():
        if delta.new is not None or not path.endswith(".md"):
            continue
        run = change.base.run_around(path)
        if run is None:
            continue
        member = run.member_at(path)
        if member:
            yield run, member


MEND_REWRITTEN = Rule(
    id="mend-rewritten",
    group="hashes",
    default=Level.WARNING,
    summary="A document was reworded while its lock was repaired",
    check_run=_check_repairs_keep_the_text,
    check_change=_check_faulty_locks_are_not_deleted,
    strict=True,
    shows_edit=True,
    priority=2,
    plural="{} documents were reworded while their locks were repaired",
    draft_hint="undo every edit except those to the header, gates, checkboxes and sign-off",
)
