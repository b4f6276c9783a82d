"""Turns findings into bullets, for the Markdown report."""

from __future__ import annotations

import re

from recursive_gate.gate.report import Report
from recursive_gate.policy.verdict import blocks
from recursive_gate.report import finding_groups, summary
from recursive_gate.report.bullets import Bold, Bullet, Code, Spans, abbreviated_list
from recursive_gate.rules.catalog import RULES
from recursive_gate.rules.finding import Finding

# The start of the command that ends a hint. It opens the hint, or follows a colon.
# Example: the "git " in "put it back: git restore app.py".
_COMMAND_START = re.compile(r"(?:^|(?<=: ))(?:recursive-gate|git) ")
_MAX_CHILDREN = 10


def finding_bullets(report: Report, findings: list[Finding], verbose: bool) -> list[Bullet]:
    """Return a bullet for each group of similar findings."""
    paths_in_brief = set()
    if report.review and not verbose:
        paths_in_brief = {item.path for item in report.review.attention}

    bullets = []
    for group in finding_groups.group_similar(findings, verbose):
        first = group[0]
        rule = _rule_label(first)
        footer = _footer(report, group)

        if len(group) == 1:
            files = [Bullet([Code(file)]) for file in finding_groups.other_files(first)]
            spans = [rule, " ", _location(first), f": {first.message}"]
            bullets.append(Bullet(spans, _truncate(files, verbose) + footer, first.diff))
            continue

        title = finding_groups.group_title(group)
        is_in_brief = all(finding.path in paths_in_brief for finding in group)
        if is_in_brief and not blocks(first, report.strict):
            bullets.append(Bullet([rule, f": {title}, as above"], footer))
        else:
            children = _truncate(_group_children(group), verbose)
            bullets.append(Bullet([rule, f": {title}"], children + footer))
    return bullets


def _rule_label(finding: Finding) -> Bold:
    if finding.waived:
        return Bold(f"{finding.rule}, waived")
    return Bold(finding.rule)


def _location(finding: Finding) -> Code:
    return Code(finding_groups.path_and_line(finding))


def _group_children(group: list[Finding]) -> list[Bullet]:
    """Return a bullet for each finding. Those about the entries of one file list share one."""
    subgroups: dict[str, list[Finding]] = {}
    for finding in group:
        key = finding.path if finding.entry else finding.fingerprint
        subgroups.setdefault(key, []).append(finding)

    bullets = []
    for findings in subgroups.values():
        first = findings[0]
        if len(findings) > 1:
            entries = abbreviated_list([finding.entry for finding in findings])
            bullets.append(Bullet([Code(first.path), " names ", *entries]))
        elif RULES[first.rule].summary_replaces_message:
            bullets.append(Bullet([_location(first)], diff=first.diff))
        else:
            detail = first.gist or first.message
            bullets.append(Bullet([_location(first), f": {detail}"], diff=first.diff))
    return bullets


def _truncate(bullets: list[Bullet], verbose: bool) -> list[Bullet]:
    # One extra bullet takes no more room than saying that it was left out.
    if verbose or len(bullets) <= _MAX_CHILDREN + 1:
        return bullets
    return [*bullets[:_MAX_CHILDREN], Bullet([f"and {len(bullets) - _MAX_CHILDREN:,} more"])]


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
        label = finding_groups.fix_label(group)
        bullets.append(Bullet([f"{label}: ", *_mark_command(first.hint)]))
        if first.note:
            bullets.append(Bullet(_mark_command(first.note)))
    return bullets


def _mark_command(hint: str) -> Spans:
    """Mark the command at the end of a hint as code, so that it can be copied."""
    match = _COMMAND_START.search(hint)
    if match is None:
        return [hint]
    return [hint[: match.start()], Code(hint[match.start() :])]
