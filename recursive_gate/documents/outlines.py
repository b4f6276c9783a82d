"""Reads, compares and mends documents that git alone seals."""

from __future__ import annotations

import hashlib
from difflib import SequenceMatcher

from recursive_gate.documents.document import Document, Outline, unreadable
from recursive_gate.documents.forms import Form, keeps_amendments
from recursive_gate.documents.parts import Parts, normalize
from recursive_gate.documents.text import sha256, to_text
from recursive_gate.errors import Unreadable

# Matching lines is quadratic. Beyond this many pairs, the whole sealed text is put back.
_PAIRS_MATCHED = 4_000_000


def read_outline(data: bytes, form: Form) -> Document:
    """The digest is of the part that seals, so whatever may change leaves it alone."""
    try:
        text = to_text(data)
        if text.startswith("version https://git-lfs."):
            raise Unreadable("it is a Git LFS pointer, not the text")
        parts = Parts(text, form)
    except Unreadable as error:
        return unreadable(hashlib.sha256(data).hexdigest(), error.cause, error.line)
    agreed = normalize(parts.sealed_text)
    listed = "".join(line for lines in parts.lists for line in parts.lines[lines.start : lines.stop])
    if listed:
        listed += "".join(block for block in parts.amendment_blocks if block.lstrip().startswith("- `"))
    outline = Outline(
        has_sealed_part=bool(agreed),
        amendments=_amendments(parts),
        is_ticked=parts.is_ticked,
        list_digest=sha256(normalize(listed))[:16] if listed else "",
    )
    return Document(sha256(agreed), parts.status, outline=outline)


def _amendments(parts: Parts) -> tuple[str, ...]:
    return tuple(map(normalize, parts.amendment_blocks))


def keeps_seal(form: Form, sealed: str, proposed: str) -> bool:
    """Whether a document that sealed as one text may become the other."""
    return _keeps(Parts(sealed, form), Parts(proposed, form))


def _keeps(old: Parts, new: Parts) -> bool:
    if normalize(old.sealed_text) != normalize(new.sealed_text):
        return False
    return keeps_amendments(_amendments(old), _amendments(new))


def restore_sealed_parts(form: Form, sealed: str, present: str) -> str:
    """`present` with its sealed parts put back, and all that may change left as it is."""
    old, new = Parts(sealed, form), Parts(present, form)
    amending = new if keeps_amendments(_amendments(old), _amendments(new)) else old
    is_whole = normalize(old.sealed_text) == normalize(new.sealed_text)
    # An edit can spoil the very structure that tells the parts apart. Then less of it is kept.
    for body in (present if is_whole else _line_by_line(old, new), sealed):
        parts = Parts(body, form)
        text = _with_amendments_of(amending, parts)
        if _keeps(old, parts if text == body else Parts(text, form)):
            return text
    return sealed


def _line_by_line(old: Parts, new: Parts) -> str:
    old_numbers, old_keys = _sealed_lines(old)
    new_numbers, new_keys = _sealed_lines(new)
    if not new_keys or len(old_keys) * len(new_keys) > _PAIRS_MATCHED:
        return "\n".join(old.lines)
    lines = [[line] for line in new.lines]
    for action, old_from, old_to, new_from, new_to in SequenceMatcher(None, old_keys, new_keys, False).get_opcodes():
        if action == "equal":
            continue
        put_back = [old.lines[number] for number in old_numbers[old_from:old_to]]
        for number in new_numbers[new_from:new_to]:
            lines[number] = []
        if new_from < new_to or new_from == 0:
            lines[new_numbers[new_from]][:0] = put_back
        else:
            lines[new_numbers[new_from - 1]] += put_back
    return "\n".join(line for group in lines for line in group)


def _sealed_lines(parts: Parts) -> tuple[list[int], list[str]]:
    """The number and the essence of each. Blank lines count, so that a paragraph comes back as one."""
    pairs = [(number, line, normalize(line)) for number, line in enumerate(parts.sealed) if line is not None]
    counted = [(number, key) for number, line, key in pairs if key or not line.strip()]
    return [number for number, _ in counted], [key for _, key in counted]


def _with_amendments_of(source: Parts, parts: Parts) -> str:
    if _amendments(source) == _amendments(parts):
        return "\n".join(parts.lines)
    dropped = {number for lines in parts.amendments for number in lines}
    body = "\n".join(line for number, line in enumerate(parts.lines) if number not in dropped)
    sections = ["\n".join(source.lines[lines.start : lines.stop]).rstrip() for lines in source.amendments]
    return "\n\n".join([body.rstrip(), *sections]) + "\n"


def amended(form: Form, text: str, entry: str) -> str:
    """`text` with `entry` at the end of its Amendments, which it gains if it has none."""
    parts = Parts(text, form)
    if not parts.amendments:
        return f"{text.rstrip()}\n\n## Amendments\n\n{entry}\n"
    end = parts.amendments[-1].stop
    before, after = "\n".join(parts.lines[:end]).rstrip(), "\n".join(parts.lines[end:])
    return f"{before}\n\n{entry}\n" + (f"\n{after}" if after else "")
