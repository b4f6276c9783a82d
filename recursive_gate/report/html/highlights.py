"""The few things that a reader should hear first. All the findings of one rule are one thing."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from recursive_gate.gate.report import Report
from recursive_gate.rules.catalog import RULES
from recursive_gate.rules.finding import ERROR, Finding

_SHOWN = 4
GRAVITY = {rule: place for place, rule in enumerate(sorted(RULES, key=lambda rule: -RULES[rule].priority))}


class Highlight(NamedTuple):
    title: str
    rule: str
    level: str
    is_old: bool  # They also hold at the base.
    example: int  # The place in the report of the finding that stands for the rest.


def level_of(report: Report, found: Finding) -> str:
    """`past` is a warning that the checks do not count."""
    if found.waived:
        return "waived"
    return "past" if report.is_background(found) else found.severity


def highlights(report: Report) -> list[Highlight]:
    findings = report.findings
    groups: dict[tuple[str, str, bool], list[int]] = {}
    for place, found in enumerate(findings):
        if (level := level_of(report, found)) not in ("waived", "past"):
            groups.setdefault((found.rule, level, found.inherited), []).append(place)
    told = []
    for (rule, level, is_old), places in groups.items():
        example = min(places, key=lambda place: bool(findings[place].resolved_in))
        told.append(Highlight(title_of([findings[place] for place in places]), rule, level, is_old, example))

    def rank(one: Highlight) -> tuple[bool, bool, bool, int]:
        return one.level != ERROR, one.is_old, bool(findings[one.example].resolved_in), GRAVITY[one.rule]

    return sorted(told, key=rank)[:_SHOWN]


def title_of(findings: Sequence[Finding]) -> str:
    """For findings of one rule. One document can be rewritten twice, and one file left unlisted twice."""
    rule = RULES[findings[0].rule]
    if len(findings) == 1:
        return rule.summary
    times = f"{len(findings):,}"
    if "{} times" in rule.plural:
        return rule.plural.format(times)
    things = {found.files[0] if found.entry else found.path for found in findings}
    if rule.plural and len(things) > 1:
        return rule.plural.format(f"{len(things):,}")
    return f"{rule.summary} ({times} times)"
