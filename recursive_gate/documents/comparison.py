"""Decides whether a later version of a document without a lock header keeps its seal.

Two texts that differ only in boxes and white space are the same, and need no parser. Any others are
compared as parsed Markdown.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from recursive_gate.documents.cross_references import without_own_numbers
from recursive_gate.documents.forms import Comparison, Form
from recursive_gate.documents.normalization import wording
from recursive_gate.documents.parts import Parts, is_placeholder
from recursive_gate.documents.text import sha256
from recursive_gate.errors import Unreadable

if TYPE_CHECKING:
    from recursive_gate.documents.rendering import Rendering

# In a longer text only boxes and white space may change, because parsing it would take too long.
PARSING_LIMIT = 200_000
# The same holds for a text with more of any of these characters, which cost the parser most.
_CHARACTER_LIMITS = {"\n": 10_000, "|": 10_000, "*": 10_000, "_": 10_000, "[": 2_000}


def compare(old: Parts, new: Parts) -> Comparison:
    """Return what `new` keeps of `old`, which is the sealed version."""
    form = old.form
    old_text, new_text = _sealed_texts(old, new)
    old_blocks, new_blocks = _comparable_appended_blocks(old, new)
    comparison = Comparison(
        keeps_text=_says_the_same(old_text, new_text, form),
        keeps_amendments=_is_subsequence(old_blocks, new_blocks),
        adds_amendments=len(new_blocks) > len(old_blocks),
    )
    if comparison.keeps_seal or form.sections:
        return comparison

    # The parts that may change are found line by line, so wrapping can move words in or out.
    if _says_the_same(old.ranges.text, new.ranges.text, form):
        return Comparison()
    return comparison


def subtle_change(old: Parts, new: Parts) -> str:
    """Return what an allowed edit changed, if that may still change the meaning, or else "".

    Example: "the white space or a box in code or a table", for Python that lost its indentation.
    """
    old_text, new_text = _sealed_texts(old, new)
    # Amendments that are new have no earlier version to differ from.
    if not new.appended_text.startswith(old.appended_text.rstrip()):
        old_text += f"\n\n{old.appended_text}"
        new_text += f"\n\n{new.appended_text}"
    if old_text.strip() == new_text.strip():
        return ""

    try:
        before = _render(old_text, old.form)
        after = _render(new_text, new.form)
    except Unreadable:
        return "the white space or a box"
    if not _is_subsequence(before.code_and_cells, after.code_and_cells):
        return "the white space or a box in code or a table"
    if not _is_subsequence(before.external_links, after.external_links):
        return "a link to another site"
    return ""


def meaning_hash(parts: Parts) -> str:
    """Return a hash of the sealed part and the amendments that a formatter does not change."""
    text = "\n\n".join((parts.sealed_text, *parts.amendment_blocks))
    try:
        rendering = _render(text, parts.form)
    except Unreadable:
        return sha256(wording(text))
    return sha256("\n".join((rendering.text, *sorted(rendering.hidden))))


def _sealed_texts(old: Parts, new: Parts) -> tuple[str, str]:
    if old.form.links_to:
        return without_own_numbers(old.ranges, new.ranges, old.sealed_text, new.sealed_text)
    return old.sealed_text, new.sealed_text


def _says_the_same(old: str, new: str, form: Form) -> bool:
    """Return whether two texts differ only in boxes, white space or formatting."""
    if wording(old) == wording(new):
        return True
    try:
        before = _render(old, form)
        after = _render(new, form)
    except Unreadable:
        return False
    # A formatter may drop what no page shows. Adding any would hide words from the reviewer.
    return before.text == after.text and after.hidden <= before.hidden


def _comparable_appended_blocks(old: Parts, new: Parts) -> tuple[list[str], list[str]]:
    """Return the blocks under Amendments and the like, for each version."""
    old_blocks = [wording(block) for block in old.appended_blocks]
    new_blocks = [wording(block) for block in new.appended_blocks]
    if new_blocks[: len(old_blocks)] == old_blocks:
        return old_blocks, new_blocks
    if " ".join(old_blocks) == " ".join(new_blocks):
        return old_blocks, old_blocks

    try:
        return _rendered_appended_blocks(old), _rendered_appended_blocks(new)
    except Unreadable:
        return [" ".join(old_blocks)], [" ".join(new_blocks)]


def _rendered_appended_blocks(parts: Parts) -> list[str]:
    # The blank line keeps a rule at the start from being read as front matter.
    rendering = _render(f"\n{parts.appended_text}", parts.form)
    blocks = [block for block in rendering.blocks if not is_placeholder(block)]
    return blocks + sorted(rendering.hidden)


def _is_subsequence(old: Sequence[str], new: Sequence[str]) -> bool:
    # New blocks may come between old ones, as they do when two branches have each added one.
    remaining = iter(new)
    return all(block in remaining for block in old)


def is_within_parsing_limits(text: str) -> bool:
    """Return whether the text is small enough to be compared as parsed Markdown."""
    if len(text) > PARSING_LIMIT:
        return False
    return all(text.count(mark) <= limit for mark, limit in _CHARACTER_LIMITS.items())


# A check compares an edit with its sealed text twice: to judge it, and later to show its diff.
@lru_cache(maxsize=64)
def _render(text: str, form: Form) -> Rendering:
    """Return the parsed text, or raise Unreadable if it is beyond the parser's limits."""
    if not is_within_parsing_limits(text):
        raise Unreadable("it is too long to parse")

    # Imported here, so that the parser is loaded only when sealed words differ.
    from recursive_gate.documents.rendering import Rendering

    return Rendering(text, with_link_targets=not form.links_to)
