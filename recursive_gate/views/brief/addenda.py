"""The addenda that a range brings, and those of them that change what was agreed."""

from __future__ import annotations

from typing import NamedTuple

from recursive_gate.documents import edits
from recursive_gate.files import basename
from recursive_gate.model.change import Texts
from recursive_gate.model.review import Addendum, Attention, Kind
from recursive_gate.rules.addenda.reasons import amendment_in, explained_by
from recursive_gate.runs.run import Member, Run

_AGREED = {"requirements": "the requirements were", "plan": "the plan was"}
_CONTEXT = 60
_CHARACTERS_QUOTED = 600


class Described(NamedTuple):
    addendum: Addendum
    amended: Attention | None


def describe(run: Run, member: Member, texts: Texts) -> Described:
    reason, correction, _ = amendment_in(member, texts)
    if not reason and (later := explained_by(run, member, texts)):
        reason = amendment_in(later, texts).reason
    phase = member.about or member.phase
    addendum = Addendum(member.path, run.path_of(phase) if phase else None, reason, run.folder)
    if phase is None or phase.role not in _AGREED:
        return Described(addendum, None)
    message = amended_message(f"{_AGREED[phase.role]} corrected by {basename(member.name)}", reason, correction)
    item = Attention(Kind.AMENDED, run.path_of(phase), message, run.folder, member.path, reason, correction)
    return Described(addendum, item)


def amended_message(what: str, reason: str, diff: tuple[str, ...]) -> str:
    """One line for a program's reader. A brief shows the reason and the diff themselves."""
    parts = [what, f'reason: "{reason}"' if reason else "no reason is given"]
    changed = [line for _, line in edits.changes(diff) if line[1:].strip()]
    sides = [" / ".join(line[1:].strip() for line in changed if line.startswith(sign)) for sign in "-+"]
    start = 0
    if max(map(len, sides)) > _CHARACTERS_QUOTED:
        differences = (at for at, (old, new) in enumerate(zip(*sides, strict=False)) if old != new)
        start = max(next(differences, min(map(len, sides))) - _CONTEXT, 0)
    for label, words in zip(("before", "after"), sides, strict=True):
        if words:
            parts.append(f'{label}: "{_cut(words, start)}"')
    return "; ".join(parts)


def _cut(words: str, start: int) -> str:
    end = start + _CHARACTERS_QUOTED
    opening = "..." if start else ""
    closing = "..." if len(words) > end else ""
    return opening + words[start:end] + closing
