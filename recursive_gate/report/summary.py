"""What every format says about a report as a whole."""

from __future__ import annotations

from typing import NamedTuple

from recursive_gate.gate.report import Report
from recursive_gate.rules.catalog import GROUPS, RULES
from recursive_gate.rules.finding import Finding
from recursive_gate.wording import count


class GroupOutcome(NamedTuple):
    """One group of rules."""

    group: str
    verdict: str  # "ok", "skipped", or counts such as "2 errors".
    scope: str  # What was compared.
    ok: bool


def outcomes(report: Report) -> list[GroupOutcome]:
    compared = report.compared
    files = count(compared.files, "file")
    if report.kind == "audit":
        diff = f"{files} in {count(compared.steps, 'step')}"
    else:
        steps = f" in {count(compared.steps, 'step')}" if compared.steps else ""
        diff = f"{files}{steps} against {compared.base}"
    scopes = {
        "hashes": count(compared.documents, "document"),
        "order": count(compared.runs, "run"),
        "addenda": f"{compared.sealed:,} sealed",
        "diff": diff,
    }
    checked = {RULES[rule].group for rule in report.rules}
    errors, warnings = report.errors, [found for found in report.warnings if not report.is_background(found)]
    found = []
    for group in GROUPS:
        numbers = [sum(finding.group == group for finding in some) for some in (errors, warnings)]
        words = [count(number, word) for number, word in zip(numbers, ("error", "warning"), strict=True) if number]
        ok = not numbers[0] and not (report.strict and numbers[1])
        verdict = ", ".join((["ok"] if ok else []) + words)
        if group in checked:
            found.append(GroupOutcome(group, verdict, scopes.get(group, ""), ok))
        else:
            found.append(GroupOutcome(group, "skipped", "", True))
    return found


def subject(report: Report) -> str:
    compared = report.compared
    if report.kind == "audit":
        start = f"after {compared.base} " if compared.base else ""
        return f"{count(compared.commits, 'commit')} {start}up to {compared.snapshot}"
    base = compared.base
    if compared.base_commit and compared.base_commit[:7] not in base:
        base += f" ({compared.base_commit[:7]})"
    return f"{compared.snapshot} against {base}{', as a merge' if compared.merge else ''}"


def headline(report: Report) -> str:
    return f"{'passed' if report.ok else 'failed'}: {subject(report)}"


def custody(report: Report, finding: Finding) -> str:
    """Which commits locked, broke and mended it."""

    def when(commit: str, by: bool = True) -> str:
        author, date, _ = report.commits[commit]
        return f"{commit[:7]} ({date[:10]})" + (f" by {author}" if by else "")

    parts = []
    if finding.sealed_in and finding.sealed_in != finding.commit:
        verb = "sealed" if finding.by_git else "locked"
        parts.append(f"{verb} in {when(finding.sealed_in, by=False)}")
    if finding.commit:
        parts.append(f"{'changed' if parts else 'brought'} in {when(finding.commit)}")
    if finding.resolved_in:
        parts.append(f"resolved in {when(finding.resolved_in, by=False)}")
    return ", ".join(parts)


def advice(report: Report) -> list[str]:
    """The report's notes, and the way forward for faults that are older than the change."""
    notes = list(report.notes)
    if report.kind == "audit" and report.errors:
        notes.append("history cannot be mended; to accept these errors, run: recursive-gate baseline --audit")
    elif old := sum(finding.inherited for finding in report.errors):
        which = f"{old} of the {len(report.errors)} errors" if old < len(report.errors) else "every error"
        verb = "were" if 1 < old < len(report.errors) else "was"
        notes.append(f"{which} {verb} there before this change; to accept old faults, run: recursive-gate baseline")
    return notes
