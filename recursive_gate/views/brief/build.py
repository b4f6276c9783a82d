"""Builds `Report.review` from a judgement."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from recursive_gate.changes.ranges import LoadedRange
from recursive_gate.files import CONFIG_FILE, WAIVERS_FILE, net_change
from recursive_gate.gate import evidence
from recursive_gate.gate.judge import Judgement
from recursive_gate.gate.policies import choose_policies
from recursive_gate.model.change import Change, FileStatus
from recursive_gate.model.review import Review, RunlessCommit, group_by_run
from recursive_gate.runs.paths import is_workflow_file
from recursive_gate.runs.patterns import matches
from recursive_gate.views.brief.addenda import describe_addendum, find_added_addenda
from recursive_gate.views.brief.attention import collect_attention
from recursive_gate.views.brief.changed_lines import ChangedLines
from recursive_gate.views.brief.context import BriefContext
from recursive_gate.views.brief.files import describe_files
from recursive_gate.views.brief.redactions import withhold_corrections, withhold_diffs
from recursive_gate.views.brief.runs import (
    FinalRuns,
    describe_runs,
    find_runs_at_base,
    group_files_by_run,
)


def add_review(judgement: Judgement) -> Judgement:
    """Return the judgement with its report's `review` filled in."""
    review = _build_review(judgement)
    report = judgement.report
    runless_commits = [runless.commit for runless in review.runless]
    authors = evidence.commit_authors(judgement.loaded.session, report.findings, runless_commits)
    return judgement._replace(report=report._replace(review=review, commits=authors))


def _build_review(judgement: Judgement) -> Review:
    changes = judgement.changes
    redacted = evidence.possibly_redacted(choose_policies(judgement.loaded, notes=[]))
    context = _gather_context(judgement)
    context = context._replace(addenda=withhold_corrections(context.addenda, redacted))
    attention = collect_attention(context, judgement.report.warnings)
    return Review(
        runs=tuple(context.runs),
        files=tuple(sorted(context.files, key=lambda file: file.path)),
        addenda=tuple(describe_addendum(addendum) for addendum in context.addenda),
        attention=tuple(withhold_diffs(attention, redacted)),
        runless=tuple(_runless_commits(changes)),
        policy=tuple(_policy_blobs(judgement.loaded)),
        has_locks=_uses_lock_headers(changes),
        ignored=tuple(_ignored_paths(context)),
    )


def _gather_context(judgement: Judgement) -> BriefContext:
    changes = judgement.changes
    head = judgement.head
    texts = judgement.store.texts
    commit_range = judgement.loaded.range
    deltas = net_change(change.deltas.values() for change in changes)

    final_runs = FinalRuns(head)
    files_by_run = group_files_by_run(changes, final_runs)
    runs_at_head = {run.folder: run for run in files_by_run if run}
    runs_at_base = {}
    if changes:
        runs_at_base = find_runs_at_base(changes[0], head, runs_at_head, deltas)

    files = describe_files(files_by_run, head, texts)
    # An audit may span all of history, and counting its lines would mean reading all of it.
    changed_lines = None
    if not commit_range.is_audit:
        changed_lines = ChangedLines(judgement.loaded.session, files, files_by_run)
    # git counts the lines while this reads the runs' documents.
    runs = list(describe_runs(judgement, files_by_run, runs_at_base))
    if changed_lines:
        files = changed_lines.wait()

    return BriefContext(
        changes=changes,
        head=head,
        texts=texts,
        cache=judgement.loaded.session.cache,
        locator=judgement.store.locator,
        deltas={delta.path: delta for delta in deltas},
        files=files,
        files_by_folder=group_by_run(files),
        runs=runs,
        runs_at_head=runs_at_head,
        runs_at_base=runs_at_base,
        is_landing=commit_range.merge or commit_range.steps,
        addenda=find_added_addenda(changes, final_runs, texts),
        loosened={finding.path: finding.message for finding in judgement.loosened},
    )


def _ignored_paths(context: BriefContext) -> Iterator[str]:
    """Yield the changed files that would be code, but for `ignore-paths`."""
    locator = context.locator
    if not locator.settings.ignored:
        return
    for path in context.deltas:
        if not matches(locator.settings.ignored, path) or is_workflow_file(path):
            continue
        if not locator.is_own_file(path) and not context.head.run_around(path):
            yield path


def _runless_commits(changes: Sequence[Change]) -> Iterator[RunlessCommit]:
    for change in changes:
        files = change.files_with_status(FileStatus.NO_RUN)
        if change.commit and files:
            yield RunlessCommit(change.commit, tuple(file.path for file in files))


def _policy_blobs(loaded: LoadedRange) -> Iterator[tuple[str, str]]:
    """Yield the path and blob id of each policy file that the range was judged under."""
    snapshot = loaded.range.head
    if loaded.range.policy_from:
        snapshot = loaded.session.commit_snapshot(
            loaded.session.repo.require_commit(loaded.range.policy_from)
        )

    for path in (CONFIG_FILE, WAIVERS_FILE):
        file = snapshot.file(path)
        if file:
            yield path, file.blob


def _uses_lock_headers(changes: Sequence[Change]) -> bool:
    if not changes:
        return True
    return any(layout.sealing.has_lock_header for layout in changes[-1].settings.layouts)
