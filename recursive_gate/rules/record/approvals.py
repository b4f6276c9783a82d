"""A document that needs a person's approval must have an approver's signature.

The package `approvals/` has already verified the signatures. These rules report the results.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from recursive_gate.files import basename
from recursive_gate.model.approval import CODE_ROLES, ApprovalState, DocumentApproval
from recursive_gate.model.change import Change
from recursive_gate.rules.finding import ERROR, WARNING, Finding
from recursive_gate.rules.rule import Level, Rule, content_id
from recursive_gate.wording import command, list_first_few

_SEPARATE_WORK_NOTE = "the commit may be separate work; with `require-run`, this is an error"


def _check_approvals_are_present(change: Change) -> Iterator[Finding]:
    """Yield a finding for each required approval that is absent, or that is for other code."""
    # A step that is no merge has landed too: by a squash, a rebase or a push.
    has_landed = change.commit is not None
    severity = ERROR if has_landed else WARNING
    for approval in change.approvals:
        if approval.is_missing:
            yield _approval_finding(APPROVAL_MISSING, change, approval, severity)


def _check_signatures_are_valid(change: Change) -> Iterator[Finding]:
    """Yield a finding for each signature that does not verify, or whose key is no approver's."""
    for approval in change.approvals:
        if approval.state is ApprovalState.INVALID:
            yield _approval_finding(APPROVAL_INVALID, change, approval, ERROR)


def _approval_finding(
    rule: Rule, change: Change, approval: DocumentApproval, severity: str
) -> Finding:
    note = ""
    if approval.in_doubt:
        severity = WARNING
        note = _SEPARATE_WORK_NOTE

    code_ids = "".join(f" {delta.path} {content_id(delta)}" for delta in approval.code)
    return rule.finding(
        approval.path,
        describe_approval_problem(approval),
        _approve_hint(change, approval),
        content=approval.digest + approval.cause + code_ids,
        severity=severity,
        note=note,
        run=approval.run,
        files=approval.files,
        bound=tuple(approval.code),
        resolved_in=approval.resolved_in,
    )


def describe_approval_problem(approval: DocumentApproval) -> str:
    """Return a message that says why an approval is missing or invalid."""
    if approval.state is ApprovalState.UNWRITTEN:
        return (
            "code is being merged, but this document needs approval and is not ready to be signed"
        )
    if approval.state is ApprovalState.OUTDATED and approval.role not in CODE_ROLES:
        files = list_first_few(approval.files)
        return f"this work was finished, and its signature does not cover the new code: {files}"
    if approval.state is ApprovalState.OUTDATED:
        return f"the code is not as {approval.by} approved it: {list_first_few(approval.files)}"
    if approval.state is ApprovalState.UNSIGNED:
        return "this needs an approver's signature, and has none"
    if approval.signature:
        return f"its signature, {basename(approval.signature)}, does not count: {approval.cause}"
    return approval.cause


def approve_target(approval: DocumentApproval, approvals: Sequence[DocumentApproval]) -> str:
    """Return what to give `approve`: the document, or its run if more of `approvals` wait there."""
    run = approval.run
    if run is None or run.layout is None or not run.layout.has_folders:
        return approval.path
    for other in approvals:
        if other.is_fault and other.path != approval.path and run.contains_path(other.path):
            return run.folder
    return approval.path


def _approve_hint(change: Change, approval: DocumentApproval) -> str:
    # The only signed thing outside a run is a waiver.
    if approval.run is None:
        return "take that waiver out, or ask an approver to sign it again, with `waive --key`"

    # `approve RUN` finds only what waits in unlanded work, so in history name the document.
    target = approval.path
    if not change.commit:
        target = approve_target(approval, change.approvals)
    approve = command("approve", target)
    covers_code = approval.role in CODE_ROLES or approval.state is ApprovalState.OUTDATED
    if change.commit and covers_code and approval.code and approval.base:
        # Once the code has landed, it is no longer a change against the default branch.
        approve += f" --base {approval.base[:12]}"

    if approval.state is ApprovalState.UNWRITTEN:
        return f"finish the run up to here, and then ask an approver to run: {approve}"
    if approval.state is ApprovalState.UNSIGNED:
        return f"ask an approver to run: {approve}"
    return f"ask an approver to review it and sign again: {approve}"


APPROVAL_MISSING = Rule(
    id="approval-missing",
    group="record",
    default=Level.AT_MERGE,
    summary="A document or its code lacks an approver's signature",
    check_change=_check_approvals_are_present,
    any_layout=True,
    needs_approver=True,
    priority=1,
)

APPROVAL_INVALID = Rule(
    id="approval-invalid",
    group="record",
    default=Level.ERROR,
    summary="A signature is invalid, or is not an approver's",
    check_change=_check_signatures_are_valid,
    any_layout=True,
    needs_approver=True,
    priority=2,
)
