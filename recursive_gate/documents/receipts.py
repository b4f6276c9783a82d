"""Reads and writes lock receipts, which are stored as `locks/<stem>.receipt.json`."""

from __future__ import annotations

import json
import re
from typing import Any, NamedTuple

from recursive_gate.documents.text import DEPTH_LIMIT, sha256, to_text
from recursive_gate.errors import Unreadable
from recursive_gate.files import basename

# A JSON string is matched whole, so that the brackets inside it are not counted.
_STRING_OR_BRACKET = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[\[\]{}]', re.DOTALL)


class Receipt(NamedTuple):
    """The record of one lock: the document's hash, and those of the documents before it."""

    fault: str = ""  # Why the receipt is invalid. If it is, the other fields are empty.
    artifact: str = ""  # The document's file name.
    artifact_hash: str = ""
    prerequisites: tuple[tuple[str, str], ...] = ()  # File names with their hashes.
    receipt_hash: str = ""


def read_receipt(data: bytes) -> Receipt:
    """Return the receipt in `data`, or one that has only a fault."""
    try:
        fields = _load_fields(to_text(data))
    except Unreadable as error:
        return Receipt(fault=error.cause)

    stated_hash = fields.pop("receipt_hash").lower()
    if stated_hash not in (_hash_fields(fields), _hash_fields(fields, indent=2)):
        return Receipt(fault="its content does not match its receipt_hash")

    prerequisites = fields.get("prerequisite_hashes") or {}
    return Receipt(
        artifact=fields["artifact"],
        artifact_hash=fields["artifact_hash"].lower(),
        prerequisites=tuple((name, value.lower()) for name, value in prerequisites.items()),
        receipt_hash=stated_hash,
    )


def write_receipt(
    path: str, lock_hash: str, time: str, prerequisites: dict[str, str], previous: str | None
) -> str:
    """Return the text of a document's receipt. `previous` is the hash of its last receipt."""
    fields = {
        "artifact": basename(path),
        "artifact_path": path,
        "artifact_hash": lock_hash,
        "locked_at": time,
        "prerequisite_hashes": prerequisites,
        "previous_receipt_hash": previous,
    }
    fields["receipt_hash"] = _hash_fields(fields)
    return json.dumps(fields, indent=2, sort_keys=True) + "\n"


def _hash_fields(fields: dict[str, Any], indent: int | None = None) -> str:
    return sha256(json.dumps(fields, sort_keys=True, indent=indent))


def _load_fields(text: str) -> dict[str, Any]:
    """Parse a receipt's JSON. Raise Unreadable unless its fields have the right types."""
    _check_depth(text)
    try:
        fields = json.loads(text)
    except ValueError as error:
        raise Unreadable(f"it is not JSON: {error}") from None
    if not isinstance(fields, dict):
        raise Unreadable("it is not a JSON object")
    for key in ("artifact", "artifact_hash", "receipt_hash"):
        if not isinstance(fields.get(key), str):
            raise Unreadable(f"its {key} is missing or is not a string")
    if not _is_string_mapping(fields.get("prerequisite_hashes") or {}):
        raise Unreadable("its prerequisite_hashes does not map file names to hashes")
    return fields


def _check_depth(text: str) -> None:
    """Refuse deep nesting before the JSON parser, which is recursive, meets it."""
    depth = 0
    for token in _STRING_OR_BRACKET.findall(text):
        if token in ("[", "{"):
            depth += 1
        elif token in ("]", "}"):
            depth -= 1
        if depth > DEPTH_LIMIT:
            raise Unreadable(f"it is nested deeper than the limit of {DEPTH_LIMIT}")


def _is_string_mapping(value: object) -> bool:
    return isinstance(value, dict) and all(isinstance(item, str) for item in value.values())
