"""The few things that a reader should hear first. All the findings of one rule are one thing."""

from __future__ import annotations

from typing import NamedTuple

from recursive_gate.gate.report import Report
from recursive_gate.rules.catalog import RULES
from recursive_gate.rules.finding import ERROR, Finding

_SHOWN = 4
GRAVITY = {rule: place for place, rule in enumerate(sorted(RULES, key=lambda rule: -RULES[rule].gravity))}


class Highlight(NamedTuple):
    title: str
    rule: str
    level: str
    example: int  # The place in the report of the finding that stands for the rest.


def level_of(report: Report, found: Finding) -> str:
    """`past` is a warning that the checks do not count."""
    if found.waived:
        return "waived"
    return "past" if report.is_background(found) else found.severity


def highlights(report: Report) -> list[Highlight]:
    findings = report.findings
    groups: dict[tuple[str, str], list[int]] = {}
    for place, found in enumerate(findings):
        if (level := level_of(report, found)) not in ("waived", "past"):
            groups.setdefault((found.rule, level), []).append(place)
    told = [
        Highlight(_title(rule, len(places)), rule, level, min(places, key=lambda at: bool(findings[at].resolved_in)))
        for (rule, level), places in groups.items()
    ]
    told.sort(key=lambda one: (one.level != ERROR, bool(findings[one.example].resolved_in), GRAVITY[one.rule]))
    return told[:_SHOWN]


def _title(rule: str, times: int) -> str:
    summary = RULES[rule].summary
    return summary if times == 1 else (RULES[rule].plural or summary + " ({} times)").format(f"{times:,}")
