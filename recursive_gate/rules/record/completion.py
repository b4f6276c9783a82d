"""A run that lands code is complete."""

from __future__ import annotations

from collections.abc import Iterator

from recursive_gate.matching.change import Change
from recursive_gate.rules.finding import Finding
from recursive_gate.rules.rule import Level, Rule
from recursive_gate.runs.run import Run
from recursive_gate.wording import command


def _incomplete_runs(change: Change) -> Iterator[Finding]:
    for run in change.in_play if change.merge and change.files else ():
        lands_a_part = any(file.claims for file in change.files_of(run))
        if (lands_a_part or run.has_locked("summary")) and (found := _incomplete(run)):
            last = change.final[run.folder].member_at(found.path)
            yield found._replace(resolved_in=last.seal.commit) if last and last.seal else found


def _incomplete(run: Run) -> Finding | None:
    waiting = [phase for phase in run.sequence if run.requires(phase)][-1:]
    last = run.phases.get(waiting[0].file) if waiting else None
    if not waiting or (last and last.locked):
        return None
    path = run.path_of(waiting[0])
    upcoming = run.path_of(run.next or waiting[0])
    message = f"{run.id} lands code before {waiting[0].file} is locked"
    return RUN_INCOMPLETE.finding(path, message, f"finish the run; next: {command('lock', upcoming)}", run=run)


RUN_INCOMPLETE = Rule(
    "run-incomplete",
    "record",
    Level.WARNING,
    "A run lands code before its last required phase is locked",
    in_change=_incomplete_runs,
    strict=True,
)
