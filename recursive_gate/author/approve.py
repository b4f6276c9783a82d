"""The `approve` command, which signs a document and stores the signature in its run's folder."""

from __future__ import annotations

from collections.abc import Sequence

from recursive_gate.approvals.statements import Purpose, write_approval
from recursive_gate.author.disk import WritePlan
from recursive_gate.author.signing import Signer
from recursive_gate.views.approvals import ApprovalRequest
from recursive_gate.wording import count


def approve(plan: WritePlan, requests: Sequence[ApprovalRequest], signer: Signer) -> None:
    """Sign each request's statement, and plan to write the signature files."""
    for request in requests:
        signed = signer.sign(Purpose.APPROVAL, request.statement.text())
        plan.write(request.signature, write_approval(signed))

        message = f"{signer.name} approved {request.path}"
        if request.covers_code:
            message += f" and its code ({count(len(request.code), 'file')})"
        plan.messages.append(message)
    plan.messages += signer.caveats()
