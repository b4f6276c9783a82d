"""Lock receipts: `locks/<stem>.receipt.json`."""

from __future__ import annotations

import json
import re
from typing import Any, NamedTuple

from recursive_gate.documents.text import DEPTH_LIMIT, sha256, to_text
from recursive_gate.errors import Unreadable
from recursive_gate.files import basename

_STRING_OR_BRACKET = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[\[\]{}]', re.DOTALL)


class Receipt(NamedTuple):
    fault: str = ""
    artifact: str = ""
    artifact_hash: str = ""
    prerequisites: tuple[tuple[str, str], ...] = ()
    receipt_hash: str = ""


def read_receipt(data: bytes) -> Receipt:
    try:
        fields = _load(to_text(data))
    except Unreadable as error:
        return Receipt(error.cause)
    stated = fields.pop("receipt_hash").lower()
    if stated not in (_own_hash(fields), _own_hash(fields, indent=2)):
        return Receipt("its content does not match its receipt_hash")
    prerequisites = tuple((name, value.lower()) for name, value in (fields.get("prerequisite_hashes") or {}).items())
    return Receipt("", fields["artifact"], fields["artifact_hash"].lower(), prerequisites, stated)


def write_receipt(path: str, lock_hash: str, time: str, prerequisites: dict[str, str], previous: str | None) -> str:
    fields = {
        "artifact": basename(path),
        "artifact_path": path,
        "artifact_hash": lock_hash,
        "locked_at": time,
        "prerequisite_hashes": prerequisites,
        "previous_receipt_hash": previous,
    }
    return json.dumps({**fields, "receipt_hash": _own_hash(fields)}, indent=2, sort_keys=True) + "\n"


def _own_hash(fields: dict[str, Any], indent: int | None = None) -> str:
    return sha256(json.dumps(fields, sort_keys=True, indent=indent))


def _load(text: str) -> dict[str, Any]:
    depth = 0
    for token in _STRING_OR_BRACKET.findall(text):
        depth += (token in "[{") - (token in "]}")
        if depth > DEPTH_LIMIT:
            raise Unreadable(f"it is nested deeper than the limit of {DEPTH_LIMIT}")
    try:
        fields = json.loads(text)
    except ValueError as error:
        raise Unreadable(f"it is not JSON: {error}") from None
    if not isinstance(fields, dict):
        raise Unreadable("it is not a JSON object")
    for key in ("artifact", "artifact_hash", "receipt_hash"):
        if not isinstance(fields.get(key), str):
            raise Unreadable(f"its {key} is missing or is not a string")
    prerequisites = fields.get("prerequisite_hashes") or {}
    if not isinstance(prerequisites, dict) or not all(isinstance(value, str) for value in prerequisites.values()):
        raise Unreadable("its prerequisite_hashes does not map file names to hashes")
    return fields
