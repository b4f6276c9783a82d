"""Renders a report in GitLab's Code Quality format."""

from __future__ import annotations

from typing import Any

from recursive_gate.gate.report import Report
from recursive_gate.report import Style
from recursive_gate.report.fixes import message_with_fix
from recursive_gate.report.json import dump
from recursive_gate.report.terminal import clean
from recursive_gate.rules.finding import ERROR, Finding


def render(report: Report, style: Style) -> str:
    """Return a JSON array with an issue for each finding."""
    return dump([_issue(finding) for finding in report.findings])


def _issue(finding: Finding) -> dict[str, Any]:
    return {
        "description": clean(message_with_fix(finding)),
        "check_name": finding.rule,
        "fingerprint": finding.fingerprint,
        "severity": _severity(finding),
        "location": {"path": clean(finding.path), "lines": {"begin": finding.line or 1}},
    }


def _severity(finding: Finding) -> str:
    if finding.waived:
        return "info"
    if finding.severity == ERROR:
        return "blocker"
    return "minor"
