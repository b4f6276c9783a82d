"""Renders a report for GitHub Actions: annotations, followed by the text report for the log."""

from __future__ import annotations

from recursive_gate.gate.report import Report
from recursive_gate.policy.verdict import blocks
from recursive_gate.report import Style, causes, text
from recursive_gate.report.finding_groups import is_minor, path_and_line
from recursive_gate.report.fixes import fix_for
from recursive_gate.report.terminal import clean
from recursive_gate.rules.catalog import RULES
from recursive_gate.rules.finding import Finding

_MAX_ENTRIES_LISTED = 20


def render(report: Report, style: Style) -> str:
    """Return a workflow command for each cause, and then the text report."""
    findings = []
    for finding in report.findings:
        is_quiet = report.is_background(finding) or is_minor(report, finding)
        if not finding.waived and (style.verbose or not is_quiet):
            findings.append(finding)

    annotations = []
    already_shown: set[str] = set()
    # The most important come first, which suits GitHub: it shows only ten of each level.
    for cause in causes.finding_causes(report, findings, style.verbose):
        annotations.append(_annotate(cause, report.strict))
        # The log shows annotations too, and that of a group says all but its diffs.
        if len(cause) > 1 and not any(finding.diff for finding in cause):
            already_shown.update(finding.fingerprint for finding in cause)
    return "".join(annotations) + text.render(report, style, already_shown)


def annotation(level: str, lines: list[str], **properties: object) -> str:
    """Return a workflow command, such as "::error file=app.py,line=3::The message".

    A property with an empty value is left out.
    """
    pairs = []
    for name, value in properties.items():
        if value:
            pairs.append(f"{name}={_escape_property(str(value))}")
    message = "\n".join(clean(line) for line in lines)
    return f"::{level} {','.join(pairs)}::{_escape_data(message)}\n"


def _annotate(group: list[Finding], strict: bool) -> str:
    first = group[0]
    lines = _message_lines(group)
    fix = fix_for(group)
    if fix.hint:
        lines.append(f"{fix.label}: {fix.hint}")
    if fix.note:
        lines.append(fix.note)

    level = "error" if blocks(first, strict) else "warning"
    title = f"recursive-gate {first.rule}"
    return annotation(level, lines, file=first.path, line=first.line, title=title)


def _message_lines(group: list[Finding]) -> list[str]:
    if len(group) == 1:
        return [group[0].message]

    lines = [f"{causes.title(group)}:"]
    for finding in group[:_MAX_ENTRIES_LISTED]:
        if RULES[finding.rule].summary_replaces_message:
            lines.append(f"- {path_and_line(finding)}")
        else:
            lines.append(f"- {path_and_line(finding)}: {finding.message}")
    if len(group) > _MAX_ENTRIES_LISTED:
        lines.append(f"- and {len(group) - _MAX_ENTRIES_LISTED:,} more; --verbose lists them")
    return lines


def _escape_data(value: str) -> str:
    return value.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _escape_property(value: str) -> str:
    return clean(_escape_data(value).replace(":", "%3A").replace(",", "%2C"))
