"""The addenda that a range brings, and those of them that change what was agreed."""

from __future__ import annotations

from typing import NamedTuple

from recursive_gate.documents import edits
from recursive_gate.files import basename
from recursive_gate.matching.change import Texts
from recursive_gate.review.model import Addendum, Attention, Kind
from recursive_gate.rules.addenda.reasons import amendment_in, explained_by
from recursive_gate.runs.run import Member, Run

_AGREED = {"requirements": "the requirements were", "plan": "the plan was"}
_LINES_QUOTED = 3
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
    for label, sign in (("before", "-"), ("after", "+")):
        lines = [line[1:].strip() for line in changed if line.startswith(sign)]
        if lines:
            words = " / ".join(lines[:_LINES_QUOTED])
            is_cut = len(lines) > _LINES_QUOTED or len(words) > _CHARACTERS_QUOTED
            parts.append(f'{label}: "{words[:_CHARACTERS_QUOTED]}{"..." if is_cut else ""}"')
    return "; ".join(parts)
