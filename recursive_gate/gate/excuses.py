"""Which waivers will still count once a change has landed, and how one can be made to."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from recursive_gate.changes.ranges import CommitRange
from recursive_gate.files import WAIVERS_FILE
from recursive_gate.gate.policies import Policies
from recursive_gate.policy.config import Waiver
from recursive_gate.policy.verdict import blocks, has_passed
from recursive_gate.rules.finding import Finding
from recursive_gate.store.session import Session
from recursive_gate.wording import some, waive

_TO_SIGN = "for a hotfix, an approver can sign a waiver, which counts in this same change"
_OUTDATED = "a waiver is for a file's exact content, and this one would not fit what lands"


def without_outdated_waivers(
    session: Session, findings: Iterable[Finding], commit_range: CommitRange, strict: bool
) -> Iterator[Finding]:
    """Green stays green: the push would be refused, so the pull request is."""
    for found in findings:
        unwaived = found._replace(waived=False, reason="")
        paths = (
            _changed_on_both_sides(session, found, commit_range) if found.waived and blocks(unwaived, strict) else []
        )
        if paths:
            hint = (
                f"{commit_range.fork.label} has changed {some(paths, 3)} too; "
                "bring this branch up to date, and waive it anew"
            )
            yield unwaived._replace(hint=hint, note=_OUTDATED)
        else:
            yield found


def _changed_on_both_sides(session: Session, found: Finding, commit_range: CommitRange) -> list[str]:
    tip = session.commit(commit_range.fork.tip)
    return [delta.path for delta in found.bound if tip.file(delta.path) not in (delta.old, delta.new)]


def add_waiver_hints(findings: Iterable[Finding], commit_range: CommitRange, policies: Policies) -> Iterator[Finding]:
    has_approvers = bool(policies.base.config.approvers) and not commit_range.is_audit
    brought = set(policies.own.waivers) - set(policies.base.waivers)
    waivers = {(one.rule, one.fingerprint): one for one in brought if not has_passed(one.expires)}
    for found in findings:
        waiver = waivers.get((found.rule, found.fingerprint))
        if found.waived or found.note == _OUTDATED:
            yield found
        elif waiver and has_approvers:
            # The usual fix would undo the very edit that is waived, which may be a redaction.
            hint = f"ask an approver to sign the waiver, and it counts here: {_again(waiver)} --key"
            yield found._replace(hint=hint, note="unsigned, a waiver must land before the change that it excuses")
        elif waiver:
            yield found._replace(hint=_apart(waiver, commit_range))
        elif found.required and has_approvers:
            yield found._replace(note=f"{_TO_SIGN}: {waive(found.rule, found.path)} --key")
        else:
            yield found


def _apart(waiver: Waiver, commit_range: CommitRange) -> str:
    tip = commit_range.fork.tip or ""
    if commit_range.fork.label == "HEAD":  # The work is on the default branch itself.
        commit = f"git add -- {WAIVERS_FILE} && git commit -m 'Add a waiver' -- {WAIVERS_FILE}"
        return f"commit and push the waiver alone, and this change after it: {commit}"
    return f"put the waiver on a branch of its own, and land that first: {_again(waiver)} --branch waivers-{tip[:7]}"


def _again(waiver: Waiver) -> str:
    expiry = f" --expires {waiver.expires}" if waiver.expires else ""
    return waive(waiver.rule, waiver.path, waiver.reason) + expiry
