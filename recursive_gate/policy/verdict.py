"""Applies a policy to findings, and weighs a change's policy against its base's."""

from __future__ import annotations

import time
from collections.abc import Iterable, Iterator

from recursive_gate.policy.config import Policy, Waiver
from recursive_gate.rules.diff.workflow_files import WORKFLOW_CHANGED
from recursive_gate.rules.finding import ERROR, OFF, Finding
from recursive_gate.rules.rule import file_by_file
from recursive_gate.wording import count, some

_UNEXCUSED = "this change's own configuration or waiver cannot excuse it: land that first"


def apply(policy: Policy, findings: Iterable[Finding], selected: frozenset[str]) -> list[Finding]:
    """Sets severities, marks what is waived, and leaves one finding for each cause."""
    waivers = {(waiver.rule, waiver.fingerprint): waiver for waiver in policy.waivers if not has_passed(waiver.expires)}
    kept: dict[str, Finding] = {}
    for finding in findings:
        severity = policy.config.severity_of(finding)
        earlier = kept.get(finding.fingerprint)
        if severity == OFF or finding.rule not in selected or (earlier and severity != ERROR):
            continue
        if severity != finding.severity:
            finding = finding._replace(severity=severity)
        if waiver := _waiver_for(finding, waivers):
            finding = finding._replace(waived=True, reason=waiver.reason)
        kept[finding.fingerprint] = finding
    return [_waived_with(finding, waivers) for finding in kept.values() if not _yields(finding, kept)]


def _waiver_for(finding: Finding, waivers: dict[tuple[str, str], Waiver]) -> Waiver | None:
    """Files that a pull request had waived one by one are a single finding once they have landed."""
    waiver = waivers.get((finding.rule, finding.fingerprint))
    if waiver or not waivers:
        return waiver
    for fingerprint in file_by_file(finding):
        waiver = waivers.get((finding.rule, fingerprint))
        if waiver is None:
            break
    return waiver


def _yields(finding: Finding, others: dict[str, Finding]) -> bool:
    other = others.get(finding.yields_to)
    return other is not None and (other.severity == ERROR or finding.severity != ERROR)


def _waived_with(finding: Finding, waivers: dict[tuple[str, str], Waiver]) -> Finding:
    """A waiver covers its cause, even when only the other rule that reports it is selected."""
    if finding.yields_to and not finding.waived:
        for (_, fingerprint), waiver in waivers.items():
            if fingerprint == finding.yields_to:
                return finding._replace(waived=True, reason=waiver.reason)
    return finding


def blocks(finding: Finding, strict: bool) -> bool:
    return not finding.waived and (strict or finding.severity == ERROR)


def weigh(own: list[Finding], base: list[Finding], strict: bool) -> list[Finding]:
    """The findings under the change's policy, and what the base's policy blocks that the change introduces."""
    weighed = {finding.fingerprint: finding for finding in own}
    for finding in base:
        mine = weighed.get(finding.fingerprint)
        stands = blocks(finding, strict) or (finding.rule == WORKFLOW_CHANGED.id and not finding.waived)
        if stands and not finding.inherited and not (mine and (blocks(mine, strict) or not blocks(finding, strict))):
            weighed[finding.fingerprint] = finding._replace(note=_UNEXCUSED) if blocks(finding, strict) else finding
    return [
        finding
        for finding in weighed.values()
        if not (_yields(finding, weighed) and blocks(weighed[finding.yields_to], strict))
    ]


def idle_waivers(policy: Policy, findings: Iterable[Finding], judged: frozenset[str]) -> Iterator[str]:
    """Notes on waivers of the `judged` rules that have expired or cover nothing."""
    waived_rules = {waiver.rule for waiver in policy.waivers}
    of_those_rules = (found for found in findings if found.rule in waived_rules)
    seen = {fingerprint for found in of_those_rules for fingerprint in (found.fingerprint, *file_by_file(found))}
    idle = [waiver for waiver in policy.waivers if waiver.rule in judged and waiver.fingerprint not in seen]
    expired = [waiver for waiver in policy.waivers if waiver.fingerprint in seen and has_passed(waiver.expires)]
    for waivers, problem in ((expired, "expired"), (idle, "covering nothing")):
        if waivers:
            named = some([f"{waiver.rule} {waiver.path}" for waiver in waivers], 3)
            yield f"{count(len(waivers), 'waiver')} {problem}: {named}"


def has_passed(day: str) -> bool:
    return bool(day) and day < time.strftime("%Y-%m-%d", time.gmtime())
