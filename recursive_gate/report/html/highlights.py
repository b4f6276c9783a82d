"""Lists the problems that the page's overview shows first, one for each cause."""

from __future__ import annotations

from typing import NamedTuple

from recursive_gate.gate.report import Report
from recursive_gate.policy.verdict import blocks
from recursive_gate.report import causes
from recursive_gate.report.finding_groups import is_minor
from recursive_gate.rules.catalog import RULES
from recursive_gate.rules.finding import Finding

_RULES_BY_PRIORITY = sorted(RULES.values(), key=lambda rule: -rule.priority)
# The most serious rule has rank 0.
RULE_RANKS = {rule.id: rank for rank, rule in enumerate(_RULES_BY_PRIORITY)}


class Highlight(NamedTuple):
    """The findings of one cause. The page reads these fields by name."""

    title: str
    findings: list[int]  # Their indexes in `Report.findings`.


def display_level(report: Report, finding: Finding) -> str:
    """Return "error", "warning", "waived", or "past" for a warning that is not counted."""
    if finding.waived:
        return "waived"
    if report.is_background(finding):
        return "past"
    return finding.severity


def highlights(report: Report) -> list[Highlight]:
    """Return the causes of the errors and of the warnings that count, the worst first."""
    indexes = {finding.fingerprint: index for index, finding in enumerate(report.findings)}
    counted = []
    for finding in report.findings:
        if display_level(report, finding) in ("waived", "past") or is_minor(report, finding):
            continue
        if not _is_shown_in_brief(report, finding):
            counted.append(finding)

    found = []
    for cause in causes.finding_causes(report, counted):
        title = RULES[cause[0].rule].summary
        if len(cause) > 1:
            title = causes.title(cause)
        found.append(Highlight(title, [indexes[finding.fingerprint] for finding in cause]))
    return found


def _is_shown_in_brief(report: Report, finding: Finding) -> bool:
    """Return whether a finding is a change's own warning, which its brief shows on the overview."""
    if report.kind != "check" or report.review is None:
        return False
    return not finding.inherited and not blocks(finding, report.strict)
