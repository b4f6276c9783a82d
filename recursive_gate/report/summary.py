"""The phrases that several formats share: the verdict, what was compared, and the notes."""

from __future__ import annotations

from typing import NamedTuple

from recursive_gate.gate.report import Report
from recursive_gate.report.terminal import shorten
from recursive_gate.rules.catalog import GROUPS, RULES
from recursive_gate.rules.finding import Finding
from recursive_gate.wording import count

_MAX_SUBJECT_LENGTH = 50


class GroupOutcome(NamedTuple):
    """The result of one group of rules. The HTML page reads these fields by name."""

    group: str
    verdict: str  # Examples: "ok", "skipped", "2 errors" and "ok, 1 warning".
    scope: str  # What was checked, such as "14 documents". May be empty.
    ok: bool


def group_outcomes(report: Report) -> list[GroupOutcome]:
    """Return the outcome of every group of rules. Background warnings are not counted."""
    checked_groups = {RULES[rule_id].group for rule_id in report.rules}
    errors = report.errors
    warnings = [finding for finding in report.warnings if not report.is_background(finding)]
    scopes = _group_scopes(report)

    outcomes = []
    for group in GROUPS:
        if group not in checked_groups:
            outcomes.append(GroupOutcome(group, "skipped", scope="", ok=True))
            continue

        error_count = sum(finding.group == group for finding in errors)
        warning_count = sum(finding.group == group for finding in warnings)
        ok = not error_count and not (report.strict and warning_count)
        parts = []
        if ok:
            parts.append("ok")
        if error_count:
            parts.append(count(error_count, "error"))
        if warning_count:
            parts.append(count(warning_count, "warning"))
        outcomes.append(GroupOutcome(group, ", ".join(parts), scopes.get(group, ""), ok))
    return outcomes


def _group_scopes(report: Report) -> dict[str, str]:
    compared = report.compared
    diff_scope = count(compared.files, "file")
    if report.kind == "audit" or compared.steps:
        diff_scope += f" in {count(compared.steps, 'step')}"
    if report.kind != "audit":
        diff_scope += f" against {compared.base}"

    runs = count(compared.runs, "run")
    if compared.only_touched_runs:
        runs = f"{runs} to check"

    return {
        "hashes": count(compared.documents, "document"),
        "order": runs,
        "addenda": f"{compared.sealed:,} sealed",
        "diff": diff_scope,
    }


def describe_range(report: Report) -> str:
    """Return what was compared, such as "the working tree against main (1a2b3c4)"."""
    compared = report.compared
    if report.kind == "audit":
        commits = count(compared.commits, "commit")
        if compared.base:
            return f"{commits} after {compared.base} up to {compared.snapshot}"
        return f"{commits} up to {compared.snapshot}"

    description = f"{compared.snapshot} against {compared.base}"
    if compared.base_commit and compared.base_commit[:7] not in compared.base:
        description += f" ({compared.base_commit[:7]})"
    if compared.merge:
        description += ", as a merge"
    return description


def verdict_word(report: Report) -> str:
    """Return "passed" or "failed"."""
    if report.ok:
        return "passed"
    return "failed"


def headline(report: Report) -> str:
    """Return the verdict and what was compared, in one line."""
    return f"{verdict_word(report)}: {describe_range(report)}"


def shared_history(report: Report, findings: list[Finding]) -> str:
    """Return which commits sealed, broke and repaired the findings' files.

    Return "" if they name no commit, or if they do not all have the same history.
    """
    histories = {_describe_history(report, finding) for finding in findings}
    if len(histories) != 1:
        return ""
    return histories.pop()


def _describe_history(report: Report, finding: Finding) -> str:
    parts = []
    if finding.sealed_in and finding.sealed_in != finding.commit:
        verb = "sealed" if finding.by_git else "locked"
        parts.append(f"{verb} in {_describe_commit(report, finding.sealed_in)}")
    if finding.commit:
        verb = "changed" if parts else "brought"
        author = report.commits[finding.commit].author
        parts.append(f"{verb} in {_describe_commit(report, finding.commit)} by {author}")
    if finding.resolved_in:
        parts.append(f"resolved in {_describe_commit(report, finding.resolved_in)}")
    return ", ".join(parts)


def latest_commit(report: Report, findings: list[Finding]) -> str:
    """Return a phrase that names the newest of the findings' commits, or "" if they have none."""
    commits = [finding.commit for finding in findings if finding.commit]
    if not commits:
        return ""
    latest = max(commits, key=lambda commit: report.commits[commit].date)
    subject = shorten(report.commits[latest].subject, _MAX_SUBJECT_LENGTH)
    return f"last in {_describe_commit(report, latest)}: {subject}"


def _describe_commit(report: Report, commit: str) -> str:
    return f"{commit[:7]} ({report.commits[commit].date[:10]})"


def notes_with_advice(report: Report) -> list[str]:
    """Return the report's notes, and how to accept any errors that are older than the change."""
    notes = list(report.notes)
    errors = report.errors
    old_count = sum(finding.inherited for finding in errors)

    if report.kind == "audit" and errors:
        notes.append(
            "past commits cannot be fixed; to accept these errors, "
            "run: recursive-gate baseline --audit"
        )
    elif old_count:
        if old_count == len(errors):
            subject = "every error was"
        elif old_count == 1:
            subject = f"1 of the {len(errors)} errors was"
        else:
            subject = f"{old_count} of the {len(errors)} errors were"
        notes.append(
            f"{subject} there before this change; "
            "to accept old errors, run: recursive-gate baseline"
        )
    return notes
