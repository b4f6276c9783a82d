"""The ownership pass: gives each changed file of code its run, its list entries and its status.

For each file of each step, the first of these that fits decides:

1. A list of an interval around the step covers it, under either name if it was renamed. It is
   LISTED.
2. The interval undoes the change again, as with a debug script that is added and then deleted. It
   is dropped, unless its commit is unrelated work that leaves some other file changed.
3. Otherwise it is unlisted, and unlisted.py decides whether that is a fault, and whose.

A file may be judged at a later step than the one that changed it: the step that adds its list, or
that finishes its run. Changes of one file that end up at one step with one status are combined.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from recursive_gate.changes.intervals import RunInterval, StepClaim
from recursive_gate.changes.ranges import CommitRange
from recursive_gate.changes.rebased import maybe_rebased
from recursive_gate.changes.steps import Step, StepChain
from recursive_gate.changes.timing import is_after_lock, is_before_plan
from recursive_gate.changes.unlisted import DueFile, UnlistedCode, may_have_landed_alone
from recursive_gate.files import Delta, File
from recursive_gate.model.change import FileStatus, OwnedFile
from recursive_gate.runs.run import Run


class StepFiles(NamedTuple):
    """A step, and the files that are judged there: its own, and earlier ones that are now due."""

    step: Step
    files: list[OwnedFile]
    intervals: list[RunInterval]  # Those that include the step, perhaps in their lead-in.


def assign_owners(
    commit_range: CommitRange,
    chain: StepChain,
    intervals: Sequence[RunInterval],
    awaiting_code: Callable[[], Sequence[Run]] = tuple,
) -> list[StepFiles]:
    """Return the files that are judged at each step of the chain, oldest step first.

    `awaiting_code` returns the runs that have a sealed plan and no summary.
    """
    intervals_by_step = _intervals_by_step(chain, intervals)
    rebased_steps: set[Step] = set()
    if any(not interval.run.sealing.requires_file_list for interval in intervals):
        rebased_steps = maybe_rebased(chain)

    due_files: dict[Step, list[OwnedFile]] = {step: [] for step in chain}
    for step, around in intervals_by_step.items():
        if not step.code or (step.is_past and not around):
            continue
        unlisted_code = UnlistedCode(
            commit_range, step, around, awaiting_code, may_be_rebased=step in rebased_steps
        )
        for due in _judge_code(commit_range, step, around, unlisted_code):
            due_files[due.step].append(due.file)

    results = []
    for step, files in due_files.items():
        results.append(StepFiles(step, _net_files(files), intervals_by_step[step]))
    return results


def _intervals_by_step(
    chain: StepChain, intervals: Sequence[RunInterval]
) -> dict[Step, list[RunInterval]]:
    by_step: dict[Step, list[RunInterval]] = {step: [] for step in chain}
    for interval in intervals:
        for step in interval.steps_with_lead_in:
            by_step[step].append(interval)
    return by_step


def _judge_code(
    commit_range: CommitRange, step: Step, intervals: list[RunInterval], unlisted_code: UnlistedCode
) -> Iterator[DueFile]:
    # Reading the commits inside a step takes time, and only code near a run needs them.
    commits_by_path: dict[str, list[str]] = {}
    if intervals:
        commits_by_path = _commits_by_path(step, intervals)

    unlisted = []
    for path in step.code:
        commits = tuple(commits_by_path.get(path, ()))
        file = OwnedFile(step.deltas[path], FileStatus.NO_RUN, (step.commit,), commits)
        claims = _claims_by_interval(path, step, intervals)
        if not claims:
            file, claims = _claims_on_other_name(file, step, intervals)
        if claims:
            yield _judge_listed(commit_range, step, file, claims)
        else:
            unlisted.append(file)
    yield from unlisted_code.judge(unlisted)


def _commits_by_path(step: Step, intervals: list[RunInterval]) -> dict[str, list[str]]:
    """Return the commits of a step that changed each file, by the name that it lands under."""
    new_names: dict[str, str] = {}
    for interval in intervals:
        new_names |= interval.base_renames

    edits: dict[str, list[tuple[str, Delta]]] = {}
    for commit, deltas in step.commits:
        for delta in deltas:
            edits.setdefault(new_names.get(delta.path, delta.path), []).append((commit, delta))

    commits = {}
    for path in edits.keys() & step.deltas.keys():
        commits[path] = _commits_not_landed(edits[path], step.deltas[path].old)
    return commits


def _commits_not_landed(edits: list[tuple[str, Delta]], at_base: File | None) -> list[str]:
    """Return the commits that edit a file, without the first few if the base has their result.

    A branch that is stacked on a squashed one still has that one's commits.
    """
    commits = [commit for commit, _ in edits]
    versions = [delta.old for _, delta in edits]
    if at_base and at_base in versions:
        return commits[versions.index(at_base) :]
    return commits


def _claims_by_interval(
    path: str, step: Step, intervals: list[RunInterval]
) -> dict[RunInterval, list[StepClaim]]:
    """Return the entries that cover a path, for each interval that has any."""
    by_interval = {}
    for interval in intervals:
        claims = interval.claims_on(path, step)
        if claims:
            by_interval[interval] = claims
    return by_interval


def _claims_on_other_name(
    file: OwnedFile, step: Step, intervals: list[RunInterval]
) -> tuple[OwnedFile, dict[RunInterval, list[StepClaim]]]:
    """Return a renamed file with its `other_name` set, and the entries that cover that name."""
    by_interval = {}
    for interval in intervals:
        other_name = interval.other_names.by_path.get(file.path)
        if not other_name:
            continue
        claims = interval.claims_on(other_name, step)
        if claims:
            by_interval[interval] = claims
            file = file._replace(other_name=other_name)
    return file, by_interval


def _judge_listed(
    commit_range: CommitRange,
    step: Step,
    file: OwnedFile,
    claims_by_interval: dict[RunInterval, list[StepClaim]],
) -> DueFile:
    # Several runs pool their lists, so a warning needs all of them to agree.
    step_claims: list[StepClaim] = []
    after_lock = before_plan = is_lead_in = True
    for interval, claims in claims_by_interval.items():
        step_claims += claims
        after_lock = after_lock and is_after_lock(file, interval, claims)
        before_plan = before_plan and is_before_plan(file, interval)
        is_lead_in = is_lead_in and step.index < interval.first.index
    step_claims.sort(key=lambda step_claim: step_claim.step.index)

    # A plain commit right before or after a run may have been a pull request of its own.
    is_beside_run = (after_lock or is_lead_in) and not step.active_runs and not step.is_merge
    file = file._replace(
        status=FileStatus.LISTED,
        runs=tuple(interval.run for interval in claims_by_interval),
        claims=tuple(step_claim.claim for step_claim in step_claims),
        after_lock=after_lock,
        before_plan=before_plan,
        in_doubt=is_beside_run and may_have_landed_alone(commit_range, step),
    )

    # The file is judged with the next list that names it. If all came earlier, it is judged now.
    for step_claim in step_claims:
        if step_claim.step.index >= step.index:
            return DueFile(step_claim.step, file)
    return DueFile(step, file)


def _net_files(files: list[OwnedFile]) -> list[OwnedFile]:
    """Combine changes with the same path and status, and drop those that add up to nothing."""
    combined: dict[tuple[str, FileStatus], OwnedFile] = {}
    for file in files:
        key = (file.path, file.status)
        if key in combined:
            file = _combine(combined[key], file)
        combined[key] = file
    return [file for file in combined.values() if file.delta.old != file.delta.new]


def _combine(earlier: OwnedFile, later: OwnedFile) -> OwnedFile:
    return later._replace(
        delta=Delta(later.path, earlier.delta.old, later.delta.new),
        steps=earlier.steps + later.steps,
        commits=earlier.commits + later.commits,
        in_doubt=earlier.in_doubt and later.in_doubt,
        before_plan=earlier.before_plan or later.before_plan,
    )
