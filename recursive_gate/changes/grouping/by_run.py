"""Groups steps by run: finds the `RunInterval`s of a chain of steps.

    ───A───P───C───S───F───Y
       └╌╌╌┴───────────┘

    P  activates the run, and starts its interval.
    C  is inside, as is every step between two that activate an unfinished run.
    S  finishes the run with its file list.
    F  changes only listed files, so the interval takes it as a review fix.
    Y  changes an unlisted file, and ends the interval.
    A  changes only listed files that P to F leave alone, so it is the interval's lead-in.

Intervals of different runs may overlap. One run has several if it is taken up again later.
"""

from __future__ import annotations

from collections.abc import Iterator

from recursive_gate.changes.grouping.cutting import LOOK_BACK
from recursive_gate.changes.intervals import RunInterval
from recursive_gate.changes.sides import StoredSide
from recursive_gate.changes.steps import Step, StepChain
from recursive_gate.runs.run import Run


def find_intervals(chain: StepChain, head: StoredSide, drafts_count: bool) -> list[RunInterval]:
    """Return the intervals of all runs that the steps activate, in the order in which they start.

    `head` is the end of the range. `drafts_count` says that the range is not landing yet, so that
    its unlocked file lists cover code too.
    """
    active_runs = {step: _active_runs_by_folder(step, head) for step in chain}
    last_phase_steps = _last_phase_steps(active_runs)

    intervals = []
    latest_by_folder: dict[str, RunInterval] = {}
    open_intervals: list[RunInterval] = []  # Those that include the previous step.
    for step, runs in active_runs.items():
        open_intervals = [interval for interval in open_intervals if _absorbs(interval, step)]
        for interval in open_intervals:
            interval.steps.append(step)

        for folder, run in runs.items():
            latest = latest_by_folder.get(folder)
            if latest and _resumes(latest, step, last_phase_steps.get(folder)):
                interval = latest
                interval.steps += chain.after(interval.last, through=step)
            else:
                interval = RunInterval(step)
                latest_by_folder[folder] = interval
                intervals.append(interval)
            interval.record_run(step, run, head.run(folder), drafts_count and not step.is_past)
            open_intervals.append(interval)

    for interval in intervals:
        _find_lead_in(chain, interval)
    return intervals


def _active_runs_by_folder(step: Step, head: StoredSide) -> dict[str, Run]:
    # A run may be renumbered or archived on the way, so its last folder identifies it.
    return {head.final_folder(run): run for run in step.active_runs}


def _last_phase_steps(active_runs: dict[Step, dict[str, Run]]) -> dict[str, Step]:
    """Return, for each run's folder, the last step that adds one of its phases."""
    last_steps = {}
    for step, runs in active_runs.items():
        for folder, run in runs.items():
            if step.adds_phase(run):
                last_steps[folder] = step
    return last_steps


def _absorbs(interval: RunInterval, step: Step) -> bool:
    """Return whether the step right after an interval is more of its work, or a review fix."""
    if step.active_runs or not _may_share_pull_request(interval.last, step):
        return False
    if interval.run.may_change_more_code or not step.code:
        return True
    covered = interval.match_lists(step.deltas, step.head).claims
    return all(path in covered for path in step.code)


def _resumes(interval: RunInterval, step: Step, last_phase_step: Step | None) -> bool:
    """Return whether a step that activates the run again continues its latest interval."""
    if interval.run.may_change_more_code:
        return True

    # The code is done, but closing phases are still to come in this range.
    if interval.run.next and last_phase_step and step.index <= last_phase_step.index:
        return True

    is_adjacent = interval.last.index + 1 == step.index
    return is_adjacent and _may_share_pull_request(interval.last, step)


def _may_share_pull_request(earlier: Step, later: Step) -> bool:
    if earlier.is_merge or later.is_merge:
        return False
    return earlier.is_past == later.is_past


def _find_lead_in(chain: StepChain, interval: RunInterval) -> None:
    """Search the commits just before an interval for listed files that it does not change.

    This is for authors who commit their code first, and write the run's documents afterwards.
    """
    if not interval.lists:
        return
    if any(step.code for step in interval.steps):
        _find_adjacent_lead_in(chain, interval)
    else:
        _find_scattered_lead_in(chain, interval)


def _find_adjacent_lead_in(chain: StepChain, interval: RunInterval) -> None:
    """The interval has code of its own, so stop at the first commit that may be other work."""
    own_paths = interval.own_paths()
    for step in _runless_commits_before(chain, interval):
        if step.is_past or any(path in own_paths for path in step.code):
            return
        if not step.code:
            continue
        listed = interval.match_lists(step.code, step.head).named_paths()
        if len(listed) != len(step.code):
            return
        interval.changed_earlier += listed
        interval.lead_in.insert(0, step)


def _find_scattered_lead_in(chain: StepChain, interval: RunInterval) -> None:
    """The interval has no code, so that must have come earlier, perhaps among other work."""
    own_paths = interval.own_paths()
    for step in _runless_commits_before(chain, interval):
        candidates = [path for path in step.code if path not in own_paths]
        if not candidates:
            continue
        listed = interval.match_lists(candidates, step.head).named_paths()
        interval.changed_earlier += listed
        if len(listed) == len(step.code):
            interval.lead_in.insert(0, step)


def _runless_commits_before(chain: StepChain, interval: RunInterval) -> Iterator[Step]:
    """Yield the steps before an interval, newest first, up to another run, a merge or the root."""
    for step in reversed(chain.before(interval.first, limit=LOOK_BACK)):
        if step.active_runs or step.is_merge or not step.base.tree.commit:
            return
        yield step
