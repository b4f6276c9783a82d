"""The few things that a reader should hear first. All the findings of one rule are one thing."""

from __future__ import annotations

from typing import NamedTuple

from recursive_gate.gate.report import Report
from recursive_gate.rules.catalog import ERROR, RULES
from recursive_gate.rules.finding import Finding

_SHOWN = 4
# Gravest first: a record that was altered, then one that is untrue, then one that was badly kept.
_REPEATED = {
    "locked-edited": "{} sealed documents were rewritten or unlocked",
    "locked-deleted": "{} sealed documents are gone",
    "lock-mismatch": "{} documents do not match their LockHash",
    "lock-malformed": "{} documents say LOCKED, but have no real hash or time",
    "diff-unlisted": "{} changed files are in no file list",
    "diff-invented": "{} listed files do not exist",
    "qa-failed": "QA was locked over a failed scenario {} times",
    "qa-unsigned": "Human or hybrid QA was locked with no sign-off {} times",
    "lock-unearned": "{} documents were locked with a failing gate or an open TODO",
    "receipt-invalid": "{} receipts fail their own hash or their document's",
    "phase-backfilled": "{} required phases were sealed after a phase that follows them",
    "phase-skipped": "{} required earlier phases are missing",
    "phase-early": "{} phases were still drafts when a later one began",
    "evidence-edited": "{} evidence files of complete runs were altered or removed",
    "diff-no-run": "Code changed {} times with no run in play",
    "diff-unchanged": "{} listed files did not change",
}
GRAVITY = {rule: place for place, rule in enumerate({**_REPEATED, **RULES})}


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
    return summary if times == 1 else _REPEATED.get(rule, summary + " ({} times)").format(f"{times:,}")
