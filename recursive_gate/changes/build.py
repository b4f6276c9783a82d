"""From a range to its changes: cut it into steps, find the runs' stints, and give each file its owner."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache, partial
from typing import NamedTuple

from recursive_gate.changes.backports import Backports
from recursive_gate.changes.grouping import cutting
from recursive_gate.changes.intervals import RunInterval, stints_in
from recursive_gate.changes.ownership import Ownership
from recursive_gate.changes.ranges import CommitRange, LoadedRange
from recursive_gate.changes.resolutions import mark_resolved
from recursive_gate.changes.sides import StoredSide
from recursive_gate.changes.steps import Step
from recursive_gate.files import CONFIG_FILE
from recursive_gate.model.change import Change, FileStatus, Owned
from recursive_gate.model.coverage import Claim
from recursive_gate.runs import seals
from recursive_gate.runs.patterns import Pattern, matches
from recursive_gate.runs.run import Run
from recursive_gate.store.runs import RunStore


def load_head(store: RunStore, commit_range: CommitRange) -> StoredSide:
    """The end of the range, with the seals of its base winning over its own."""
    history, snapshot, (_, tip, base) = store.history, commit_range.head, commit_range.fork
    authorities = [commit for commit in (base, *commit_range.landed, tip if commit_range.is_forced else None) if commit]
    if store.settings.seal_at_merge and not commit_range.steps:
        # Nothing on the way seals: the change arrives as one step.
        record = history.after([history.at(base)], snapshot.changes_since(base))
    else:
        history.load([*authorities, *commit_range.tips])
        record = history.after([history.at(parent) for parent in commit_range.tips], snapshot.uncommitted.values())
    for commit in authorities:
        record = seals.overrule(record, history.at(commit), store.locator)
    if tip != base and not commit_range.is_forced:
        # What the base branch has sealed since the fork counts where the change would write over it.
        written = {delta.path for delta in snapshot.changes_since(base) if store.locator.locate(delta.path)}
        if written:
            record = seals.overrule(record, history.at(tip), store.locator, only=written)
    return StoredSide(store, snapshot, record)


class BuiltRange(NamedTuple):
    """A range's changes, and the steps that they were made from."""

    changes: list[Change]  # One for each step that is not past.
    steps: list[Step]
    files: list[list[Owned]]  # For each step, the files that are judged there.


def build_changes(store: RunStore, loaded: LoadedRange, head: StoredSide) -> list[Change]:
    """Return the range's changes, oldest first, without approvals."""
    return build_range(store, loaded, head).changes


def build_range(store: RunStore, loaded: LoadedRange, head: StoredSide) -> BuiltRange:
    """Oldest first. A range that is not judged by its steps is one change."""
    commit_range = loaded.range
    steps, ownership = _own(store, loaded, head)
    files = ownership.files
    backports = Backports(loaded, partial(_files_in, store, loaded))
    in_force = list(_require_run_at(store, loaded, steps))
    for place, step in enumerate(steps):
        if not step.is_past:
            files[place] = [_marked(file, store, in_force[place]) for file in backports.recognised(step, files[place])]
    mark_resolved(steps, files, head)
    is_runless = any(file.status is FileStatus.NO_RUN for owned in files for file in owned)
    nearest = _nearest_run(store, head) if is_runless else None
    needs_runs = commit_range.steps and bool(store.settings.require_run)
    changes = [
        _change(store, commit_range, head, step, files[place], ownership.around[place])._replace(
            nearest_run=nearest,
            must_be_complete=needs_runs and any(in_force[place]) and not step.is_import,
        )
        for place, step in enumerate(steps)
        if not step.is_past
    ]
    return BuiltRange(changes, steps, files)


