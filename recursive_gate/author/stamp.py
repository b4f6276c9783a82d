"""Writes the lock fields into a document, in the plain form that the workflows' own tools read."""

from __future__ import annotations

import re

from recursive_gate.documents import header
from recursive_gate.documents.header import ParsedDocument
from recursive_gate.documents.text import encoding_of, lock_hash, to_text

# One line with its ending, such as "text\r\n", or a last line that has none.
_LINE = re.compile(r"[^\r\n]*+(?:\r\n|\r|\n)|[^\r\n]++")
# A template's value for a lock field: "pending", "TBD", "<sha256>", "YYYY-MM-DD", or nothing.
_PLACEHOLDER = re.compile(r"(?i:pending|tbd|<.*>|y{4}-.*)?")
# Stands in for the hash until that is known. No readable document contains it.
_HASH_SLOT = "\0"


def stamp(data: bytes, time: str, new_header: str = "") -> tuple[bytes, str]:
    """Return the locked document as UTF-8, and its hash.

    The lock fields replace the `Status` line. If there is none they follow the `Run` and `Phase`
    lines, and if those are missing too they go at the top, below `new_header`.

    A byte order mark is dropped, because the workflows' tools disagree on whether to hash it.
    """
    byte_order_mark, encoding = encoding_of(data)
    lines = _LINE.findall(data[len(byte_order_mark) :].decode(encoding))
    parsed = header.parse(to_text(data))

    status_lines = _workflow_status_lines(parsed)
    if status_lines:
        insert_at = status_lines[0]
        fields = _lock_fields(time, in_front_matter=insert_at <= parsed.front_matter_lines)
    else:
        insert_at = _last_header_line(parsed) + 1
        fields = _lock_fields(time, in_front_matter=False)
        if insert_at == parsed.front_matter_lines + 1:
            fields = f"{new_header}{fields}\n"

    removed = {*status_lines, *_old_lock_lines(parsed)}
    text = _splice(lines, removed, insert_at, fields)
    digest = lock_hash(text.replace("\r\n", "\n").replace("\r", "\n"))
    return text.replace(_HASH_SLOT, digest).encode(), digest


def discards_text(data: bytes) -> bool:
    """Return whether `stamp` would replace a line such as `Status: DRAFT until Ann replies`."""
    parsed = header.parse(to_text(data))
    for name in ("status", "lockedat", "lockhash"):
        for field in parsed.fields_named(name):
            if field.items and len(field.items[0].split()) > 1:
                return True
    return False


def _workflow_status_lines(parsed: ParsedDocument) -> list[int]:
    """Return the line numbers of the status fields that belong to the workflow."""
    numbers = []
    for field in parsed.fields_named("status"):
        # Front matter may have a `status` with another meaning, such as `stable`.
        in_front_matter = field.line <= parsed.front_matter_lines
        if not in_front_matter or field.value.upper() in ("DRAFT", "LOCKED", ""):
            numbers.append(field.line)
    return numbers


def _last_header_line(parsed: ParsedDocument) -> int:
    """Return the number of the last line that is front matter, or a `Run` or `Phase` field."""
    last = parsed.front_matter_lines
    for field in parsed.fields:
        if field.name in ("run", "phase"):
            last = max(last, field.line)
    return last


def _lock_fields(time: str, in_front_matter: bool) -> str:
    if in_front_matter:
        return f"Status: LOCKED\nLockedAt: {time}\nLockHash: {_HASH_SLOT}\n"
    return f"Status: `LOCKED`\nLockedAt: `{time}`\nLockHash: `{_HASH_SLOT}`\n"


def _old_lock_lines(parsed: ParsedDocument) -> list[int]:
    """Return the line numbers of the `LockedAt` and `LockHash` fields to remove.

    Those in the header always go. One in the body goes if it is a placeholder, or is part of a
    faulty lock that is being replaced.
    """
    prose_lines = parsed.markdown.prose.split("\n")
    was_locked = any(field.value.upper() == "LOCKED" for field in parsed.fields_named("status"))

    numbers = []
    for name in ("lockedat", "lockhash"):
        header_fields = parsed.fields_named(name)
        numbers += [field.line for field in header_fields]
        is_faulty_lock = was_locked and not header_fields

        for field in header.lock_fields_anywhere(parsed.markdown, name):
            line = prose_lines[field.line]
            has_only_the_field = line.startswith("Lock") and len(line.split()) <= 2
            if has_only_the_field and (is_faulty_lock or _PLACEHOLDER.fullmatch(field.value)):
                numbers.append(field.line)
    return numbers


def _splice(lines: list[str], removed: set[int], insert_at: int, addition: str) -> str:
    """Return the lines without those in `removed`, and with `addition` before line `insert_at`."""
    line_end = "\n"
    if lines and lines[0].endswith("\r\n"):
        line_end = "\r\n"

    before = []
    after = []
    for number, line in enumerate(lines, 1):
        if number in removed:
            continue
        if number < insert_at:
            before.append(line)
        else:
            after.append(line)

    if before and not before[-1].endswith(("\n", "\r")):
        before.append(line_end)
    return "".join([*before, addition.replace("\n", line_end), *after])
