"""Where git alone seals: agreed text that changed beside code, and what was added under Amendments."""

from __future__ import annotations

import re
from collections.abc import Iterator

from recursive_gate.documents import edits
from recursive_gate.files import REGULAR, File, basename
from recursive_gate.matching.change import Change
from recursive_gate.review.model import Attention, Kind
from recursive_gate.runs.run import Member, Run

_AGREED_ROLES = ("requirements", "plan", "decisions")
_LONGEST_REASON = 2000
_CORRECTION = re.compile(r"^(`{3,})diff\n(.*?)^\1$", re.MULTILINE | re.DOTALL)
# What `addendum` writes around a reason: the day, and a list of files.
_DAY = re.compile(r"^\d{4}-\d\d-\d\d: ", re.MULTILINE)
_FILE_LIST = re.compile(r"^Files (?:not )?changed:\s*+(?:- `[^\n]*+\s*+)++", re.MULTILINE)


def amended(change: Change) -> Iterator[Attention]:
    for run, member in change.brought:
        earlier = _as_it_was(change, run, member) if member.form and member.role in _AGREED_ROLES else None
        if not (earlier and earlier.document and member.document and earlier.document.outline.has_sealed_part):
            continue
        if earlier.held.digest != member.held.digest and change.files:
            yield _rewritten(change, run, earlier, member)
        elif not member.altered and set(member.document.outline.amendments) - set(earlier.document.outline.amendments):
            yield _appended(change, run, earlier, member)


def _as_it_was(change: Change, run: Run, member: Member) -> Member | None:
    """At the base. A run may have moved since, to a name that ends with its old one."""
    folders = [run.folder]
    if change.deltas[member.path].old is None:
        gone = (change.locator.locate(path) for path, delta in change.deltas.items() if not delta.new)
        folders = [place.folder for place in gone if place and run.folder.endswith(basename(place.folder))]
    before = filter(None, map(change.base.run, dict.fromkeys(folders)))
    return next((other for old in before for other in old.members if other.name == member.name), None)


def _texts(change: Change, *members: Member) -> list[str]:
    return [change.texts.text(File(REGULAR, member.held.blob)) for member in members]


def _rewritten(change: Change, run: Run, earlier: Member, member: Member) -> Attention:
    from recursive_gate.runs.parts import Parts

    assert member.form
    diff: list[str] = []
    # A finding shows the edit of a sealed text, unless it is a redaction.
    if not member.altered:
        old, new = (Parts(text, member.form).sealed_text for text in _texts(change, earlier, member))
        diff = edits.unified(old, new)
    message = f"the {member.form.called} of {run.id} changed beside code"
    return Attention(Kind.AMENDED, member.path, message, run.folder, diff=tuple(diff))


def _appended(change: Change, run: Run, earlier: Member, member: Member) -> Attention:
    from recursive_gate.runs.parts import Parts, essence

    assert member.form and earlier.document
    (text,) = _texts(change, member)
    known = set(earlier.document.outline.amendments)
    added = "\n".join(block for block in Parts(text, member.form).amendment_blocks if essence(block) not in known)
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
