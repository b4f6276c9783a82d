"""Workflow commands that GitHub Actions shows as annotations, then the text report for the log."""

from __future__ import annotations

from recursive_gate.gate.report import Report
from recursive_gate.policy.verdict import blocks
from recursive_gate.report import Style, text
from recursive_gate.report.terminal import clean
from recursive_gate.rules.finding import Finding


def render(report: Report, style: Style) -> str:
    shown = (
        found for found in report.findings if not found.waived and (style.verbose or not report.is_background(found))
    )
    return "".join(_annotate(found, blocks(found, report.strict)) for found in shown) + text.render(report, style)


def annotation(level: str, lines: list[str], **properties: object) -> str:
    listed = ",".join(f"{name}={_property(str(value))}" for name, value in properties.items() if value)
    return f"::{level} {listed}::{_data(chr(10).join(map(clean, lines)))}\n"


def _annotate(finding: Finding, is_blocking: bool) -> str:
    lines = [finding.message, f"fix: {finding.hint}", *filter(None, [finding.note])]
    level = "error" if is_blocking else "warning"
    return annotation(level, lines, file=finding.path, line=finding.line, title=f"recursive-gate {finding.rule}")


def _data(value: str) -> str:
    return value.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _property(value: str) -> str:
    return clean(_data(value).replace(":", "%3A").replace(",", "%2C"))
