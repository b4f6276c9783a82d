"""Finds commits of code that may have come in one pull request with a run that keeps no list.

    ───C───D───T      C and D change only code, and T ticks off the run's tasks

As one pull request this passes. After a rebase, history cannot tell C and D from separate work, so
their files are marked `in_doubt`. This only concerns layouts in which a file list is optional.
"""

from __future__ import annotations

from recursive_gate.changes.steps import Step, StepChain
from recursive_gate.runs.run import Run


def maybe_rebased(chain: StepChain) -> set[Step]:
    """Return the plain commits without a run that may belong to the run before or after them."""
    steps: set[Step] = set()
    previous = None  # The step before `runless`.
    runless: list[Step] = []
    for step in chain:
        if _is_plain_commit(step) and not step.active_runs:
            runless.append(step)
            continue
        if runless and _may_follow_its_code(step):
            steps.update(runless)
        else:
            steps.update(_continuing(previous, runless))
        previous = step
        runless = []
    steps.update(_continuing(previous, runless))
    return steps


def _may_follow_its_code(step: Step) -> bool:
    """Return whether the step updates a run whose code may be in the commits just before it."""
    for run in _runs_without_list(step):
        old_run = step.base.run(run.folder)
        was_open = old_run and old_run.next
        if was_open or not step.code:
            return True
    return False


def _continuing(previous: Step | None, runless: list[Step]) -> list[Step]:
    """Return those of the `runless` steps that may be code for a run that `previous` left open."""
    if previous is None or not runless:
        return []
    open_runs = [run for run in _runs_without_list(previous) if run.next or not previous.code]

    steps = []
    for step in runless:
        if any(_still_exists(run, step) for run in open_runs):
            steps.append(step)
    return steps


def _runs_without_list(step: Step) -> list[Run]:
    """Return the active runs of a plain commit that adds no list, if they need none."""
    if not _is_plain_commit(step) or step.lists:
        return []
    return [
        run for run in step.active_runs if not run.sealing.requires_file_list and run.takes_code
    ]


def _is_plain_commit(step: Step) -> bool:
    return not step.is_merge and not step.is_past and not step.is_import


def _still_exists(run: Run, step: Step) -> bool:
    later_run = step.head.run(run.folder)
    return later_run is not None and any(member.document for member in later_run.members)
