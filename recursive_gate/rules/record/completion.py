"""A run that lands code is complete."""

from __future__ import annotations

from collections.abc import Iterator

from recursive_gate.model.change import Change
from recursive_gate.rules.finding import Finding
from recursive_gate.rules.rule import Level, Rule
from recursive_gate.runs.run import Run
from recursive_gate.wording import command


def _incomplete_runs(change: Change) -> Iterator[Finding]:
    for run in change.active_runs if change.merge and change.files else ():
        lands_a_part = any(file.claims for file in change.files_of(run))
        if (lands_a_part or run.has_locked("summary")) and (found := _incomplete(run)):
            last = change.final[run.folder].member_at(found.path)
            yield found._replace(resolved_in=last.seal.commit) if last and last.seal else found


def _incomplete(run: Run) -> Finding | None:
    required = [phase for phase in run.sequence if run.requires(phase)]
    if not required:
        return None
    last = required[-1]
    member = run.phases.get(last.file)
    if member and member.locked:
        return None
    path = run.path_of(last)
    upcoming = run.path_of(run.next or last)
    message = f"{run.id} lands code before {last.file} is locked"
    return RUN_INCOMPLETE.finding(path, message, f"finish the run; next: {command('lock', upcoming)}", run=run)


RUN_INCOMPLETE = Rule(
    "run-incomplete",
    "record",
    Level.WARNING,
    "A run lands code before its last required phase is locked",
    check_change=_incomplete_runs,
    strict=True,
)
