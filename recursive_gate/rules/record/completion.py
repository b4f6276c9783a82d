"""A run that lands code should be complete."""

from __future__ import annotations

from collections.abc import Iterator

from recursive_gate.files import basename
from recursive_gate.model.change import Change
from recursive_gate.rules.finding import Finding
from recursive_gate.rules.rule import Level, Rule
from recursive_gate.runs.layouts import Phase
from recursive_gate.runs.run import Run
from recursive_gate.wording import command


def _check_landing_runs_are_complete(change: Change) -> Iterator[Finding]:
    """Yield a finding for each run that merges code before its last required phase is locked."""
    if not change.merge or not change.files:
        return
    for run in change.active_runs:
        lands_listed_code = any(file.claims for file in change.files_of(run))
        if not lands_listed_code and not run.has_locked("summary"):
            continue
        last_phase = _last_phase_if_unlocked(run)
        if last_phase is None:
            continue

        path = run.path_of(last_phase)
        next_path = run.path_of(run.next or last_phase)
        yield RUN_INCOMPLETE.finding(
            path,
            f"the code of {run.id} is being merged, but {last_phase.file} is not locked",
            f"finish the run: write {basename(next_path)}, then run: {command('lock', next_path)}",
            run=run,
            resolved_in=_sealing_commit(change.final_runs[run.folder], path),
        )


def _last_phase_if_unlocked(run: Run) -> Phase | None:
    required = [phase for phase in run.layout_phases if run.requires(phase)]
    if not required:
        return None
    last_phase = required[-1]
    member = run.phases.get(last_phase.file)
    if member and member.locked:
        return None
    return last_phase


def _sealing_commit(run: Run, path: str) -> str | None:
    member = run.member_at(path)
    if member and member.seal:
        return member.seal.commit
    return None


RUN_INCOMPLETE = Rule(
    id="run-incomplete",
    group="record",
    default=Level.WARNING,
    summary="Code is being merged before its run is finished",
    check_change=_check_landing_runs_are_complete,
    strict=True,
)
