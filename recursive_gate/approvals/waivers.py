"""Defines the message that an approver signs for a waiver."""

from __future__ import annotations

import json

from recursive_gate.approvals.statements import Purpose, SignedMessage
from recursive_gate.policy.config import Waiver
from recursive_gate.policy.waivers_file import replace_invalid_utf8


def signed_waiver(waiver: Waiver) -> SignedMessage:
    """Return a waiver's message and signature.

    Each field is taken as it reads back from the waivers file, so its layout there does not matter.
    """
    fields = {key: replace_invalid_utf8(value).strip() for key, value in waiver._asdict().items()}
    wrapped_signature = fields.pop("signature")
    signature = "".join(wrapped_signature.split())
    return SignedMessage(Purpose.WAIVER, json.dumps(fields, sort_keys=True), signature)
