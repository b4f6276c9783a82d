"""What needs a person's approval has an approver's signature."""

from __future__ import annotations

from collections.abc import Iterator

from recursive_gate.files import basename
from recursive_gate.model.approval import CODE_ROLES, ApprovalState, DocumentApproval
from recursive_gate.model.change import Change
from recursive_gate.rules.finding import ERROR, WARNING, Finding
from recursive_gate.rules.rule import Level, Rule, held
from recursive_gate.wording import command, some

_IN_DOUBT = "the commit may be separate work; with `require-run`, this is an error"


def problem_with(approval: DocumentApproval) -> str:
    if approval.state is ApprovalState.UNWRITTEN:
        return "code lands before this document, which needs approval, is ready to be signed"
    if approval.state is ApprovalState.OUTDATED:
        return f"the code is not as {approval.by} approved it: {some(approval.files)}"
    if approval.state is ApprovalState.UNSIGNED:
        return "this needs an approver's signature, and has none"
    if approval.signature:
        return f"its signature, {basename(approval.signature)}, does not count: {approval.cause}"
    return approval.cause


def _hint(approval: DocumentApproval, change: Change) -> str:
    approve = command("approve", approval.path)
    if change.commit and approval.base and approval.code and approval.role in CODE_ROLES:
        # Once the code has landed, it is no longer a change against the default branch.
        approve += f" --base {approval.base[:12]}"
    if approval.run is None:
        return "take that waiver out, or ask an approver to sign it anew, with `waive --key`"
    if approval.state is ApprovalState.UNWRITTEN:
        return f"finish the run up to here, and then ask an approver to run: {approve}"
    if approval.state is ApprovalState.UNSIGNED:
        return f"ask an approver to run: {approve}"
    return f"ask an approver to look again and sign anew: {approve}"


def _finding(rule: Rule, change: Change, approval: DocumentApproval, is_due: bool = True) -> Finding:
    code = "".join(f" {delta.path} {held(delta)}" for delta in approval.code)
    return rule.finding(
        approval.path,
        problem_with(approval),
        _hint(approval, change),
        content=approval.digest + approval.cause + code,
        severity=ERROR if is_due and not approval.in_doubt else WARNING,
        note=_IN_DOUBT if approval.in_doubt else "",
        run=approval.run,
        files=approval.files,
        bound=tuple(approval.code),
        resolved_in=approval.resolved_in,
    )


def _missing(change: Change) -> Iterator[Finding]:
    for approval in change.approvals:
        if approval.is_missing:
            # A step that is no merge has landed too: by a squash, a rebase or a push.
            yield _finding(APPROVAL_MISSING, change, approval, is_due=change.commit is not None)


def _invalid(change: Change) -> Iterator[Finding]:
    return (_finding(APPROVAL_INVALID, change, one) for one in change.approvals if one.state is ApprovalState.INVALID)


APPROVAL_MISSING = Rule(
    "approval-missing",
    "record",
    Level.AT_MERGE,
    "A document or its code lacks an approver's signature",
    check_change=_missing,
    any_layout=True,
    needs_approver=True,
    priority=1,
)
APPROVAL_INVALID = Rule(
    "approval-invalid",
    "record",
    Level.ERROR,
    "A signature fails, or its key is no approver's",
    check_change=_invalid,
    any_layout=True,
    needs_approver=True,
    priority=2,
)
