"""Bytes to text, and text to its hashes."""

from __future__ import annotations

import codecs
import hashlib
import re

from recursive_gate.errors import Unreadable

DOCUMENT_LIMIT = 16 << 20
DATA_LIMIT = 1 << 20
DEPTH_LIMIT = 50
BOM = "\ufeff"
_HASH_FIELD = re.compile(r"LockHash:[^\n]*+\n?")

# UTF-32's little-endian mark starts with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)


def encoding_of(data: bytes) -> tuple[bytes, str]:
    """The byte order mark, if any, and the encoding."""
    return next(((mark, name) for mark, name in _MARKS if data.startswith(mark)), (b"", "utf-8"))


def to_text(data: bytes) -> str:
    """The text with LF line ends and no byte order mark."""
    mark, encoding = encoding_of(data)
    try:
        text = data[len(mark) :].decode(encoding)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise Unreadable(f"it is not valid {encoding.upper()} text", line) from None
    if "\0" in text:
        raise Unreadable("it holds NUL bytes, so it is binary or UTF-16 without a byte order mark")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def sha256(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "surrogatepass")).hexdigest()


def lock_hash(text: str, own_line: int | None = None) -> str:
    """The workflow's hash: of everything but the `LockHash:` lines, and the hash field at line `own_line`."""
    if own_line is not None:
        lines = text.split("\n", own_line)
        lines[own_line - 1] = "LockHash:"
        text = "\n".join(lines)
    kept = []
    start = searched = 0
    for field in _HASH_FIELD.finditer(text):
        line_start = text.rfind("\n", searched, field.start()) + 1 or searched
        if not text[line_start : field.start()].strip(" \t"):
            kept.append(text[start:line_start])
            start = field.end()
        searched = field.end()
    return sha256("".join(kept) + text[start:])
