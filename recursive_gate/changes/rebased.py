"""Where git seals, a rebased branch leaves plain commits of code beside those that touch its run."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby

from recursive_gate.changes.steps import Step
from recursive_gate.runs.run import Run


def maybe_rebased(steps: Sequence[Step]) -> set[int]:
    """The places of the run-less steps that may have come in one pull request with a run that keeps no list.

    Such a pull request passes, and history cannot tell its commits from separate work.
    """
    places: set[int] = set()
    for is_runless, group in groupby(range(len(steps)), lambda at: _is_plain(steps[at]) and not steps[at].active_runs):
        stretch = list(group)
        if not is_runless:
            continue
        first, last = stretch[0], stretch[-1]
        if last + 1 < len(steps) and _carries_work_on(steps[last + 1]):
            places.update(stretch)
        elif first > 0:
            left_open = _left_open_by(steps[first - 1])
            places.update(at for at in stretch if any(_is_still_there(run, steps[at]) for run in left_open))
    return places


def _is_plain(step: Step) -> bool:
    return not step.is_merge and not step.is_past and not step.is_import


def _runs_with_no_list(step: Step) -> list[Run]:
    if not _is_plain(step) or step.lists:
        return []
    return [run for run in step.active_runs if run.by_git and run.takes_code]


def _left_open_by(step: Step) -> list[Run]:
    return [run for run in _runs_with_no_list(step) if run.next or not step.code]


def _is_still_there(run: Run, step: Step) -> bool:
    now = step.head.run(run.folder)
    return now is not None and any(member.document for member in now.members)


def _carries_work_on(step: Step) -> bool:
    before = [step.base.run(run.folder) for run in _runs_with_no_list(step)]
    return any((run and run.next) or not step.code for run in before)
