"""An addendum says why the work changed course."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from recursive_gate.errors import Unreadable
from recursive_gate.files import File, basename
from recursive_gate.model.change import Change, Texts
from recursive_gate.rules.finding import Finding
from recursive_gate.rules.rule import Level, Rule
from recursive_gate.runs.run import Member, Run
from recursive_gate.wording import command

if TYPE_CHECKING:
    from recursive_gate.documents.amendments import Amendment


def amendment_in(addendum: Member, texts: Texts) -> Amendment:
    # Imported here, so that a commit with no addendum does not load the Markdown reader.
    from recursive_gate.documents.amendments import Amendment, read_amendment

    try:
        return read_amendment(texts.text(File(addendum.version.mode, addendum.version.blob)))
    except Unreadable:
        return Amendment("", (), False)


def explained_by(run: Run, addendum: Member, texts: Texts) -> Member | None:
    """A sealed addendum cannot be given a reason, but a later one that names it as an input can."""
    name = basename(addendum.name)
    for other in run.addenda:
        names_it = other.name != addendum.name and other.locked_document and name in other.locked_document.inputs
        if names_it and amendment_in(other, texts).reason:
            return other
    return None


def _unexplained(change: Change) -> Iterator[Finding]:
    for run, member in change.added_documents:
        if (
            member not in run.addenda
            or not member.locked_document
            or "addendum content" not in member.locked_document.titles
        ):
            continue
        amendment = amendment_in(member, change.texts)
        if amendment.reason or not amendment.is_generated or explained_by(run, member, change.texts):
            continue
        later = explained_by(change.final.get(run.folder, run), member, change.texts)
        resolved_in = later.version.commit if later else None
        yield ADDENDUM_UNEXPLAINED.about(
            run, member, "this addendum gives no reason", _hint(member), resolved_in=resolved_in
        )


def _hint(member: Member) -> str:
    if member.version.commit:
        return f"it is sealed, so say why in a further addendum, and lock that: {command('addendum', member.path)}"
    return f"say why under its heading Addendum Content, then run: {command('lock', member.path)}"


ADDENDUM_UNEXPLAINED = Rule(
    "addendum-unexplained",
    "addenda",
    Level.WARNING,
    "A generated addendum gives no reason",
    check_change=_unexplained,
    strict=True,
    is_plain=True,
    draft_hint="say why under its heading Addendum Content",
    plural="{} generated addenda give no reason",
)
