"""Decides which findings a report shows in full, and which it only counts."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from recursive_gate.gate.report import Report
from recursive_gate.policy.verdict import blocks
from recursive_gate.rules.finding import ERROR, Finding
from recursive_gate.wording import count, list_first_few

_MAX_OLD_FINDINGS_IN_FULL = 3
_MAX_RUNS_NAMED = 10
_MAX_RULES_NAMED = 4
_MAX_PATHS_NAMED = 3


class PartitionedFindings(NamedTuple):
    """A report's findings, divided by how much is shown of each."""

    # Shown in full.
    shown: list[Finding]
    # They block, but are in runs that the change does not touch. Each run gets one line.
    old: list[Finding]
    # Warnings about such runs, and warnings that history has resolved. They are only counted.
    background: list[Finding]
    # These are only counted too.
    waived: list[Finding]
    # Routine warnings. One line names their files.
    minor: list[Finding]


def partition(report: Report, verbose: bool) -> PartitionedFindings:
    """Divide the report's findings. With `verbose`, all are shown in full."""
    if verbose:
        return PartitionedFindings(
            list(report.findings), old=[], background=[], waived=[], minor=[]
        )

    shown = []
    old = []
    background = []
    waived = []
    minor = []
    for finding in report.findings:
        if finding.waived:
            waived.append(finding)
        elif report.is_background(finding):
            background.append(finding)
        elif finding.inherited and finding.folder not in report.touched:
            old.append(finding)
        elif is_minor(report, finding):
            minor.append(finding)
        else:
            shown.append(finding)

    # When a few old findings are all that fails, the reader needs to see their fixes.
    shown_blocks = any(blocks(finding, report.strict) for finding in shown)
    if len(old) <= _MAX_OLD_FINDINGS_IN_FULL and not shown_blocks:
        shown += old
        old = []
    return PartitionedFindings(shown, old, background, waived, minor)


def is_minor(report: Report, finding: Finding) -> bool:
    """Return whether a finding is routine and fails nothing."""
    return finding.is_minor and not blocks(finding, report.strict)


def summarize_minor_findings(report: Report, minor: list[Finding]) -> str:
    """Return a line such as "2 minor warnings (diff-no-run) in README.md, package.json"."""
    paths: set[str] = set()
    for finding in minor:
        paths.update(finding.files or [finding.path])

    files = list_first_few(sorted(paths), _MAX_PATHS_NAMED)
    if report.kind == "audit" and len(paths) > _MAX_PATHS_NAMED:
        files = count(len(paths), "file")  # The first few of a whole history say nothing.
    return f"{count(len(minor), 'minor warning')} ({count_by_rule(minor)}) in {files}"


def summarize_old_findings(old: Iterable[Finding]) -> list[str]:
    """Return a line for each run, such as "2 old errors in 07-login: hash-mismatch"."""
    by_folder: dict[str, list[Finding]] = {}
    for finding in old:
        by_folder.setdefault(finding.folder or "", []).append(finding)
    folders = sorted(by_folder)

    named_count = _MAX_RUNS_NAMED
    # One extra run takes no more room than the line that would count it.
    if len(folders) == named_count + 1:
        named_count += 1

    lines = []
    for folder in folders[:named_count]:
        findings = by_folder[folder]
        run = findings[0].run or folder or "the record"
        lines.append(f"{_count_old(findings)} in {run}: {count_by_rule(findings)}")

    rest = []
    for folder in folders[named_count:]:
        rest += by_folder[folder]
    if rest:
        run_count = len(folders) - named_count
        lines.append(f"{_count_old(rest)} in {run_count:,} more runs: {count_by_rule(rest)}")
    return lines


def _count_old(findings: list[Finding]) -> str:
    error_count = sum(finding.severity == ERROR for finding in findings)
    warning_count = len(findings) - error_count
    parts = []
    if error_count:
        parts.append(count(error_count, "old error"))
    if warning_count:
        parts.append(count(warning_count, "old warning"))
    return " and ".join(parts)


def summarize_hidden_findings(report: Report, findings: PartitionedFindings) -> str:
    """Return one line that counts the waived and background findings, or "" if there are none."""
    parts = []
    if findings.waived:
        parts.append(f"{len(findings.waived):,} waived ({count_by_rule(findings.waived)})")
    if findings.background:
        warnings = count(len(findings.background), "warning")
        if report.kind == "audit":
            parts.append(f"{warnings} that later commits fixed")
        else:
            parts.append(f"{warnings} about runs that this change does not touch")
    return ", and ".join(parts)


def count_by_rule(findings: Iterable[Finding]) -> str:
    """Return the rules with their counts, most frequent first. A single rule gets no count."""
    counts = Counter(finding.rule for finding in findings).most_common()
    if len(counts) == 1:
        rule, _ = counts[0]
        return rule
    return list_first_few([f"{number:,} {rule}" for rule, number in counts], _MAX_RULES_NAMED)


def origins(group: list[Finding]) -> list[str]:
    """Return for each finding its run and commit, where those set it apart from the others."""
    names_runs = len({finding.folder for finding in group}) > 1
    names_commits = len({(finding.commit, finding.resolved_in) for finding in group}) > 1

    descriptions = []
    for finding in group:
        parts = []
        if names_runs and finding.run and finding.run not in finding.path:
            parts.append(finding.run)
        if names_commits and finding.commit:
            parts.append(finding.commit[:7])
        if names_commits and finding.resolved_in:
            parts.append(f"resolved in {finding.resolved_in[:7]}")
        descriptions.append(", ".join(parts))
    return descriptions


def waiver_reasons(group: list[Finding]) -> str:
    """Return the distinct reasons for which a group's findings were waived, in one line."""
    return "; ".join(dict.fromkeys(finding.reason for finding in group))


def other_files(finding: Finding) -> list[str]:
    """Return the files to list under a finding, apart from its own path."""
    if finding.entry:
        return []
    return [file for file in finding.files if file != finding.path]


def path_and_line(finding: Finding) -> str:
    """Return "path:line", or only the path if the finding has no line. It is not escaped."""
    if finding.line:
        return f"{finding.path}:{finding.line}"
    return finding.path
