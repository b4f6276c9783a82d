"""Reads, compares, repairs and amends documents that have no lock header."""

from __future__ import annotations

import hashlib
from collections.abc import Callable
from difflib import SequenceMatcher

from recursive_gate.documents.comparison import compare
from recursive_gate.documents.document import Document, Outline, unreadable_document
from recursive_gate.documents.forms import Form
from recursive_gate.documents.normalization import normalize, wording
from recursive_gate.documents.parts import Parts
from recursive_gate.documents.text import sha256, to_text
from recursive_gate.errors import Unreadable

# Diffing lines takes quadratic time. Beyond this many pairs, the whole sealed text is put back.
_MAX_LINE_PAIRS = 4_000_000


def read_outline(data: bytes, form: Form) -> Document:
    """Parse a document. Its digest covers only the part that seals."""
    try:
        text = to_text(data)
        if text.startswith("version https://git-lfs."):
            raise Unreadable("it is a Git LFS pointer, not the text")
        parts = Parts(text, form)
    except Unreadable as error:
        return unreadable_document(hashlib.sha256(data).hexdigest(), error.cause, error.line)

    digest_text = parts.digest_text
    outline = Outline(
        has_sealed_part=bool(digest_text),
        amendments=_normalized_amendments(parts),
        is_ticked=parts.is_ticked,
        list_digest=_file_list_digest(parts),
        sealed_hash=sha256(parts.sealed_text.strip()),
        appended_hash=sha256(parts.appended_text.strip()),
    )
    return Document(sha256(digest_text), parts.status, outline=outline)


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
    return compare(Parts(sealed, form), Parts(proposed, form)).keeps_seal


def restore_sealed_parts(form: Form, sealed: str, present: str) -> str:
    """Return `present` with its sealed parts put back, and its allowed edits kept."""
    old = Parts(sealed, form)
    new = Parts(present, form)
    comparison = compare(old, new)
    if comparison.keeps_seal:
        return present
    amendments_source = new if comparison.keeps_amendments else old

    # The first repair leaves lines alone that look merely formatted, and the second does not.
    bodies = [present]
    if not comparison.keeps_text:
        bodies = [_restore_sealed_lines(old, new, simplify) for simplify in (normalize, wording)]

    # An edit can break the very structure that tells the parts apart, and then a repair fails.
    # The next try keeps only the new amendments, and the last resort keeps nothing.
    for body in (*bodies, sealed):
        text = _replace_amendments(Parts(body, form), amendments_source)
        if compare(old, Parts(text, form)).keeps_seal:
            return text
    return sealed


def _restore_sealed_lines(old: Parts, new: Parts, simplify: Callable[[str], str]) -> str:
    """Return the new text, with the old line in place of each that differs once simplified."""
    old_indexes, old_keys = _comparable_lines(old, simplify)
    new_indexes, new_keys = _comparable_lines(new, simplify)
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


def _comparable_lines(parts: Parts, simplify: Callable[[str], str]) -> tuple[list[int], list[str]]:
    """Return the indexes of the sealed lines, and their simplified texts."""
    indexes = []
    keys = []
    for index, line in enumerate(parts.sealed):
        if line is None:
            continue
        key = simplify(line)
        # Blank lines are included, so that a restored paragraph is still a paragraph of its own.
        if key or not line.strip():
            indexes.append(index)
            keys.append(key)
    return indexes, keys


def _replace_amendments(parts: Parts, source: Parts) -> str:
    """Return the text of `parts`, with the amendments of `source` in place of its own."""
    if wording(source.appended_text) == wording(parts.appended_text):
        return "\n".join(parts.lines)

    amendment_lines: set[int] = set()
    for lines in parts.appended:
        amendment_lines.update(lines)
    body = [line for index, line in enumerate(parts.lines) if index not in amendment_lines]

    sections = ["\n".join(body).rstrip()]
    for lines in source.appended:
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
