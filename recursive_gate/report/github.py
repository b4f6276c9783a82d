"""Renders a report for GitHub Actions: annotations, followed by the text report for the log."""

from __future__ import annotations

from collections.abc import Hashable

from recursive_gate.gate.report import Report
from recursive_gate.policy.verdict import blocks
from recursive_gate.report import Style, text
from recursive_gate.report.finding_groups import fix_label
from recursive_gate.report.terminal import clean
from recursive_gate.rules.catalog import RULES
from recursive_gate.rules.finding import ERROR, Finding

_MAX_ENTRIES_LISTED = 20


def render(report: Report, style: Style) -> str:
    """Return a workflow command for each annotation, and then the text report."""
    annotations = []
    already_shown = set()
    for group in _annotation_groups(report, style.verbose):
        annotations.append(_annotate(group, report.strict))
        # The log shows annotations too, and that of a group says all that the text report would.
        if len(group) > 1:
            for finding in group:
                already_shown.add(finding.fingerprint)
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


def _annotation_groups(report: Report, verbose: bool) -> list[list[Finding]]:
    """Return the findings for each annotation. Those about one file list's entries share one.

    The most important come first, because GitHub shows only ten annotations of each level.
    """
    groups: dict[Hashable, list[Finding]] = {}
    for finding in sorted(report.findings, key=_most_important_first):
        if finding.waived:
            continue
        if report.is_background(finding) and not verbose:
            continue

        key: Hashable = finding.fingerprint
        if finding.entry and not verbose:
            key = (finding.rule, finding.path, finding.severity, finding.inherited)
        groups.setdefault(key, []).append(finding)
    return list(groups.values())


def _most_important_first(finding: Finding) -> tuple[bool, bool, bool, int]:
    priority = RULES[finding.rule].priority
    return finding.inherited, finding.severity != ERROR, bool(finding.resolved_in), -priority


def _annotate(group: list[Finding], strict: bool) -> str:
    first = group[0]
    lines = _message_lines(group)
    lines.append(f"{fix_label(group)}: {first.hint}")
    if first.note:
        lines.append(first.note)

    level = "error" if blocks(first, strict) else "warning"
    title = f"recursive-gate {first.rule}"
    return annotation(level, lines, file=first.path, line=first.line, title=title)


def _message_lines(group: list[Finding]) -> list[str]:
    if len(group) == 1:
        return [group[0].message]

    lines = [f"{len(group):,} entries of the list in {group[0].path}:"]
    for finding in group[:_MAX_ENTRIES_LISTED]:
        lines.append(f"- {finding.message}")
    if len(group) > _MAX_ENTRIES_LISTED:
        lines.append(f"- and {len(group) - _MAX_ENTRIES_LISTED:,} more; --verbose lists them")
    return lines


def _escape_data(value: str) -> str:
    return value.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _escape_property(value: str) -> str:
    return clean(_escape_data(value).replace(":", "%3A").replace(",", "%2C"))
