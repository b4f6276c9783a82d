"""Renders sign-offs and approvals, for `status` and `log`.

A sign-off is a name that anyone can type into a document. An approval is a signature with a key.
"""

from __future__ import annotations

from recursive_gate.files import basename
from recursive_gate.model.approval import ApprovalState, DocumentApproval
from recursive_gate.model.story import SignOff
from recursive_gate.rules.record.approvals import describe_approval_problem


def sign_off_fields(sign_off: SignOff | None) -> dict[str, str | None]:
    """Return the JSON object for a sign-off."""
    if sign_off is None:
        return {"mode": None, "signed_off_by": None}
    return {"mode": sign_off.mode or None, "signed_off_by": sign_off.by or None}


def describe_sign_off(sign_off: SignOff) -> str:
    """Return a phrase such as "human QA, signed off by Ada"."""
    kind = f"{sign_off.mode} QA".lstrip()
    if sign_off.by:
        return f"{kind}, signed off by {sign_off.by}"
    return f"{kind}, no sign-off"


def approval_fields(approval: DocumentApproval) -> dict[str, str | None]:
    """Return the JSON object for an approval."""
    return {"path": approval.path, "state": approval.state, "by": approval.by or None}


def describe_approval(approval: DocumentApproval) -> str:
    """Return a line that says who signed the document, or what is wrong with its approval."""
    if approval.state is ApprovalState.SIGNED:
        state = f"signed with the key of {approval.by}"
    elif approval.state is ApprovalState.RETIRED:
        state = f"signed with the key of {approval.by}, who is no longer an approver"
    else:
        state = describe_approval_problem(approval)
    return f"approval of {basename(approval.path)}: {state}"
