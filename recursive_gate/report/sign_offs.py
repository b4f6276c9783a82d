"""What `status` and `log` say of sign-offs, which anyone can type, and of approvals, which need a key."""

from __future__ import annotations

from recursive_gate.files import basename
from recursive_gate.model.approval import ApprovalState, DocumentApproval
from recursive_gate.model.story import SignOff
from recursive_gate.rules.record.approvals import problem_with


def sign_off_fields(sign_off: SignOff | None) -> dict[str, str | None]:
    mode, by = sign_off or ("", "")
    return {"mode": mode or None, "signed_off_by": by or None}


def sign_off_words(sign_off: SignOff) -> str:
    kind = f"{sign_off.mode} QA".lstrip()
    return f"{kind}, signed off by {sign_off.by}" if sign_off.by else f"{kind}, no sign-off"


def approval_fields(approval: DocumentApproval) -> dict[str, str | None]:
    return {"path": approval.path, "state": approval.state, "by": approval.by or None}


def approval_words(approval: DocumentApproval) -> str:
    if approval.state is ApprovalState.SIGNED:
        standing = f"signed with the key of {approval.by}"
    elif approval.state is ApprovalState.RETIRED:
        standing = f"signed with the key of {approval.by}, who is no longer an approver"
    else:
        standing = problem_with(approval)
    return f"approval of {basename(approval.path)}: {standing}"
