"""Defines the message that an approver signs for a waiver."""

from __future__ import annotations

import json
from typing import Any

from recursive_gate.approvals.statements import Purpose, SignedMessage
from recursive_gate.policy.config import Waiver
from recursive_gate.policy.waivers_file import replace_invalid_utf8

# The first version of the message, which has no number, says nothing of `changes` and `base`.
_VERSION_WITH_CHANGES = 2


def signed_waiver(waiver: Waiver) -> SignedMessage:
    """Return a waiver's message and signature.

    Each field is taken as it reads back from the waivers file, so its layout there does not matter.
    """
    fields: dict[str, Any] = {}
    for key in ("path", "rule", "fingerprint", "reason", "expires"):
        fields[key] = as_read_back(getattr(waiver, key))

    if waiver.changes or waiver.base:
        changes = []
        for change in waiver.changes:
            changes.append([as_read_back(change.path), change.old, change.new])
        fields.update(version=_VERSION_WITH_CHANGES, base=waiver.base, changes=changes)

    signature = "".join(waiver.signature.split())
    return SignedMessage(Purpose.WAIVER, json.dumps(fields, sort_keys=True), signature)


def as_read_back(text: str) -> str:
    """Return a value as it is after it was written to the waivers file, and read again."""
    return replace_invalid_utf8(text).strip()
