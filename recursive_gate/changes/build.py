"""From a range to its changes: cut it into steps, find the runs' stints, and give each file its owner."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache, partial

from recursive_gate.changes import cutting
from recursive_gate.changes.amends import mark_resolved
from recursive_gate.changes.backports import Backports
from recursive_gate.changes.ownership import Ownership
from recursive_gate.changes.ranges import Range, Span
from recursive_gate.changes.sides import StoredSide
from recursive_gate.changes.steps import Step
from recursive_gate.changes.stints import Stint, stints_in
from recursive_gate.files import CONFIG_FILE, WAIVERS_FILE
from recursive_gate.matching.approval import Approval, is_signature
from recursive_gate.matching.change import Change, Owned, Standing
from recursive_gate.matching.coverage import Claim
from recursive_gate.runs import seals
from recursive_gate.runs.patterns import Pattern, matches
from recursive_gate.runs.run import Run
from recursive_gate.store.runs import RunStore


def head_of(store: RunStore, asked: Range) -> StoredSide:
    """The end of the range, with the seals of its base winning over its own."""
    history, snapshot, (_, tip, base) = store.history, asked.head, asked.fork
    authorities = [commit for commit in (base, *asked.landed, tip if asked.is_forced else None) if commit]
    if store.settings.seal_at_merge and not asked.steps:
        # Nothing on the way seals: the change arrives as one step.
        record = history.after([history.at(base)], snapshot.changes_since(base))
    else:
        history.load([*authorities, *asked.tips])
        record = history.after([history.at(parent) for parent in asked.tips], snapshot.uncommitted.values())
    for commit in authorities:
        record = seals.overrule(record, history.at(commit), store.locator)
    if tip != base and not asked.is_forced:
        # What the base branch has sealed since the fork counts where the change would write over it.
        written = {delta.path for delta in snapshot.changes_since(base) if store.locator.locate(delta.path)}
        if written:
            record = seals.overrule(record, history.at(tip), store.locator, only=written)
    return StoredSide(store, snapshot, record)


def changes_in(store: RunStore, span: Span, head: StoredSide) -> list[Change]:
    """Oldest first. A range that is not judged by its steps is one change."""
    asked = span.range
    steps, ownership = _own(store, span, head)
    files = ownership.files
    backports = Backports(span, partial(_files_in, store, span))
    in_force = list(_require_run_at(store, span, steps))
    for place, step in enumerate(steps):
        if not step.is_past:
            files[place] = [_marked(file, store, in_force[place]) for file in backports.recognised(step, files[place])]
    mark_resolved(steps, files, head)
    is_runless = any(file.standing is Standing.NO_RUN for owned in files for file in owned)
    nearest = _nearest_run(store, head) if is_runless else None
    approvals = _approvals(store, span, head, steps, files)
    needs_runs = asked.steps and bool(store.settings.require_run)
    return [
        _change(store, asked, head, step, files[place], ownership.around[place])._replace(
            nearest_run=nearest,
            approvals=tuple(approvals[place]),
            must_be_complete=needs_runs and any(in_force[place]) and not step.is_import,
        )
        for place, step in enumerate(steps)
        if not step.is_past
    ]


def _approvals(
    store: RunStore, span: Span, head: StoredSide, steps: list[Step], files: list[list[Owned]]
) -> list[list[Approval]]:
    roles = store.settings.require_approval
    if not roles and not _brings_signatures(span, steps):
        return [[] for _ in steps]
    from recursive_gate.changes.approvals.steps import approvals_by_step

    return approvals_by_step(span, head, steps, files, roles)


def _brings_signatures(span: Span, steps: list[Step]) -> bool:
    if any(is_signature(path) for step in steps for path in step.deltas):
        return True
    if not any(WAIVERS_FILE in step.deltas for step in steps):
        return False
    return any(waiver.signature for waiver in span.session.lenient_policy(span.range.head).waivers)


def _own(store: RunStore, span: Span, head: StoredSide) -> tuple[list[Step], Ownership]:
    asked = span.range

    def is_sound(step: Step) -> bool:
        (files,) = Ownership(asked, [step], stints_in([step], step.head, drafts_count=False)).files
        return not any(file.standing.is_fault for file in files)

    @cache
    def awaiting_code() -> list[Run]:
        return [run for folder in store.survey(head.record).awaiting_code if (run := head.run(folder))]

    steps = cutting.one_by_one(store, span, is_sound) if asked.steps else [cutting.whole(store, span, head)]
    if steps:
        steps = cutting.before(store, steps) + steps
    stints = stints_in(steps, head, drafts_count=not asked.steps and not asked.merge)
    return steps, Ownership(asked, steps, stints, awaiting_code)


def _nearest_run(store: RunStore, head: StoredSide) -> Run | None:
    survey = store.survey(head.record)
    folders = survey.awaiting_code or survey.summarised
    return head.run(max(folders)) if folders else None


def _files_in(store: RunStore, span: Span, other: Range) -> list[Owned]:
    _, ownership = _own(store, Span(span.session, other), head_of(store, other))
    return [file for files in ownership.files for file in files]


def _require_run_at(store: RunStore, span: Span, steps: Sequence[Step]) -> Iterator[list[tuple[Pattern, ...]]]:
    """`require-run` holds from the commit that first set it. For each step, the settings seen by then."""
    asked, wanted = span.range, store.settings.require_run
    if not wanted or not asked.steps or asked.policy_from is not None:
        yield from ([wanted] for _ in steps)
        return
    seen = [span.config_at(commit).settings.require_run for commit in {asked.fork.base, asked.excluded}]
    for step in steps:
        if CONFIG_FILE in step.deltas:
            seen = [*seen, span.config_at(step.commit).settings.require_run]
        yield seen


def _marked(file: Owned, store: RunStore, in_force: list[tuple[Pattern, ...]]) -> Owned:
    if not (file.standing.is_fault or file.in_doubt) or not matches(store.settings.require_run, file.path):
        return file
    required = any(matches(patterns, file.path) for patterns in in_force)
    if file.standing.is_fault:
        return file._replace(required=required)
    return file._replace(in_doubt=not required)  # Separate work would have been refused.


def _change(
    store: RunStore, asked: Range, head: StoredSide, step: Step, files: list[Owned], around: list[Stint]
) -> Change:
    stints = [stint for stint in around if any(run in step.in_play for run in stint.states.values())]
    own_lists = {member for _, member in step.lists}
    unmatched: list[Claim] = []
    if own_lists:
        unmatched = [claim for stint in stints for claim in stint.coverage.unmatched if claim.member in own_lists]
    written: dict[str, int] = {}
    for stint in stints if files else ():
        written = stint.written | written
    return Change(
        commit=step.commit if asked.steps else None,
        base=step.base,
        head=step.head,
        deltas=step.deltas | {file.path: file.delta for file in files},
        files=tuple(sorted(files, key=lambda file: file.path)),
        workflow_files={path: _is_listed(path, around) for path in step.workflow_files},
        brought=tuple(step.brought),
        in_play=tuple(step.in_play),
        unmatched=tuple(unmatched),
        final={run.folder: head.run(head.final_folder(run)) or run for run in step.in_play},
        written=written,
        merge=asked.merge or step.lands,
        is_import=step.is_import,
        may_hold_several=step.may_hold_several,
        texts=store.texts,
        locator=store.locator,
        settings=store.settings,
        replaced=StoredSide.at(store, asked.replaces) if asked.replaces else None,
    )


def _is_listed(path: str, stints: list[Stint]) -> bool:
    return any(not claim.entry.in_passing for stint in stints for claim in stint.coverage.claims.get(path, ()))
