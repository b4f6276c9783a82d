"""Picks the few problems that the page's overview shows first."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from recursive_gate.gate.report import Report
from recursive_gate.rules.catalog import RULES
from recursive_gate.rules.finding import ERROR, Finding

_MAX_HIGHLIGHTS = 4
_RULES_BY_PRIORITY = sorted(RULES.values(), key=lambda rule: -rule.priority)
# The most serious rule has rank 0.
RULE_RANKS = {rule.id: rank for rank, rule in enumerate(_RULES_BY_PRIORITY)}


class Highlight(NamedTuple):
    """Findings of one rule, shown as one problem. The page reads these fields by name."""

    title: str
    rule: str
    level: str
    is_old: bool  # Whether the findings also hold at the base.
    example: int  # The index in `Report.findings` of the one that represents the others.


def display_level(report: Report, finding: Finding) -> str:
    """Return "error", "warning", "waived", or "past" for a warning that is not counted."""
    if finding.waived:
        return "waived"
    if report.is_background(finding):
        return "past"
    return finding.severity


def top_highlights(report: Report) -> list[Highlight]:
    """Return the most serious problems, the worst first."""
    findings = report.findings
    groups: dict[tuple[str, str, bool], list[int]] = {}
    for index, finding in enumerate(findings):
        level = display_level(report, finding)
        if level not in ("waived", "past"):
            groups.setdefault((finding.rule, level, finding.inherited), []).append(index)

    highlights = []
    for (rule_id, level, is_old), indexes in groups.items():
        title = title_for([findings[index] for index in indexes])
        # The example is the first finding that is not resolved, if there is one.
        example = min(indexes, key=lambda index: bool(findings[index].resolved_in))
        highlights.append(Highlight(title, rule_id, level, is_old, example))

    def worst_first(highlight: Highlight) -> tuple[bool, bool, bool, int]:
        is_resolved = bool(findings[highlight.example].resolved_in)
        return highlight.level != ERROR, highlight.is_old, is_resolved, RULE_RANKS[highlight.rule]

    highlights.sort(key=worst_first)
    return highlights[:_MAX_HIGHLIGHTS]


def title_for(findings: Sequence[Finding]) -> str:
    """Return one title for findings of the same rule."""
    rule = RULES[findings[0].rule]
    if len(findings) == 1:
        return rule.summary
    if "{} times" in rule.plural:
        return rule.plural.format(f"{len(findings):,}")

    # The other plurals count files, and not findings. One document can be rewritten twice, and one
    # file can be left unlisted twice.
    files = set()
    for finding in findings:
        if finding.entry:
            files.add(finding.files[0])
        else:
            files.add(finding.path)
    if rule.plural and len(files) > 1:
        return rule.plural.format(f"{len(files):,}")
    return f"{rule.summary} ({len(findings):,} times)"
