"""Builds the changes of a range. `build_range` runs the passes of this package in order."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, partial
from typing import NamedTuple

from recursive_gate.changes.backports import Backports
from recursive_gate.changes.grouping import cutting
from recursive_gate.changes.grouping.by_run import find_intervals
from recursive_gate.changes.intervals import RunInterval
from recursive_gate.changes.ownership import StepFiles, assign_owners
from recursive_gate.changes.ranges import CommitRange, LoadedRange
from recursive_gate.changes.resolutions import mark_resolved
from recursive_gate.changes.sides import StoredSide
from recursive_gate.changes.steps import Step, StepChain
from recursive_gate.files import CONFIG_FILE
from recursive_gate.model.change import Change, FileStatus, OwnedFile
from recursive_gate.model.coverage import Claim
from recursive_gate.runs import seals
from recursive_gate.runs.patterns import Pattern, matches
from recursive_gate.runs.run import Run
from recursive_gate.store.runs import RunStore

# The values that `require-run` has had up to some step.
_RequireRunValues = list[tuple[Pattern, ...]]


class BuiltRange(NamedTuple):
    """A range's changes, and the steps that they were made from."""

    changes: list[Change]  # One for each step that is not past.
    steps: list[Step]
    files: list[list[OwnedFile]]  # For each step, the files that are judged there.


def build_changes(store: RunStore, loaded: LoadedRange, head: StoredSide) -> list[Change]:
    """Return the range's changes, oldest first, without approvals."""
    return build_range(store, loaded, head).changes


def build_range(store: RunStore, loaded: LoadedRange, head: StoredSide) -> BuiltRange:
    """Return the range's changes and steps, oldest first. Without `--steps` there is one change.

    `head` is what `load_head` returns for the range.
    """
    results = _find_owners(store, loaded, head)
    steps = [result.step for result in results]
    require_run = _require_run_by_step(store, loaded, steps)

    backports = Backports(loaded, partial(_files_in_other_range, store, loaded))
    results = [backports.mark(result) for result in results]
    results = [_mark_required(store, result, require_run[result.step]) for result in results]
    results = [_excuse_if_no_run_takes_code(store, result) for result in results]
    results = mark_resolved(results, head)
    results = _add_likely_runs(store, loaded, results)

    changes = []
    for result in results:
        if not result.step.is_past:
            values = require_run[result.step]
            changes.append(_make_change(store, loaded.range, head, result, values))
    return BuiltRange(changes, steps, [result.files for result in results])


def load_head(store: RunStore, commit_range: CommitRange) -> StoredSide:
    """Return the end of the range. Where its seals differ from its base's, the base's win."""
    history = store.history
    snapshot = commit_range.head
    fork = commit_range.fork
    authorities = _commits_whose_seals_win(commit_range)

    if store.settings.seal_at_merge and not commit_range.steps:
        # No commit on the way seals anything: the change arrives as one step.
        record = history.record_after([history.at(fork.base)], snapshot.changes_since(fork.base))
    else:
        history.load([*authorities, *commit_range.tips])
        parents = [history.at(tip) for tip in commit_range.tips]
        record = history.record_after(parents, snapshot.uncommitted.values())

    for commit in authorities:
        record = seals.overrule(record, history.at(commit), store.locator, store.texts)

    if fork.tip != fork.base and not commit_range.is_forced:
        # What the base branch has sealed since the fork counts where the change would overwrite it.
        deltas = snapshot.changes_since(fork.base)
        written = {delta.path for delta in deltas if store.locator.locate(delta.path)}
        if written:
            record = seals.overrule(
                record, history.at(fork.tip), store.locator, store.texts, only=written
            )
    return StoredSide(store, snapshot, record)


def _commits_whose_seals_win(commit_range: CommitRange) -> list[str]:
    fork = commit_range.fork
    commits = []
    if fork.base:
        commits.append(fork.base)
    commits.extend(commit_range.landed)
    if commit_range.is_forced and fork.tip:
        commits.append(fork.tip)
    return commits


