"""A file that looks like one of a run's documents is one."""

from __future__ import annotations

from collections.abc import Iterator

from recursive_gate.errors import nearest
from recursive_gate.files import join
from recursive_gate.matching.change import Texts
from recursive_gate.rules.finding import Finding
from recursive_gate.rules.rule import Level, Rule
from recursive_gate.runs.locator import STRAY
from recursive_gate.runs.run import Member, Run
from recursive_gate.wording import rename, waive


def _unknown_phases(run: Run, texts: Texts) -> Iterator[Finding]:
    if run.layout or (run.site and run.site.root.startswith(".")):
        yield from (_unknown(run, member) for member in run.members if member.kind == STRAY and member.document)


def _unknown(run: Run, member: Member) -> Finding:
    phases = run.sequence or [phase for layout in run.candidates for phase in layout.phases]
    meant = nearest(member.name, [phase.file for phase in phases if phase.file not in run.phases], 0.6)
    message = f"{member.name} is named like a phase, but is none"
    if meant:
        message += f"; did you mean {meant}?"
    hint = rename(member.path, join(run.folder, meant or f"note-{member.name}"))
    if member.seal and member.seal.commit:
        hint = f"it is sealed, so it keeps its name; to accept that, run: {waive('phase-unknown', member.path)}"
    return PHASE_UNKNOWN.finding(member.path, message, hint, run=run, commit=member.held.commit or None)


PHASE_UNKNOWN = Rule(
    "phase-unknown", "order", Level.WARNING, "A file is named like a phase, but is none", in_run=_unknown_phases
)
