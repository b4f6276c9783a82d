"""Sorts a report's findings into those that are shown in full and those that fold to a line."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from recursive_gate.files import CONFIG_FILE, WAIVERS_FILE
from recursive_gate.gate.report import Report
from recursive_gate.policy.verdict import blocks
from recursive_gate.rules.catalog import RULES
from recursive_gate.rules.finding import ERROR, Finding
from recursive_gate.wording import count, some

_OLD_FAULTS_IN_FULL = 3
_RUNS_NAMED = 10


class Folded(NamedTuple):
    shown: list[Finding]
    old: list[Finding]  # They block, and are in runs that the change does not touch.
    background: list[Finding]  # Warnings about such runs, and those that history resolved.
    waived: list[Finding]


def fold(report: Report, verbose: bool) -> Folded:
    if verbose:
        return Folded(list(report.findings), [], [], [])
    folded = Folded([], [], [], [])
    for found in report.findings:
        if found.waived:
            folded.waived.append(found)
        elif report.is_background(found):
            folded.background.append(found)
        elif found.inherited and found.folder not in report.touched:
            folded.old.append(found)
        else:
            folded.shown.append(found)
    # When a few old faults are all that fails, the reader needs their fixes.
    if len(folded.old) <= _OLD_FAULTS_IN_FULL and not any(blocks(found, report.strict) for found in folded.shown):
        return folded._replace(shown=folded.shown + folded.old, old=[])
    return folded


def old_runs(old: Iterable[Finding]) -> Iterator[str]:
    """A line for each run."""
    by_folder: dict[str, list[Finding]] = {}
    for found in sorted(old, key=lambda found: found.folder or ""):
        by_folder.setdefault(found.folder or "", []).append(found)
    runs = list(by_folder.values())
    named = len(runs) if len(runs) == _RUNS_NAMED + 1 else _RUNS_NAMED
    for findings in runs[:named]:
        yield f"{_old(findings)} in {findings[0].run or findings[0].folder or 'the record'}: {tally(findings)}"
    if rest := [found for findings in runs[named:] for found in findings]:
        yield f"{_old(rest)} in {len(runs) - named:,} more runs: {tally(rest)}"


def _old(findings: list[Finding]) -> str:
    errors = sum(found.severity == ERROR for found in findings)
    numbers = ((errors, "old error"), (len(findings) - errors, "old warning"))
    return " and ".join(count(number, noun) for number, noun in numbers if number)


def not_shown(report: Report, folded: Folded) -> str:
    """What neither blocks nor is news, in one line. Empty if there is none."""
    parts = []
    if folded.waived:
        parts.append(f"{len(folded.waived):,} waived ({tally(folded.waived)})")
    if folded.background:
        which = "that history resolved" if report.kind == "audit" else "about runs that this change does not touch"
        parts.append(f"{count(len(folded.background), 'warning')} {which}")
    return ", and ".join(parts)


def tally(findings: Iterable[Finding]) -> str:
    """Their rules, the most frequent first."""
    numbers = Counter(found.rule for found in findings).most_common()
    if len(numbers) == 1:
        return numbers[0][0]
    return some([f"{number:,} {rule}" for rule, number in numbers], 4)


def alike(findings: Iterable[Finding], verbose: bool) -> list[list[Finding]]:
    """Findings that can share a title and a fix, in the order of their first."""
    groups: dict[object, list[Finding]] = {}
    for found in findings:
        groups.setdefault(found.fingerprint if verbose else _likeness(found), []).append(found)
    return list(groups.values())


def _likeness(found: Finding) -> object:
    if found.path in (CONFIG_FILE, WAIVERS_FILE):
        return found.fingerprint
    if found.waived or found.severity != ERROR:
        return found.rule, found.waived, found.inherited
    commit = found.commit if found.diff or found.group == "diff" else None
    return found.rule, found.folder, found.inherited, commit, found.resolved_in, found.note


def title(group: list[Finding]) -> str:
    """For several findings of one rule."""
    first = group[0]
    gist = RULES[first.rule].summary
    if not gist.startswith("QA"):
        gist = gist[0].lower() + gist[1:]
    where = f" in {first.run}" if first.run and all(found.folder == first.folder for found in group) else ""
    return f"{gist} ({len(group):,} times{where})"


def fix_label(group: list[Finding]) -> str:
    return "fix" if all(found.hint == group[0].hint for found in group) else "fix (and likewise the others)"