def _own(store: RunStore, loaded: LoadedRange, head: StoredSide) -> tuple[list[Step], Ownership]:
    commit_range = loaded.range

    def is_sound(step: Step) -> bool:
        (files,) = Ownership(commit_range, [step], stints_in([step], step.head, drafts_count=False)).files
        return not any(file.status.is_fault for file in files)

    @cache
    def awaiting_code() -> list[Run]:
        return [run for folder in store.summarize(head.record).awaiting_code if (run := head.run(folder))]

    steps = cutting.one_by_one(store, loaded, is_sound) if commit_range.steps else [cutting.whole(store, loaded, head)]
    if steps:
        steps = cutting.before(store, steps) + steps
    stints = stints_in(steps, head, drafts_count=not commit_range.steps and not commit_range.merge)
    return steps, Ownership(commit_range, steps, stints, awaiting_code)


def _nearest_run(store: RunStore, head: StoredSide) -> Run | None:
    survey = store.summarize(head.record)
    folders = survey.awaiting_code or survey.summarised
    return head.run(max(folders)) if folders else None


def _files_in(store: RunStore, loaded: LoadedRange, other: CommitRange) -> list[Owned]:
    _, ownership = _own(store, LoadedRange(loaded.session, other), load_head(store, other))
    return [file for files in ownership.files for file in files]


def _require_run_at(store: RunStore, loaded: LoadedRange, steps: Sequence[Step]) -> Iterator[list[tuple[Pattern, ...]]]:
    """`require-run` holds from the commit that first set it. For each step, the settings seen by then."""
    commit_range, wanted = loaded.range, store.settings.require_run
    if not wanted or not commit_range.steps or commit_range.policy_from is not None:
        yield from ([wanted] for _ in steps)
        return
    seen = [loaded.config_at(commit).settings.require_run for commit in {commit_range.fork.base, commit_range.excluded}]
    for step in steps:
        if CONFIG_FILE in step.deltas:
            seen = [*seen, loaded.config_at(step.commit).settings.require_run]
        yield seen


def _marked(file: Owned, store: RunStore, in_force: list[tuple[Pattern, ...]]) -> Owned:
    if not (file.status.is_fault or file.in_doubt) or not matches(store.settings.require_run, file.path):
        return file
    required = any(matches(patterns, file.path) for patterns in in_force)
    if file.status.is_fault:
        return file._replace(required=required)
    return file._replace(in_doubt=not required)  # Separate work would have been refused.


def _change(
    store: RunStore,
    commit_range: CommitRange,
    head: StoredSide,
    step: Step,
    files: list[Owned],
    around: list[RunInterval],
) -> Change:
    stints = [stint for stint in around if any(run in step.active_runs for run in stint.states.values())]
    own_lists = {member for _, member in step.lists}
    unmatched: list[Claim] = []
    if own_lists:
        unmatched = [claim for stint in stints for claim in stint.coverage.unmatched if claim.member in own_lists]
    written: dict[str, int] = {}
    for stint in stints if files else ():
        written = stint.written | written
    return Change(
        commit=step.commit if commit_range.steps else None,
        base=step.base,
        head=step.head,
        deltas=step.deltas | {file.path: file.delta for file in files},
        files=tuple(sorted(files, key=lambda file: file.path)),
        workflow_files={path: _is_listed(path, around) for path in step.workflow_files},
        added_documents=tuple(step.added_documents),
        active_runs=tuple(step.active_runs),
        unmatched=tuple(unmatched),
        final={run.folder: head.run(head.final_folder(run)) or run for run in step.active_runs},
        written=written,
        merge=commit_range.merge or step.is_merge,
        is_import=step.is_import,
        may_hold_several=step.may_hold_several,
        texts=store.texts,
        locator=store.locator,
        settings=store.settings,
        replaced=StoredSide.at(store, commit_range.replaces) if commit_range.replaces else None,
    )


def _is_listed(path: str, stints: list[RunInterval]) -> bool:
    return any(not claim.entry.in_passing for stint in stints for claim in stint.coverage.claims.get(path, ()))