def _find_owners(store: RunStore, loaded: LoadedRange, head: StoredSide) -> list[StepFiles]:
    """Cut the range into steps, group them by run, and give each file its owner."""
    commit_range = loaded.range
    if commit_range.steps:
        steps = cutting.first_parent_steps(store, loaded, partial(_passes_alone, commit_range))
    else:
        steps = [cutting.whole_range(store, loaded, head)]
    if steps:
        earlier_steps = cutting.earlier_steps(store, steps)
        if commit_range.only_touched_runs:
            # Imported here and below, because most repositories read every run.
            from recursive_gate.changes.touched_runs import require_runs_of_steps

            require_runs_of_steps(store, earlier_steps)
        steps = earlier_steps + steps
    chain = StepChain(steps)

    # This has to look at every run, so it is put off until an unlisted file needs it.
    @cache
    def awaiting_code() -> list[Run]:
        if commit_range.only_touched_runs:
            from recursive_gate.changes.touched_runs import require_runs_awaiting_code

            require_runs_awaiting_code(store, loaded)
        runs = [head.run(folder) for folder in store.summarize(head.record).awaiting_code]
        return [run for run in runs if run]

    is_landing = commit_range.steps or commit_range.merge
    intervals = find_intervals(chain, head, drafts_count=not is_landing)
    return assign_owners(commit_range, chain, intervals, awaiting_code)


def _passes_alone(commit_range: CommitRange, step: Step) -> bool:
    """Return whether a step, judged without any other, leaves no file of code at fault."""
    chain = StepChain([step])
    intervals = find_intervals(chain, step.head, drafts_count=False)
    (result,) = assign_owners(commit_range, chain, intervals)
    return not any(file.status.is_fault for file in result.files)


def _files_in_other_range(
    store: RunStore, loaded: LoadedRange, other: CommitRange
) -> list[OwnedFile]:
    other_loaded = LoadedRange(loaded.session, other)
    if loaded.range.only_touched_runs:
        store = other_loaded.store(store.settings)

    files = []
    for result in _find_owners(store, other_loaded, load_head(store, other)):
        files += result.files
    return files


def _require_run_by_step(
    store: RunStore, loaded: LoadedRange, steps: Sequence[Step]
) -> dict[Step, _RequireRunValues]:
    """Return the values of `require-run` for each step. It holds from the commit that sets it."""
    commit_range = loaded.range
    current = store.settings.require_run
    if not current or not commit_range.steps or commit_range.policy_from is not None:
        return {step: [current] for step in steps}

    values = []
    for commit in {commit_range.fork.base, commit_range.excluded}:
        values.append(loaded.config_at(commit).settings.require_run)

    by_step = {}
    for step in steps:
        if CONFIG_FILE in step.deltas:
            values = [*values, loaded.config_at(step.commit).settings.require_run]
        by_step[step] = values
    return by_step


def _mark_required(store: RunStore, result: StepFiles, values: _RequireRunValues) -> StepFiles:
    """Apply `require-run` to the files that it names both now and at the time of their step."""
    if result.step.is_past or not store.settings.require_run:
        return result

    files = []
    for file in result.files:
        is_affected = file.status.is_fault or file.in_doubt
        if is_affected and matches(store.settings.require_run, file.path):
            required = any(matches(patterns, file.path) for patterns in values)
            if file.status.is_fault:
                file = file._replace(required=required)
            elif required:
                # As separate work it would have been refused, so it must be the run's.
                file = file._replace(in_doubt=False)
        files.append(file)
    return result._replace(files=files)


def _excuse_if_no_run_takes_code(store: RunStore, result: StepFiles) -> StepFiles:
    """Where no workflow has runs for code, such as decision records alone, code needs none.

    The exception is code for which the configuration asks for a run all the same.
    """
    settings = store.settings
    if settings.refuses_runless or any(layout.takes_code for layout in settings.layouts):
        return result

    files = []
    for file in result.files:
        if file.status is FileStatus.NO_RUN and not file.required:
            file = file._replace(status=FileStatus.NEEDS_NO_LIST)
        files.append(file)
    return result._replace(files=files)


