"""`audit`: every commit's state and every step's diff, each finding once."""

from __future__ import annotations

from collections.abc import Iterable
from datetime import date, datetime
from typing import NamedTuple

from recursive_gate.api.judging import judge_and_review
from recursive_gate.changes.branches import Fork
from recursive_gate.changes.focus import focus_on_runs
from recursive_gate.changes.ranges import CommitRange
from recursive_gate.changes.sides import StoredSide
from recursive_gate.errors import GateError
from recursive_gate.gate import evidence
from recursive_gate.gate.judge import Options
from recursive_gate.gate.report import Report
from recursive_gate.rules.catalog import RULES, selection
from recursive_gate.rules.finding import Finding
from recursive_gate.runs.run import named_folders
from recursive_gate.store.history import Progress
from recursive_gate.store.session import Session, StrPath, with_session


class AuditRequest(NamedTuple):
    revisions: str = "HEAD"
    rules: frozenset[str] = frozenset(RULES)
    strict: bool = False
    policy_from: str | None = None
    run: str | None = None
    since: str | date | None = None
    stories: bool = False
    progress: Progress | None = None
    review: bool = False
    runs_only: bool = False  # Of a whole history: skips the commits that come before any run.


def audit(
    path: StrPath = ".",
    revisions: str = "HEAD",
    *,
    strict: bool = False,
    select: Iterable[str] = (),
    ignore: Iterable[str] = (),
    policy_from: str | None = None,
    run: str | None = None,
    since: str | date | None = None,
    stories: bool = False,
    progress: Progress | None = None,
    cache: bool = True,
    review: bool = True,
) -> Report:
    """Judges all history up to a revision, or a range `A..B`, of the repository at `path`.

    `stories` adds each run's timeline and file lists, and `review=False` saves the work of `Report.review`.
    Raises GateError when there can be no verdict.
    """
    request = AuditRequest(
        revisions, selection(select, ignore), strict, policy_from, run, since, stories, progress, review
    )
    return with_session(path, lambda session: audit_in(session, request), cache=cache)


def audit_in(session: Session, request: AuditRequest) -> Report:
    since = _day(request.since)
    options = Options(request.rules, request.strict, request.policy_from, request.review)
    commit_range = _range(session, request.revisions)
    if request.runs_only and commit_range.head.commit:
        store = session.store(session.config(commit_range.head).settings)
        commit_range = commit_range._replace(focus=focus_on_runs(store, commit_range.head.commit))
    judgement = judge_and_review(session, commit_range, options, request.progress)
    report = judgement.report
    findings, notes = list(report.findings), list(report.notes)
    folders = _folders_of(judgement.head, request.run, findings) if request.run else None
    if folders is not None:
        report = report._replace(review=report.review and report.review.of_runs(folders))
        findings = [found for found in findings if found.folder in folders]
        notes.append(f"only findings about the run {request.run} are shown")
    if since:
        findings = [found for found in findings if not found.commit or report.commits[found.commit].date[:10] >= since]
        notes.append(f"only findings from {since} on are shown")
    if request.stories:
        from recursive_gate.views.timelines import stories_of

        report = report._replace(stories=stories_of(judgement, folders))
    named = [*(commit for story in report.stories for commit in story.commits), *judgement.loaded.range.tips]
    named += [step.commit for step in report.review.runless] if report.review else []
    commits = evidence.commit_authors(session, findings, named)
    return report._replace(findings=tuple(findings), notes=tuple(notes), commits=commits)


def _range(session: Session, revisions: str) -> CommitRange:
    repo = session.repo
    if "..." in revisions:
        raise GateError(f"{revisions} is not a range that can be audited", "write it as A..B")
    first, is_range, last = revisions.partition("..")
    if not is_range:
        tip = repo.head() if revisions == "HEAD" else repo.require(revisions)
        return CommitRange(session.commit(tip, revisions), Fork("", None, None), steps=True, is_audit=True)
    start, tip = repo.require(first or "HEAD"), repo.require(last or "HEAD")
    fork = Fork(first, start, repo.merge_base(start, [tip]))
    return CommitRange(session.commit(tip, last or "HEAD"), fork, steps=True, is_audit=True)


def _folders_of(head: StoredSide, wanted: str, findings: list[Finding]) -> set[str]:
    """Every folder that the run has had."""
    known = {folder for folder, _ in head.record.lazy_folders()} | {found.folder for found in findings if found.folder}
    final = {folder: head.final_folder(run) if (run := head.run(folder)) else folder for folder in known}
    meant = {final[folder] for folder in named_folders(known, wanted)}
    return {folder for folder in known if final[folder] in meant}


def _day(since: str | date | None) -> str:
    if not isinstance(since, str):
        return since.isoformat()[:10] if since else ""
    try:
        return datetime.fromisoformat(since).date().isoformat()
    except ValueError:
        raise GateError(f"--since {since} is not a date", "write it as YYYY-MM-DD") from None
