"""Where git alone seals: agreed text that changed beside code, and what was added under Amendments."""

from __future__ import annotations

import re
from collections.abc import Iterator

from recursive_gate.documents import edits
from recursive_gate.files import REGULAR, STEM, File, basename, join
from recursive_gate.model.change import Change
from recursive_gate.model.review import Attention, Kind
from recursive_gate.runs.locator import PathLocation
from recursive_gate.runs.run import Member, Run

_AGREED_ROLES = ("requirements", "plan", "decisions")
_LONGEST_REASON = 2000
_CORRECTION = re.compile(r"^(`{3,})diff\n(.*?)^\1$", re.MULTILINE | re.DOTALL)
# What `addendum` writes around a reason: the day, and a list of files.
_DAY = re.compile(r"^\d{4}-\d\d-\d\d: ", re.MULTILINE)
_FILE_LIST = re.compile(r"^Files (?:not )?changed:\s*+(?:- `[^\n]*+\s*+)++", re.MULTILINE)


def amended(change: Change) -> Iterator[Attention]:
    kept = set()
    for run, member in change.added_documents:
        earlier = _as_it_was(change, run, member) if _is_agreed(member) else None
        if not (earlier and earlier.document and member.document and earlier.document.outline.has_sealed_part):
            continue
        kept.add(earlier.path)
        if earlier.version.digest != member.version.digest and change.files:
            yield _rewritten(change, run, earlier, member)
        elif not member.altered and set(member.document.outline.amendments) - set(earlier.document.outline.amendments):
            yield _appended(change, run, earlier, member)
    if change.files:
        yield from _dropped(change, kept)


def _is_agreed(member: Member) -> bool:
    return member.form is not None and member.role in _AGREED_ROLES


def _as_it_was(change: Change, run: Run, member: Member) -> Member | None:
    """At the base. A run may have moved since, and gained a date or another number."""
    folders = [run.folder]
    if change.deltas[member.path].old is None:
        folders = [place.folder for place in _gone(change) if _slug(place.folder) == _slug(run.folder)]
    before = filter(None, map(change.base.run, dict.fromkeys(folders)))
    return next((other for old in before for other in old.members if other.name == member.name), None)


def _gone(change: Change) -> Iterator[PathLocation]:
    for path, delta in change.deltas.items():
        if not delta.new and (place := change.locator.locate(path)):
            yield place


def _slug(folder: str) -> str:
    """A name that is all number stays whole."""
    name = basename(folder).removesuffix(STEM)
    return name.lstrip("0123456789.-") or name


def _dropped(change: Change, kept: set[str]) -> Iterator[Attention]:
    """Drafts that left a run which goes on. A sealed one is a finding."""
    for place in _gone(change):
        path = join(place.folder, place.name)
        if place.form is None or place.role not in _AGREED_ROLES or path in kept:
            continue
        run = change.head.run(place.folder)
        if run and run.exists and run.member_at(path) is None and not _is_elsewhere(change, path):
            message = f"the {place.form.called} of {run.id} was deleted beside code"
            yield Attention(Kind.AMENDED, path, message, run.folder)


def _is_elsewhere(change: Change, path: str) -> bool:
    return any(delta.new == change.deltas[path].old for delta in change.deltas.values())


def _texts(change: Change, *members: Member) -> list[str]:
    return [change.texts.text(File(REGULAR, member.version.blob)) for member in members]


def _rewritten(change: Change, run: Run, earlier: Member, member: Member) -> Attention:
    from recursive_gate.documents.parts import Parts

    assert member.form
    diff: list[str] = []
    # A finding shows the edit of a sealed text, unless it is a redaction.
    if not member.altered:
        old, new = (Parts(text, member.form).sealed_text for text in _texts(change, earlier, member))
        diff = edits.unified(old, new)
    message = f"the {member.form.called} of {run.id} changed beside code"
    return Attention(Kind.AMENDED, member.path, message, run.folder, diff=tuple(diff))


def _appended(change: Change, run: Run, earlier: Member, member: Member) -> Attention:
    from recursive_gate.documents.parts import Parts, normalize

    assert member.form and earlier.document
    (text,) = _texts(change, member)
    known = set(earlier.document.outline.amendments)
    added = "\n".join(block for block in Parts(text, member.form).amendment_blocks if normalize(block) not in known)
    diff = [line for _, lines in _CORRECTION.findall(added) for line in lines.splitlines()]
    return Attention(
        Kind.AMENDED,
        member.path,
        f"the {member.form.called} of {run.id} gained an amendment",
        run.folder,
        source=member.path,
        reason=_reason_in(added),
        diff=tuple(diff),
    )


def _reason_in(amendments: str) -> str:
    words = _FILE_LIST.sub("", _CORRECTION.sub("", amendments))
    reasons = (" ".join(entry.split()) for entry in _DAY.split(words))
    return " / ".join(filter(None, reasons))[:_LONGEST_REASON]