def _add_likely_runs(
    store: RunStore, loaded: LoadedRange, results: list[StepFiles]
) -> list[StepFiles]:
    """Give each file without a run the run that last listed it, in the range or before."""
    last_runs = _likely_runs_at_base(store, loaded, results)
    with_runs = []
    for result in results:
        files = []
        for file in result.files:
            if file.status is FileStatus.LISTED and not file.is_broad:
                last_runs[file.path] = file.claims[-1].run
            elif file.status is FileStatus.NO_RUN:
                run = last_runs.get(file.path)
                if run and not run.is_abandoned:
                    file = file._replace(likely_run=run)
            files.append(file)
        with_runs.append(result._replace(files=files))
    return with_runs


def _likely_runs_at_base(
    store: RunStore, loaded: LoadedRange, results: list[StepFiles]
) -> dict[str, Run | None]:
    commit_range = loaded.range
    is_landing = commit_range.merge or commit_range.steps
    paths = []
    for result in results:
        for file in result.files:
            # Only a plan can name a new file, and a plan excuses code until it is landing.
            if file.status is FileStatus.NO_RUN and (file.delta.old or is_landing):
                paths.append(file.path)

    if not paths or not commit_range.fork.base:
        return {}
    phases = [phase for layout in store.settings.layouts for phase in layout.phases]
    if all(phase.form and not phase.form.plans_files for phase in phases):
        return {}  # No layout has documents that the search would read.

    # Imported here, because most commits have no such file.
    from recursive_gate.changes.likely_runs import likely_runs

    base = StoredSide.at(store, commit_range.fork.base)
    return likely_runs(store, loaded.session.cache, base, paths)


def _make_change(
    store: RunStore,
    commit_range: CommitRange,
    head: StoredSide,
    result: StepFiles,
    require_run: _RequireRunValues,
) -> Change:
    step = result.step
    active_intervals = [interval for interval in result.intervals if _activates(step, interval)]

    commit = None
    must_be_complete = False
    if commit_range.steps:
        commit = step.commit
        must_be_complete = any(require_run) and not step.is_import

    # Positions only serve to place the documents relative to code, and take time to work out.
    positions: dict[str, int] = {}
    if result.files:
        for interval in active_intervals:
            positions = interval.commit_order.positions | positions

    final_runs = {}
    for run in step.active_runs:
        final_runs[run.folder] = head.run(head.final_folder(run)) or run

    replaced = None
    if commit_range.replaces:
        replaced = StoredSide.at(store, commit_range.replaces)

    return Change(
        commit=commit,
        base=step.base,
        head=step.head,
        deltas=step.deltas | {file.path: file.delta for file in result.files},
        files=tuple(sorted(result.files, key=lambda file: file.path)),
        workflow_files={path: _is_listed(path, result.intervals) for path in step.workflow_files},
        added_documents=tuple(step.added_documents),
        active_runs=tuple(step.active_runs),
        unmatched=tuple(_unmatched_claims(store, commit_range, step, active_intervals)),
        final_runs=final_runs,
        commit_positions=positions,
        merge=commit_range.merge or step.is_merge,
        is_import=step.is_import,
        texts=store.texts,
        locator=store.locator,
        settings=store.settings,
        must_be_complete=must_be_complete,
        may_hold_several=step.may_hold_several,
        replaced=replaced,
    )


def _activates(step: Step, interval: RunInterval) -> bool:
    return any(run in step.active_runs for run in interval.states.values())


def _unmatched_claims(
    store: RunStore, commit_range: CommitRange, step: Step, intervals: list[RunInterval]
) -> list[Claim]:
    """Return the entries of the step's own lists that match no file that their run changed."""
    own_lists = {member for _, member in step.lists}
    if not own_lists:
        return []

    unmatched = {}
    for interval in intervals:
        for claim in interval.coverage.unmatched:
            if claim.member in own_lists:
                unmatched[claim] = interval
    if not unmatched:
        return []

    # Imported here, because most lists match their change.
    from recursive_gate.changes.removed_files import RemovedFiles

    removed = RemovedFiles(commit_range, store.locator, step, list(unmatched))
    return [claim for claim in unmatched if not removed.explains(claim, unmatched[claim])]


def _is_listed(path: str, intervals: list[RunInterval]) -> bool:
    """Return whether a list covers the path, other than by mentioning it in a sentence."""
    for interval in intervals:
        for claim in interval.coverage.claims.get(path, ()):
            if not claim.entry.is_mention:
                return True
    return False
