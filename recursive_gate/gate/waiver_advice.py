"""Finds the waivers that will not count once a change lands, and says how to make them count."""

from __future__ import annotations

from collections.abc import Iterable

from recursive_gate.changes.ranges import CommitRange
from recursive_gate.files import WAIVERS_FILE
from recursive_gate.gate.policies import Policies
from recursive_gate.policy.config import Waiver
from recursive_gate.policy.verdict import blocks, is_past_date
from recursive_gate.rules.finding import Finding
from recursive_gate.store.session import Session
from recursive_gate.wording import list_first_few, waive

_HOTFIX_NOTE = "for a hotfix, an approver can sign a waiver, which counts in this same change"
_OUTDATED_NOTE = "a waiver is for a file's exact content, and this one would not fit what lands"
_OTHER_CHANGE_NOTE = "its signed waiver was for another change; an approver can sign it again"
_UNSIGNED_NOTE = "unsigned, a waiver must land before the change that it excuses"


def revoke_outdated_waivers(
    session: Session, findings: Iterable[Finding], commit_range: CommitRange, strict: bool
) -> list[Finding]:
    """Return the findings, without the waivers that a merge would invalidate.

    A waiver is for a file's exact content. If the base branch has changed that file too, the push
    after the merge would be refused. So the pull request is refused now.
    """
    return [_revoke_if_outdated(session, finding, commit_range, strict) for finding in findings]


def _revoke_if_outdated(
    session: Session, finding: Finding, commit_range: CommitRange, strict: bool
) -> Finding:
    unwaived = finding._replace(waived=False, reason="")
    if not finding.waived or not blocks(unwaived, strict):
        return finding

    base_tip = session.commit_snapshot(commit_range.fork.tip)
    changed_on_base = []
    for delta in finding.bound:
        if base_tip.file(delta.path) not in (delta.old, delta.new):
            changed_on_base.append(delta.path)
    if not changed_on_base:
        return finding

    hint = (
        f"{commit_range.fork.label} has changed {list_first_few(changed_on_base, 3)} too; "
        "bring this branch up to date, and waive it again"
    )
    return unwaived._replace(hint=hint, note=_OUTDATED_NOTE)


def add_waiver_hints(
    findings: Iterable[Finding], commit_range: CommitRange, policies: Policies
) -> list[Finding]:
    """Return the findings, with advice on those that a signed or landed waiver would excuse."""
    can_sign = bool(policies.base.config.approvers) and not commit_range.is_audit

    signed_waivers = {}
    for waiver in policies.base.waivers:
        if waiver.signature and not is_past_date(waiver.expires):
            signed_waivers[waiver.rule, waiver.fingerprint] = waiver

    new_waivers = {}
    for waiver in set(policies.head.waivers) - set(policies.base.waivers):
        if not is_past_date(waiver.expires):
            new_waivers[waiver.rule, waiver.fingerprint] = waiver

    with_hints = []
    for finding in findings:
        key = (finding.rule, finding.fingerprint)
        if finding.waived or finding.note == _OUTDATED_NOTE:
            with_hints.append(finding)
        elif can_sign and key in signed_waivers and key not in new_waivers:
            note = f"{_OTHER_CHANGE_NOTE}: {_waive_command(signed_waivers[key])} --key"
            with_hints.append(finding._replace(note=note))
        else:
            new_waiver = new_waivers.get(key)
            with_hints.append(_add_waiver_hint(finding, new_waiver, commit_range, can_sign))
    return with_hints


def _add_waiver_hint(
    finding: Finding, new_waiver: Waiver | None, commit_range: CommitRange, can_sign: bool
) -> Finding:
    # The usual hint would undo the very edit that is being waived, which may be a redaction.
    if new_waiver and can_sign:
        sign_command = f"{_waive_command(new_waiver)} --key"
        hint = f"ask an approver to sign the waiver, and it counts here: {sign_command}"
        return finding._replace(hint=hint, note=_UNSIGNED_NOTE)
    if new_waiver:
        return finding._replace(hint=_land_waiver_first_hint(new_waiver, commit_range))

    if finding.required and can_sign:
        return finding._replace(note=f"{_HOTFIX_NOTE}: {waive(finding.rule, finding.path)} --key")
    return finding


def _land_waiver_first_hint(waiver: Waiver, commit_range: CommitRange) -> str:
    is_on_default_branch = commit_range.fork.label == "HEAD"
    if is_on_default_branch:
        return (
            "commit and push the waiver alone, and this change after it: "
            f"git add -- {WAIVERS_FILE} && git commit -m 'Add a waiver' -- {WAIVERS_FILE}"
        )

    base_tip = commit_range.fork.tip or ""
    return (
        "put the waiver on a branch of its own, and land that first: "
        f"{_waive_command(waiver)} --branch waivers-{base_tip[:7]}"
    )


def _waive_command(waiver: Waiver) -> str:
    """Return the command that writes this waiver again."""
    command = waive(waiver.rule, waiver.path, waiver.reason)
    if waiver.expires:
        command += f" --expires {waiver.expires}"
    return command
