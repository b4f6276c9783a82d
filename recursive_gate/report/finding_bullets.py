"""Turns findings into bullets, for the Markdown report."""

from __future__ import annotations

import re

from recursive_gate.gate.report import Report
from recursive_gate.policy.verdict import blocks
from recursive_gate.report import causes, finding_groups, summary
from recursive_gate.report.bullets import Bold, Bullet, Code, Spans, abbreviated_list, with_children
from recursive_gate.report.fixes import fix_for
from recursive_gate.rules.catalog import RULES
from recursive_gate.rules.finding import Finding

# The start of the command that ends a hint. It opens the hint, or follows a colon.
# Example: the "git " in "put it back: git restore app.py".
_COMMAND_START = re.compile(r"(?:^|(?<=: ))(?:recursive-gate|git) ")
_MAX_CHILDREN = 10
_MAX_CHILDREN_IN_AUDIT = 3


def finding_bullets(report: Report, findings: list[Finding], verbose: bool) -> list[Bullet]:
    """Return a bullet for each cause."""
    paths_in_brief = set()
    if report.review and not verbose:
        paths_in_brief = {item.path for item in report.review.attention}
    shown = _MAX_CHILDREN_IN_AUDIT if report.kind == "audit" else _MAX_CHILDREN

    bullets = []
    for cause in causes.finding_causes(report, findings, verbose):
        first = cause[0]
        rule = _rule_label(first)
        is_in_brief = all(finding.path in paths_in_brief for finding in cause)
        if len(cause) == 1:
            files = [Bullet([Code(file)]) for file in finding_groups.other_files(first)]
            spans = [rule, " ", _location(first), f": {first.message}"]
            bullet = with_children(spans, files, len(files) if verbose else shown)
            bullet = bullet._replace(diff=first.diff)
        elif is_in_brief and not blocks(first, report.strict):
            bullet = Bullet([rule, f": {causes.title(cause)}, as above"])
        else:
            bullet = with_children([rule, f": {causes.title(cause)}"], cause_children(cause), shown)
        bullets.append(bullet._replace(footer=_footer(report, cause)))
    return bullets


def _rule_label(finding: Finding) -> Bold:
    if finding.waived:
        return Bold(f"{finding.rule}, waived")
    return Bold(finding.rule)


def _location(finding: Finding) -> Code:
    return Code(finding_groups.path_and_line(finding))


def cause_children(cause: list[Finding]) -> list[Bullet]:
    """Return a bullet for each finding. Those about the entries of one file list share one."""
    entries_by_path: dict[str, list[str]] = {}
    for finding in cause:
        if finding.entry:
            entries_by_path.setdefault(finding.path, []).append(finding.entry)

    bullets = []
    listed_paths = set()
    for finding, origin in zip(cause, finding_groups.origins(cause), strict=True):
        entries = entries_by_path.get(finding.path, [])
        if finding.entry and len(entries) > 1:
            if finding.path not in listed_paths:
                listed_paths.add(finding.path)
                bullets.append(Bullet([Code(finding.path), " names ", *abbreviated_list(entries)]))
            continue

        spans: list[str] = [_location(finding)]
        if origin:
            spans.append(f" ({origin})")
        if not RULES[finding.rule].summary_replaces_message:
            spans.append(f": {finding.gist or finding.message}")
        bullets.append(Bullet(spans, diff=finding.diff))
    return bullets


def _footer(report: Report, group: list[Finding]) -> list[Bullet]:
    """Return the bullets that end a group: its commits, and its waiver's reason or its fix."""
    first = group[0]
    bullets = []
    history = summary.shared_history(report, group)
    if history:
        bullets.append(Bullet([history]))

    if first.waived:
        bullets.append(Bullet(["reason: ", finding_groups.waiver_reasons(group)]))
    elif not all(finding.resolved_in for finding in group):
        fix = fix_for(group)
        if fix.hint:
            bullets.append(Bullet([f"{fix.label}: ", *_mark_command(fix.hint)]))
        if fix.note:
            bullets.append(Bullet(_mark_command(fix.note)))
    return bullets


def _mark_command(hint: str) -> Spans:
    """Mark the command at the end of a hint as code, so that it can be copied."""
    match = _COMMAND_START.search(hint)
    if match is None:
        return [hint]
    return [hint[: match.start()], Code(hint[match.start() :])]
