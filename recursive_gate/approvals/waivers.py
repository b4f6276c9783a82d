"""The message that an approver signs for a waiver."""

from __future__ import annotations

import json

from recursive_gate.approvals.statements import Purpose, Signed
from recursive_gate.policy.config import Waiver
from recursive_gate.policy.waivers_file import storable


def signed_waiver(waiver: Waiver) -> Signed:
    """Every field as the file gives it back, however it is laid out there."""
    fields = {key: storable(value).strip() for key, value in waiver._asdict().items()}
    signature = "".join(fields.pop("signature").split())
    return Signed(Purpose.WAIVER, json.dumps(fields, sort_keys=True), signature)
