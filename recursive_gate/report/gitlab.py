"""GitLab's Code Quality report."""

from __future__ import annotations

from recursive_gate.gate.report import Report
from recursive_gate.report import Style
from recursive_gate.report.json import dump
from recursive_gate.report.terminal import clean
from recursive_gate.rules.finding import ERROR


def render(report: Report, style: Style) -> str:
    return dump(
        [
            {
                "description": clean(f"{finding.message}. Fix: {finding.hint}"),
                "check_name": finding.rule,
                "fingerprint": finding.fingerprint,
                "severity": "info" if finding.waived else "blocker" if finding.severity == ERROR else "minor",
                "location": {"path": clean(finding.path), "lines": {"begin": finding.line or 1}},
            }
            for finding in report.findings
        ]
    )
