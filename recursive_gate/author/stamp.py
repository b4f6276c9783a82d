"""Writes the lock fields into a text, in the plain form that the workflows' own tools read."""

from __future__ import annotations

import re

from recursive_gate.documents import header
from recursive_gate.documents.header import Parsed
from recursive_gate.documents.text import encoding_of, lock_hash, to_text

_LINE = re.compile(r"[^\r\n]*+(?:\r\n|\r|\n)|[^\r\n]++")
_PLACEHOLDER = re.compile(r"(?i:pending|tbd|<.*>|y{4}-.*)?")


def stamp(data: bytes, time: str, new_header: str = "") -> tuple[bytes, str]:
    """The locked document as UTF-8, and its hash. `new_header` goes above the fields of a document that has no header.

    A byte order mark is dropped, because the workflows' tools disagree on whether to hash it.
    """
    mark, encoding = encoding_of(data)
    lines = _LINE.findall(data[len(mark) :].decode(encoding))
    end = "\r\n" if lines and lines[0].endswith("\r\n") else "\n"
    parsed = header.parse(to_text(data))
    front_matter_lines = parsed.front_matter_lines
    statuses = [field.line for field in parsed.named("status") if _is_the_workflows(field, front_matter_lines)]

    quote = "" if statuses and statuses[0] <= front_matter_lines else "`"
    fields = f"Status: {quote}LOCKED{quote}\nLockedAt: {quote}{time}{quote}\nLockHash: {quote}\0{quote}\n"
    if statuses:
        place = statuses[0]
    else:
        named = [field.line for field in parsed.fields if field.name in ("run", "phase")]
        place = max([front_matter_lines, *named]) + 1
        if place == front_matter_lines + 1:
            fields = f"{new_header}{fields}\n"

    dropped = {*statuses, *_old_lock_lines(parsed)}
    kept = [(number, line) for number, line in enumerate(lines, 1) if number not in dropped]
    before = "".join(line for number, line in kept if number < place)
    after = "".join(line for number, line in kept if number >= place)
    if before and not before.endswith(("\n", "\r")):
        before += end
    text = before + fields.replace("\n", end) + after
    digest = lock_hash(text.replace("\r\n", "\n").replace("\r", "\n"))
    return text.replace("\0", digest).encode(), digest


def loses_words(data: bytes) -> bool:
    """Whether a line that `stamp` replaces says more than its one value."""
    parsed = header.parse(to_text(data))
    replaced = (field for name in ("status", "lockedat", "lockhash") for field in parsed.named(name))
    return any(len(field.items[0].split()) > 1 for field in replaced if field.items)


def _is_the_workflows(field: header.Field, front_matter_lines: int) -> bool:
    """Front matter may have a `status` of its own, such as `stable`."""
    return field.line > front_matter_lines or field.value.upper() in ("DRAFT", "LOCKED", "")


def _old_lock_lines(parsed: Parsed) -> list[int]:
    """The header's; and in the body, placeholders and the fields of a faulty lock that is being replaced."""
    prose = parsed.markdown.prose.split("\n")
    was_locked = any(field.value.upper() == "LOCKED" for field in parsed.named("status"))
    lines = []
    for name in ("lockedat", "lockhash"):
        lines += [field.line for field in parsed.named(name)]
        for field in header.lock_fields_anywhere(parsed.markdown, name):
            is_bare = prose[field.line].startswith("Lock") and len(prose[field.line].split()) <= 2
            if is_bare and ((was_locked and not parsed.named(name)) or _PLACEHOLDER.fullmatch(field.value)):
                lines.append(field.line)
    return lines
