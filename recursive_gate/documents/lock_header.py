"""Reads a document's status, and verifies its LockHash and LockedAt."""

from __future__ import annotations

import re
from datetime import datetime
from typing import NamedTuple

from recursive_gate.documents.document import DRAFT, LOCKED, Fault
from recursive_gate.documents.header import Field, ParsedDocument, lock_fields_anywhere
from recursive_gate.documents.text import BOM, lock_hash

_SHA256 = re.compile(r"[0-9a-fA-F]{64}")
_WORD = re.compile(r"[^\W_]+")
# Trying a LockHash means hashing the whole text, so only the last few in the body are tried.
_MAX_HASHES_TRIED = 4
_MAX_STATUS_LENGTH = 40
_MAX_QUOTED_LENGTH = 80


class LockCheck(NamedTuple):
    """The result of verifying a lock."""

    hashes: tuple[str, ...]  # The hashes that were computed for the text.
    fault: Fault = Fault.NONE
    cause: str = ""
    line: int | None = None


def read_status(parsed: ParsedDocument) -> tuple[str, int | None]:
    """Return the document's status in capitals and its line, or ("", None) if it has none."""
    fields = [field for field in parsed.fields_named("status") if field.value]
    if not fields:
        return _status_outside_header(parsed)
    # If the header gives several, the strongest counts.
    for status in (LOCKED, DRAFT):
        for field in fields:
            if _status_word(field) == status:
                return status, field.line
    return _status_word(fields[0]), fields[0].line


def _status_outside_header(parsed: ParsedDocument) -> tuple[str, int | None]:
    hash_fields = lock_fields_anywhere(parsed.markdown, "lockhash")
    if any(_SHA256.fullmatch(field.value) for field in hash_fields):
        for field in lock_fields_anywhere(parsed.markdown, "status"):
            if _status_word(field) == LOCKED:
                return "LOCKED outside the header", field.line
    return "", None


def _status_word(field: Field) -> str:
    word = _WORD.search(field.value)
    status = word[0] if word else field.value
    return status[:_MAX_STATUS_LENGTH].upper()


def verify_lock(text: str, parsed: ParsedDocument, status_line: int | None) -> LockCheck:
    """Check that a locked document has a LockHash that matches, and a valid LockedAt.

    A missing field is reported at `status_line`.
    """
    check = _verify_hash(text, _lock_fields(parsed, "lockhash"), status_line)
    if check.fault:
        return check

    times = _lock_fields(parsed, "lockedat")
    if not times:
        return LockCheck(check.hashes, Fault.MALFORMED, "it has no LockedAt", status_line)
    if not any(_is_iso_time(field.value) for field in times):
        cause = f"its LockedAt is `{times[0].value[:_MAX_QUOTED_LENGTH]}`, not an ISO 8601 time"
        return LockCheck(check.hashes, Fault.MALFORMED, cause, times[0].line)
    return check


def _verify_hash(text: str, fields: list[Field], status_line: int | None) -> LockCheck:
    if not fields:
        return LockCheck((lock_hash(text),), Fault.MALFORMED, "it has no LockHash", status_line)
    well_formed = [field for field in fields if _SHA256.fullmatch(field.value)]
    if not well_formed:
        cause = f"its LockHash is `{fields[0].value[:_MAX_QUOTED_LENGTH]}`, not a SHA-256 hash"
        return LockCheck((lock_hash(text),), Fault.MALFORMED, cause, fields[0].line)

    for field in well_formed[-_MAX_HASHES_TRIED:]:
        stated = field.value.lower()
        plain = lock_hash(text, field.line)
        if stated == plain:
            return LockCheck((plain,))
        # Python tools hash a byte order mark, and an editor may have dropped it since.
        with_bom = lock_hash(BOM + text, field.line)
        if stated == with_bom:
            return LockCheck((plain, with_bom))
    return LockCheck((plain, with_bom), Fault.MISMATCH, line=well_formed[-1].line)


def _lock_fields(parsed: ParsedDocument, name: str) -> list[Field]:
    """Return the header's first field with this name, or else all such fields in the body."""
    return parsed.fields_named(name)[:1] or lock_fields_anywhere(parsed.markdown, name)


def _is_iso_time(value: str) -> bool:
    try:
        datetime.fromisoformat(value.upper().removesuffix("UTC").removesuffix("GMT").strip())
    except ValueError:
        return False
    return True
