"""Reads, compares, repairs and amends documents that have no lock header."""

from __future__ import annotations

import hashlib
from difflib import SequenceMatcher

from recursive_gate.documents.document import Document, Outline, unreadable_document
from recursive_gate.documents.forms import Form, keeps_amendments
from recursive_gate.documents.normalization import normalize
from recursive_gate.documents.parts import Parts
from recursive_gate.documents.text import sha256, to_text
from recursive_gate.errors import Unreadable

# Diffing lines takes quadratic time. Beyond this many pairs, the whole sealed text is put back.
_MAX_LINE_PAIRS = 4_000_000


def read_outline(data: bytes, form: Form) -> Document:
    """Parse a document. Its digest covers only the part that seals, so allowed edits keep it."""
    try:
        text = to_text(data)
        if text.startswith("version https://git-lfs."):
            raise Unreadable("it is a Git LFS pointer, not the text")
        parts = Parts(text, form)
    except Unreadable as error:
        return unreadable_document(hashlib.sha256(data).hexdigest(), error.cause, error.line)

    sealed_text = normalize(parts.sealed_text)
    outline = Outline(
        has_sealed_part=bool(sealed_text),
        amendments=_normalized_amendments(parts),
        is_ticked=parts.is_ticked,
        list_digest=_file_list_digest(parts),
    )
    return Document(sha256(sealed_text), parts.status, outline=outline)


def _normalized_amendments(parts: Parts) -> tuple[str, ...]:
    return tuple(normalize(block) for block in parts.amendment_blocks)


def _file_list_digest(parts: Parts) -> str:
    """Return a digest of the file lists and the files that amendments add, or "" without a list."""
    pieces = []
    for lines in parts.file_lists:
        pieces += parts.lines[lines.start : lines.stop]
    if not any(pieces):
        return ""

    for block in parts.amendment_blocks:
        if block.lstrip().startswith("- `"):
            pieces.append(block)
    return sha256(normalize("".join(pieces)))[:16]


def keeps_seal(form: Form, sealed: str, proposed: str) -> bool:
    """Return whether a document that was sealed as `sealed` may be changed to `proposed`."""
    return _is_allowed_edit(Parts(sealed, form), Parts(proposed, form))


def _is_allowed_edit(old: Parts, new: Parts) -> bool:
    return _has_same_sealed_text(old, new) and _has_old_amendments(old, new)


def _has_same_sealed_text(old: Parts, new: Parts) -> bool:
    return normalize(old.sealed_text) == normalize(new.sealed_text)


def _has_old_amendments(old: Parts, new: Parts) -> bool:
    return keeps_amendments(_normalized_amendments(old), _normalized_amendments(new))


def restore_sealed_parts(form: Form, sealed: str, present: str) -> str:
    """Return `present` with its sealed parts put back, and its allowed edits kept."""
    old = Parts(sealed, form)
    new = Parts(present, form)
    amendments_source = new if _has_old_amendments(old, new) else old

    repaired = present
    if not _has_same_sealed_text(old, new):
        repaired = _restore_sealed_lines(old, new)

    # An edit can break the very structure that tells the parts apart, and then the repair fails.
    # The second try keeps only the new amendments, and the last resort keeps nothing.
    for body in (repaired, sealed):
        parts = Parts(body, form)
        text = _replace_amendments(parts, amendments_source)
        if text != body:
            parts = Parts(text, form)
        if _is_allowed_edit(old, parts):
            return text
    return sealed


def _restore_sealed_lines(old: Parts, new: Parts) -> str:
    """Return the new text, with each sealed line that differs replaced by the old one."""
    old_indexes, old_keys = _comparable_lines(old)
    new_indexes, new_keys = _comparable_lines(new)
    if not new_keys or len(old_keys) * len(new_keys) > _MAX_LINE_PAIRS:
        return "\n".join(old.lines)

    # Each new line becomes a list of lines, so that no edit shifts the index of another.
    replacements = [[line] for line in new.lines]
    matcher = SequenceMatcher(None, old_keys, new_keys, autojunk=False)
    for action, old_start, old_stop, new_start, new_stop in matcher.get_opcodes():
        if action == "equal":
            continue
        old_lines = [old.lines[index] for index in old_indexes[old_start:old_stop]]
        for index in new_indexes[new_start:new_stop]:
            replacements[index] = []

        if new_start < new_stop or new_start == 0:
            index = new_indexes[new_start]
            replacements[index] = old_lines + replacements[index]
        else:
            # The old lines were deleted. They go back after the sealed line that preceded them.
            replacements[new_indexes[new_start - 1]] += old_lines

    lines = []
    for replacement in replacements:
        lines += replacement
    return "\n".join(lines)


def _comparable_lines(parts: Parts) -> tuple[list[int], list[str]]:
    """Return the indexes of the sealed lines, and their normalized texts."""
    indexes = []
    keys = []
    for index, line in enumerate(parts.sealed):
        if line is None:
            continue
        key = normalize(line)
        # Blank lines are included, so that a restored paragraph is still a paragraph of its own.
        if key or not line.strip():
            indexes.append(index)
            keys.append(key)
    return indexes, keys


def _replace_amendments(parts: Parts, source: Parts) -> str:
    """Return the text of `parts`, with the amendments of `source` in place of its own."""
    if _normalized_amendments(source) == _normalized_amendments(parts):
        return "\n".join(parts.lines)

    amendment_lines: set[int] = set()
    for lines in parts.amendments:
        amendment_lines.update(lines)
    body = [line for index, line in enumerate(parts.lines) if index not in amendment_lines]

    sections = ["\n".join(body).rstrip()]
    for lines in source.amendments:
        sections.append("\n".join(source.lines[lines.start : lines.stop]).rstrip())
    return "\n\n".join(sections) + "\n"


def append_amendment(form: Form, text: str, entry: str) -> str:
    """Return `text` with `entry` at the end of its Amendments section, which is added if needed."""
    parts = Parts(text, form)
    if not parts.amendments:
        return f"{text.rstrip()}\n\n## Amendments\n\n{entry}\n"

    end = parts.amendments[-1].stop
    before = "\n".join(parts.lines[:end]).rstrip()
    after = "\n".join(parts.lines[end:])
    if not after:
        return f"{before}\n\n{entry}\n"
    return f"{before}\n\n{entry}\n\n{after}"
