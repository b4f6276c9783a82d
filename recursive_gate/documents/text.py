"""Decodes bytes to text, and hashes text."""

from __future__ import annotations

import codecs
import hashlib
import re

from recursive_gate.errors import Unreadable

DOCUMENT_LIMIT = 16 << 20  # The size of a file that is loaded at all, such as to restore it.
TEXT_LIMIT = 4 << 20  # The length of a Markdown document that is parsed.
TOO_LARGE = "it is larger than the limit of 4 MiB"
DATA_LIMIT = 1 << 20  # The size of YAML or JSON.
DEPTH_LIMIT = 50  # How deeply lists, YAML and JSON can nest.
BOM = "\ufeff"

# "LockHash:" and the rest of its line.
_HASH_FIELD = re.compile(r"LockHash:[^\n]*+\n?")
# UTF-32 comes before UTF-16, because its little-endian mark starts with UTF-16's.
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)


def encoding_of(data: bytes) -> tuple[bytes, str]:
    """Return the byte order mark, which may be empty, and the name of the encoding."""
    for mark, encoding in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return mark, encoding
    return b"", "utf-8"


def to_text(data: bytes) -> str:
    """Return the text with LF line endings and no byte order mark, or raise Unreadable."""
    mark, encoding = encoding_of(data)
    try:
        text = data[len(mark) :].decode(encoding)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise Unreadable(f"it is not valid {encoding.upper()} text", line) from None
    if "\0" in text:
        raise Unreadable("it holds NUL bytes, so it is binary or UTF-16 without a byte order mark")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text


def sha256(text: str) -> str:
    """Return the SHA-256 hash of the text in UTF-8, as hexadecimal digits."""
    return hashlib.sha256(text.encode("utf-8", "surrogatepass")).hexdigest()


def lock_hash(text: str, own_line: int | None = None) -> str:
    """Return the workflow's hash of a text, which leaves out the lines that start "LockHash:".

    `own_line` is the number of one more line to leave out. That is the hash field itself, which
    may be spelled in another way, such as "- **Lock hash:**".
    """
    if own_line is not None:
        lines = text.split("\n", own_line)
        lines[own_line - 1] = "LockHash:"
        text = "\n".join(lines)

    pieces = []
    copied_to = 0
    previous_end = 0
    for field in _HASH_FIELD.finditer(text):
        # Each match takes the rest of its line, so a new line starts at `previous_end`.
        newline = text.rfind("\n", previous_end, field.start())
        line_start = max(newline + 1, previous_end)
        if not text[line_start : field.start()].strip(" \t"):
            pieces.append(text[copied_to:line_start])
            copied_to = field.end()
        previous_end = field.end()
    return sha256("".join(pieces) + text[copied_to:])
