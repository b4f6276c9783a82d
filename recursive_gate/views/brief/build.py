"""Builds `Report.review` from a judgement."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from recursive_gate.changes.ranges import LoadedRange
from recursive_gate.files import CONFIG_FILE, WAIVERS_FILE
from recursive_gate.gate import evidence
from recursive_gate.gate.judge import Judgement
from recursive_gate.model.change import Change, FileStatus
from recursive_gate.model.review import Review, RunlessCommit
from recursive_gate.views.brief.addenda import describe_addendum, find_added_addenda
from recursive_gate.views.brief.attention import collect_attention
from recursive_gate.views.brief.context import BriefContext
from recursive_gate.views.brief.files import describe_files
from recursive_gate.views.brief.runs import FinalRuns, describe_runs, group_files_by_run


def add_review(judgement: Judgement) -> Judgement:
    """Return the judgement with its report's `review` filled in."""
    review = _build_review(judgement)
    report = judgement.report
    runless_commits = [runless.commit for runless in review.runless]
    authors = evidence.commit_authors(judgement.loaded.session, report.findings, runless_commits)
    return judgement._replace(report=report._replace(review=review, commits=authors))


def _build_review(judgement: Judgement) -> Review:
    changes = judgement.changes
    final_runs = FinalRuns(judgement.head)
    files_by_run = group_files_by_run(changes, final_runs)
    context = BriefContext(
        changes=changes,
        head=judgement.head,
        texts=judgement.store.texts,
        files=describe_files(files_by_run, judgement.head),
        addenda=find_added_addenda(changes, final_runs, judgement.store.texts),
        loosened={finding.path: finding.message for finding in judgement.loosened},
    )
    return Review(
        runs=tuple(describe_runs(judgement, files_by_run)),
        files=tuple(sorted(context.files, key=lambda file: file.path)),
        addenda=tuple(describe_addendum(addendum) for addendum in context.addenda),
        attention=tuple(collect_attention(context)),
        runless=tuple(_runless_commits(changes)),
        policy=tuple(_policy_blobs(judgement.loaded)),
        has_locks=_uses_lock_headers(changes),
    )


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
