"""A faulty lock seals nothing, so that it can be mended. Mending is not a second chance to write the document."""

from __future__ import annotations

from collections.abc import Iterator

from recursive_gate.documents.document import Fault
from recursive_gate.errors import Unreadable
from recursive_gate.files import REGULAR, File
from recursive_gate.model.change import Change, Texts
from recursive_gate.rules.finding import Finding
from recursive_gate.rules.messages import noun
from recursive_gate.rules.rule import Level, Rule
from recursive_gate.runs.run import Run
from recursive_gate.wording import command, waive


def _rewritten_mends(run: Run, texts: Texts) -> Iterator[Finding]:
    for member in run.members:
        if not (member.seal and member.faulty_blob and member.document):
            continue
        blobs = (member.faulty_blob, member.seal.blob)
        if _differ(*(texts.text(File(REGULAR, blob)) for blob in blobs)):
            yield MEND_REWRITTEN.finding(
                member.path,
                f"mending the lock of {noun(member)} also changed what it says",
                f"put the text back in the commit that mends it, or have a maintainer land: "
                f"{waive(MEND_REWRITTEN.id, member.path)}",
                content=member.seal.digest,
                run=run,
                commit=member.seal.commit or None,
                blobs=blobs,
            )


def _deleted_locks(change: Change) -> Iterator[Finding]:
    """No seal guards a lock that was not earned, so nothing else would notice that it has gone."""
    for path, delta in change.deltas.items():
        run = change.base.run_around(path) if delta.new is None and path.endswith(".md") else None
        member = run.member_at(path) if run else None
        document = member.locked_document if member and member.seal is None else None
        if run is None or member is None or document is None or change.head.record.holds_text(document.digest):
            continue
        if document.fault is Fault.UNEARNED or document.unsigned_line:
            message = f"{noun(member)} had a faulty lock, and was deleted instead of mended"
            hint = f"put it back, finish it, then run: {command('lock', path)}"
            yield MEND_REWRITTEN.finding(path, message, hint, content=document.digest, run=run)


def _differ(faulty: str, mended: str) -> bool:
    from recursive_gate.documents.mending import substance

    try:
        return bool(faulty and mended) and substance(faulty) != substance(mended)
    except Unreadable:
        return False  # It had to change to be read at all.


MEND_REWRITTEN = Rule(
    "mend-rewritten",
    "hashes",
    Level.WARNING,
    "Mending a faulty lock changed what the document says",
    check_run=_rewritten_mends,
    check_change=_deleted_locks,
    strict=True,
    shows_edit=True,
    priority=2,
    plural="{} documents were rewritten while their locks were mended",
    draft_hint="put back all but the header, gates, boxes and sign-off",
)
