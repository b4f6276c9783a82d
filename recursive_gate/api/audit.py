"""`audit` judges the documents at every commit and the diff of every step."""

from __future__ import annotations

from collections.abc import Iterable
from datetime import date, datetime
from typing import NamedTuple

from recursive_gate.api.judging import judge_and_review
from recursive_gate.changes.branches import Fork
from recursive_gate.changes.focus import focus_on_runs
from recursive_gate.changes.ranges import CommitRange
from recursive_gate.errors import GateError
from recursive_gate.gate import evidence
from recursive_gate.gate.judge import Judgement, Options
from recursive_gate.gate.report import Report
from recursive_gate.rules.catalog import RULES, selected_rule_ids
from recursive_gate.runs.run import find_run_folders
from recursive_gate.store.history import Progress
from recursive_gate.store.session import Session, StrPath, with_session


class AuditRequest(NamedTuple):
    """The arguments of an audit, for callers that already have a session."""

    revisions: str = "HEAD"  # A revision, or a range `A..B`.
    rules: frozenset[str] = frozenset(RULES)
    strict: bool = False
    policy_from: str | None = None
    run: str | None = None  # Report only on this run.
    since: str | date | None = None  # Report only on commits from this day on.
    stories: bool = False
    progress: Progress | None = None
    review: bool = False
    runs_only: bool = False  # In an audit of all history, skip the commits before the first run.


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
    """Judge all history up to a revision, or a range `A..B`, of the repository at `path`.

    `stories` adds each run's timeline and file lists. `review=False` skips the work of
    `Report.review`. Raise GateError if there can be no verdict.
    """
    request = AuditRequest(
        revisions=revisions,
        rules=selected_rule_ids(select, ignore),
        strict=strict,
        policy_from=policy_from,
        run=run,
        since=since,
        stories=stories,
        progress=progress,
        review=review,
    )
    return with_session(path, lambda session: audit_in(session, request), cache=cache)


def audit_in(session: Session, request: AuditRequest) -> Report:
    """Run an audit in an open session, and return its report."""
    first_day = _parse_day(request.since)
    options = Options(
        rules=request.rules,
        strict=request.strict,
        policy_from=request.policy_from,
        review=request.review,
    )
    commit_range = _parse_range(session, request.revisions)
    if request.runs_only and commit_range.head.commit:
        store = session.store(session.config(commit_range.head).settings)
        commit_range = commit_range._replace(focus=focus_on_runs(store, commit_range.head.commit))

    judgement = judge_and_review(session, commit_range, options, request.progress)
    report = judgement.report

    folders = None
    if request.run:
        folders = _folders_of_run(judgement, request.run)
        report = _filter_by_run(report, request.run, folders)
    if first_day:
        report = _filter_by_day(report, first_day)
    if request.stories:
        # Imported here, because only some output formats need it.
        from recursive_gate.views.stories import build_stories

        report = report._replace(stories=build_stories(judgement, folders))
    return _add_authors(session, report, commit_range)


def _parse_day(since: str | date | None) -> str:
    """Return the day as YYYY-MM-DD, or "" for None."""
    if since is None:
        return ""
    if not isinstance(since, str):
        return since.isoformat()[:10]  # A datetime is a date too, and appends its time.
    try:
        return datetime.fromisoformat(since).date().isoformat()
    except ValueError:
        raise GateError(f"--since {since} is not a date", "write it as YYYY-MM-DD") from None


def _parse_range(session: Session, revisions: str) -> CommitRange:
    """Return the range for `REV` or `A..B`. As in git, an omitted end means HEAD."""
    repo = session.repo
    if "..." in revisions:
        raise GateError(f"{revisions} is not a range that can be audited", "write it as A..B")

    if ".." in revisions:
        first, _, last = revisions.partition("..")
        start = repo.require_commit(first or "HEAD")
        end = repo.require_commit(last or "HEAD")
        fork = Fork(first, start, repo.merge_base(start, [end]))
        return CommitRange(
            session.commit_snapshot(end, last or "HEAD"), fork, steps=True, is_audit=True
        )

    # HEAD need not exist: a repository may have no commits yet.
    tip = repo.head() if revisions == "HEAD" else repo.require_commit(revisions)
    no_base = Fork("", None, None)
    return CommitRange(session.commit_snapshot(tip, revisions), no_base, steps=True, is_audit=True)


def _folders_of_run(judgement: Judgement, run_name: str) -> set[str]:
    """Return every folder that the run has had. A run moves when it is renumbered or archived."""
    head = judgement.head
    folders = {folder for folder, _ in head.record.lazy_folders()}
    for finding in judgement.report.findings:
        if finding.folder:
            folders.add(finding.folder)

    final_folders = {}
    for folder in folders:
        run = head.run(folder)
        if run:
            final_folders[folder] = head.final_folder(run)
        else:
            final_folders[folder] = folder

    wanted = {final_folders[folder] for folder in find_run_folders(folders, run_name)}
    return {folder for folder in folders if final_folders[folder] in wanted}


def _filter_by_run(report: Report, run_name: str, folders: set[str]) -> Report:
    if report.review:
        report = report._replace(review=report.review.of_runs(folders))
    findings = tuple(finding for finding in report.findings if finding.folder in folders)
    note = f"only findings about the run {run_name} are shown"
    return report._replace(findings=findings, notes=(*report.notes, note))


def _filter_by_day(report: Report, first_day: str) -> Report:
    findings = []
    for finding in report.findings:
        if not finding.commit or report.commits[finding.commit].date[:10] >= first_day:
            findings.append(finding)
    note = f"only findings from {first_day} on are shown"
    return report._replace(findings=tuple(findings), notes=(*report.notes, note))


def _add_authors(session: Session, report: Report, commit_range: CommitRange) -> Report:
    """Return the report with the authors of exactly the commits that it now names."""
    commits = list(commit_range.tips)
    for story in report.stories:
        commits.extend(story.commits)
        commits.extend(row.commit for row in story.files if row.commit)
    if report.review:
        commits.extend(runless.commit for runless in report.review.runless)
    return report._replace(commits=evidence.commit_authors(session, report.findings, commits))
