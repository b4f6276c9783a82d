"""Applies a policy to findings, and stops a change from excusing itself with its own policy."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable, Iterator, Sequence

from recursive_gate.files import Delta
from recursive_gate.policy.config import Policy, Waiver
from recursive_gate.rules.diff.workflow_files import WORKFLOW_CHANGED
from recursive_gate.rules.finding import ERROR, OFF, Finding
from recursive_gate.rules.rule import per_file_fingerprints
from recursive_gate.wording import count, list_first_few

# Says whether a signed waiver is for some changes of code, given the commit that completes them.
# See `approvals.waived_changes`.
CoversChange = Callable[[Waiver, Sequence[Delta], str | None], bool]

_CANNOT_EXCUSE_ITSELF = (
    "this change's own configuration or waiver cannot excuse it: land that first"
)


def apply(
    policy: Policy,
    findings: Iterable[Finding],
    selected: frozenset[str],
    covers_change: CoversChange,
) -> list[Finding]:
    """Return the findings of the `selected` rules, with their severities and waivers applied.

    `findings` are oldest first. Only one is returned for each cause.
    """
    waivers = _Waivers(policy, covers_change)
    by_fingerprint: dict[str, Finding] = {}
    for finding in findings:
        severity = policy.config.severity_of(finding)
        if severity == OFF or finding.rule not in selected:
            continue

        if severity != finding.severity:
            finding = finding._replace(severity=severity)
        waiver = waivers.find(finding)
        if waiver:
            finding = finding._replace(waived=True, reason=waiver.reason)

        previous = by_fingerprint.get(finding.fingerprint)
        if previous is None or _seriousness(finding) > _seriousness(previous):
            by_fingerprint[finding.fingerprint] = finding

    results = []
    for finding in by_fingerprint.values():
        if not _is_superseded(finding, by_fingerprint):
            results.append(_apply_waiver_of_same_cause(finding, waivers.unexpired))
    return results


def _seriousness(finding: Finding) -> tuple[bool, bool, bool]:
    return not finding.waived, finding.severity == ERROR, not finding.resolved_in


class _Waivers:
    """Finds the waiver for each finding. A signed one about code serves only one commit."""

    def __init__(self, policy: Policy, covers_change: CoversChange) -> None:
        self._covers_change = covers_change
        self._used_in: dict[Waiver, str] = {}
        self.unexpired = [waiver for waiver in policy.waivers if not is_past_date(waiver.expires)]
        self._by_finding: dict[tuple[str, str], list[Waiver]] = {}
        for waiver in self.unexpired:
            self._by_finding.setdefault((waiver.rule, waiver.fingerprint), []).append(waiver)

    def find(self, finding: Finding) -> Waiver | None:
        if not self.unexpired:
            return None
        waiver = self._claim(finding, finding.fingerprint, finding.bound)
        if waiver:
            return waiver

        # Files that a pull request waived one by one become a single finding once they have landed.
        # That finding is waived if every one of its files is.
        for fingerprint, delta in zip(per_file_fingerprints(finding), finding.bound, strict=True):
            waiver = self._claim(finding, fingerprint, [delta])
            if waiver is None:
                return None
        return waiver

    def _claim(self, finding: Finding, fingerprint: str, deltas: Sequence[Delta]) -> Waiver | None:
        """Return a waiver with this fingerprint that applies to `deltas`, or None.

        A signed waiver about code is marked as used, so that it excuses no other commit.
        """
        for waiver in self._by_finding.get((finding.rule, fingerprint), ()):
            if not waiver.signature or not deltas:
                return waiver
            if not self._covers_change(waiver, deltas, finding.commit):
                continue
            if not finding.commit:
                return waiver
            if self._used_in.setdefault(waiver, finding.commit) == finding.commit:
                return waiver
        return None


def _is_superseded(finding: Finding, by_fingerprint: dict[str, Finding]) -> bool:
    """Return whether another finding, at least as severe, reports the same cause."""
    other = by_fingerprint.get(finding.yields_to)
    if other is None:
        return False
    return other.severity == ERROR or finding.severity != ERROR


def _apply_waiver_of_same_cause(finding: Finding, waivers: Iterable[Waiver]) -> Finding:
    """Return the finding, marked as waived if the finding that would supersede it has a waiver.

    A waiver covers its cause, even when only the other rule that reports that cause is selected.
    """
    if finding.waived or not finding.yields_to:
        return finding
    for waiver in waivers:
        if waiver.fingerprint == finding.yields_to:
            return finding._replace(waived=True, reason=waiver.reason)
    return finding


def blocks(finding: Finding, strict: bool) -> bool:
    """Return whether a finding fails the check. With `strict`, a warning does too."""
    if finding.waived:
        return False
    return strict or finding.severity == ERROR


def combine_with_base(own: list[Finding], base: list[Finding], strict: bool) -> list[Finding]:
    """Combine the findings under a change's `own` policy with those under its `base`'s policy.

    The change's policy decides, except that it cannot excuse a problem which the change itself
    introduces and the base's policy would block.
    """
    combined = {finding.fingerprint: finding for finding in own}
    for finding in base:
        if finding.inherited:
            continue
        own_finding = combined.get(finding.fingerprint)
        if blocks(finding, strict):
            if own_finding is None or not blocks(own_finding, strict):
                combined[finding.fingerprint] = finding._replace(note=_CANNOT_EXCUSE_ITSELF)
        elif own_finding is None and finding.rule == WORKFLOW_CHANGED.id and not finding.waived:
            # Nor can a change turn off the warning that it changes the workflow.
            combined[finding.fingerprint] = finding

    results = []
    for finding in combined.values():
        if _is_superseded(finding, combined) and blocks(combined[finding.yields_to], strict):
            continue
        results.append(finding)
    return results


def stale_waiver_notes(
    policy: Policy, findings: Iterable[Finding], judged: frozenset[str], *, is_audit: bool
) -> Iterator[str]:
    """Yield notes about waivers that have expired, or that match no finding of a `judged` rule."""
    waived_rules = {waiver.rule for waiver in policy.waivers}
    fingerprints = set()
    for finding in findings:
        if finding.rule in waived_rules:
            fingerprints.add(finding.fingerprint)
            fingerprints.update(per_file_fingerprints(finding))

    expired = []
    unused = []
    for waiver in policy.waivers:
        if waiver.fingerprint in fingerprints:
            if is_past_date(waiver.expires):
                expired.append(waiver)
        elif waiver.rule in judged:
            unused.append(waiver)

    if expired:
        yield _waivers_note(expired, "expired")
    if unused:
        note = _waivers_note(unused, "covering nothing")
        if not is_audit:
            # The fault may have been repaired since, and still be an error in history.
            note += "; delete one only if `audit` names it too"
        yield note


def _waivers_note(waivers: list[Waiver], problem: str) -> str:
    names = [f"{waiver.rule} {waiver.path}" for waiver in waivers]
    return f"{count(len(waivers), 'waiver')} {problem}: {list_first_few(names, 3)}"


def is_past_date(day: str) -> bool:
    """Return whether a YYYY-MM-DD date is before today in UTC. An empty date never passes."""
    if not day:
        return False
    return day < time.strftime("%Y-%m-%d", time.gmtime())
