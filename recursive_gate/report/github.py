"""Workflow commands that GitHub Actions shows as annotations, then the text report for the log."""

from __future__ import annotations

from recursive_gate.gate.report import Report
from recursive_gate.policy.verdict import blocks
from recursive_gate.report import Style, folding, text
from recursive_gate.report.terminal import clean
from recursive_gate.rules.catalog import RULES
from recursive_gate.rules.finding import ERROR, Finding

_ENTRIES_LISTED = 20


def render(report: Report, style: Style) -> str:
    groups = _groups(report, style)
    annotations = "".join(_annotate(group, report.strict) for group in groups)
    # The log shows annotations too, and that of a list says all that the text would.
    told = {found.fingerprint for group in groups if len(group) > 1 for found in group}
    return annotations + text.render(report, style, told)


def annotation(level: str, lines: list[str], **properties: object) -> str:
    pairs = [f"{name}={_property(str(value))}" for name, value in properties.items() if value]
    message = "\n".join(map(clean, lines))
    return f"::{level} {','.join(pairs)}::{_data(message)}\n"


def _groups(report: Report, style: Style) -> list[list[Finding]]:
    """The findings of each annotation, in order: GitHub shows only the first ten of a level."""
    groups: dict[object, list[Finding]] = {}
    for found in sorted(report.findings, key=_rank):
        if found.waived or (report.is_background(found) and not style.verbose):
            continue
        key: object = found.fingerprint
        if found.entry and not style.verbose:
            key = (found.rule, found.path, found.severity, found.inherited)
        groups.setdefault(key, []).append(found)
    return list(groups.values())


def _rank(found: Finding) -> tuple[bool, bool, bool, int]:
    priority = RULES[found.rule].priority
    return found.inherited, found.severity != ERROR, bool(found.resolved_in), -priority


def _annotate(group: list[Finding], strict: bool) -> str:
    first = group[0]
    lines = _about_a_list(group) if len(group) > 1 else [first.message, f"fix: {first.hint}"]
    if first.note:
        lines.append(first.note)
    level = "error" if blocks(first, strict) else "warning"
    title = f"recursive-gate {first.rule}"
    return annotation(level, lines, file=first.path, line=first.line, title=title)


def _about_a_list(group: list[Finding]) -> list[str]:
    first = group[0]
    lines = [f"{len(group):,} entries of the list in {first.path}:"]
    lines += [f"- {found.message}" for found in group[:_ENTRIES_LISTED]]
    if len(group) > _ENTRIES_LISTED:
        lines.append(f"- and {len(group) - _ENTRIES_LISTED:,} more; --verbose lists them")
    return [*lines, f"{folding.fix_label(group)}: {first.hint}"]


def _data(value: str) -> str:
    return value.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _property(value: str) -> str:
    return clean(_data(value).replace(":", "%3A").replace(",", "%2C"))
