"""Points out the edits that a seal allows, but that can still change what a document means.

Example: a line of sealed Python loses its indentation, or a check mark moves to another cell.
"""

from __future__ import annotations

from collections.abc import Iterator

from recursive_gate.documents import edits
from recursive_gate.model.change import Change
from recursive_gate.model.review import Attention, Kind
from recursive_gate.runs.member import Member
from recursive_gate.runs.run import Run
from recursive_gate.views.brief.context import BriefContext


def subtle_edits(context: BriefContext) -> Iterator[Attention]:
    """Yield an item for each sealed document with such an edit."""
    for change in context.changes:
        for run, member in change.added_documents:
            old_member = _sealed_version_at_base(change, run, member)
            if old_member:
                yield from _items_for(change, run, old_member, member)


def _sealed_version_at_base(change: Change, run: Run, member: Member) -> Member | None:
    """Return the document as it was at the base, if its sealed part differs in an allowed way."""
    if member.sealing.has_lock_header or member.document is None or member.altered:
        return None
    old_run = change.base.run(run.folder)
    old_member = old_run and old_run.member_at(member.path)
    if not old_member or not old_member.seal or not old_member.document or old_member.altered:
        return None

    old, new = old_member.document.outline, member.document.outline
    if old.sealed_hash == new.sealed_hash and old.appended_hash == new.appended_hash:
        return None
    return old_member


def _items_for(change: Change, run: Run, old_member: Member, member: Member) -> Iterator[Attention]:
    # Imported here, so that a brief with no such edit does not load the parsers.
    from recursive_gate.documents.comparison import subtle_change
    from recursive_gate.documents.parts import Parts

    assert member.form
    old = Parts(change.texts.text(old_member.version.file), member.form)
    new = Parts(change.texts.text(member.version.file), member.form)
    what = subtle_change(old, new)
    if what:
        message = f"in the sealed {member.form.called} of {run.id}, {what} changed"
        diff = edits.unified_diff(old.ranges.text, new.ranges.text)
        yield Attention(Kind.AMENDED, member.path, message, run.folder, diff=tuple(diff))
