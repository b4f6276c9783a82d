"""A file that looks like one of a run's documents is one."""

from __future__ import annotations

from collections.abc import Iterator

from recursive_gate.errors import nearest
from recursive_gate.files import join
from recursive_gate.model.change import Texts
from recursive_gate.rules.finding import Finding
from recursive_gate.rules.rule import Level, Rule
from recursive_gate.runs.kinds import STRAY
from recursive_gate.runs.locator import SUBFOLDERS
from recursive_gate.runs.run import Member, Run
from recursive_gate.wording import quote, rename, waive


def _unknown_phases(run: Run, texts: Texts) -> Iterator[Finding]:
    if run.layout or (run.location and not run.location.is_shared):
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
    return PHASE_UNKNOWN.finding(member.path, message, hint, run=run, commit=member.version.commit or None)


PHASE_UNKNOWN = Rule(
    "phase-unknown", "order", Level.WARNING, "A file is named like a phase, but is none", check_run=_unknown_phases
)


def _misfiled(run: Run, texts: Texts) -> Iterator[Finding]:
    for member in run.misfiled:
        if run.layout and member.locked_document:
            subfolder, _, name = member.name.partition("/")
            yield DOC_MISFILED.finding(
                member.path,
                f"it says LOCKED, but {subfolder}/ is no folder of a run, so nothing seals it",
                _move_hint(member.path, join(run.folder, _meant_subfolder(run, subfolder, name)).rstrip("/"), name),
                run=run,
                commit=member.version.commit or None,
            )


def _meant_subfolder(run: Run, subfolder: str, name: str) -> str:
    if any(phase.file == name and name not in run.phases for phase in run.sequence):
        return ""
    if "addend" in f"{subfolder}/{name}".lower():
        return "addenda"
    return nearest(subfolder, SUBFOLDERS, 0.7) or "evidence"


def _move_hint(path: str, folder: str, name: str) -> str:
    return f"mkdir -p {quote(folder)} && {rename(path, join(folder, name))}"


DOC_MISFILED = Rule(
    "doc-misfiled",
    "order",
    Level.WARNING,
    "A locked document is in a folder that its run does not have",
    check_run=_misfiled,
)
