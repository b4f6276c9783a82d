"""What an addendum says: its reason, and the correction that it makes."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from recursive_gate.documents import header
from recursive_gate.documents.blocks import BlockKind
from recursive_gate.documents.header import Parsed
from recursive_gate.documents.markdown import Markdown, Section
from recursive_gate.documents.statements import statements

_GENERATED_NOTE = re.compile(r"Corrects `[^`]++`, which stays as it was locked|Lists work that lands before `")
# What `addendum` writes where it is given no message.
_STOCK_SENTENCE = re.compile(
    r"`[^`]++` was edited after it was locked\. The edit is recorded here instead\."
    r"|This corrects the file list of `[^`]++`\."
    r"|This part of the plan lands ahead of the rest\."
)
_CONTENT = "addendum content"
_REASON_TITLES = ("why", "reason", "rationale")
_NOT_REASONS = (
    "todo", "correction", "files changed", "files not changed", "coverage gate", "approval gate", "traceability",
)  # fmt: skip
# A shorter scope note is a title.
_WORDS_IN_A_SENTENCE = 6
_LONGEST_REASON = 2000


class Amendment(NamedTuple):
    reason: str  # On one line. Empty if it gives none.
    correction: tuple[str, ...]  # Unified diff lines.
    is_generated: bool


def read_amendment(text: str) -> Amendment:
    """Raises Unreadable for a text that is past a limit."""
    parsed = header.parse(text)
    note = " ".join(parsed.items("scopenote")).strip()
    is_generated = bool(_GENERATED_NOTE.match(note))
    reason = _added_to_the_form(parsed.markdown) if is_generated else _written_freely(parsed, note)
    return Amendment(reason[:_LONGEST_REASON], _correction(parsed.markdown), is_generated)


def _added_to_the_form(markdown: Markdown) -> str:
    return " ".join(sentence for section in _own_sections(markdown) for sentence in _sentences(markdown, section))


def _written_freely(parsed: Parsed, note: str) -> str:
    markdown = parsed.markdown
    if reason := _first_sentence(markdown, markdown.under(*_REASON_TITLES)):
        return reason
    if len(note.split()) >= _WORDS_IN_A_SENTENCE:
        return note
    sections = [*markdown.under(_CONTENT), *_own_sections(markdown)]
    return _first_sentence(markdown, [section for section in sections if section.start >= parsed.end]) or note


def _own_sections(markdown: Markdown) -> list[Section]:
    return [section for section in markdown.sections if section.title not in _NOT_REASONS]


def _first_sentence(markdown: Markdown, sections: list[Section]) -> str:
    said = (sentence for section in sections for sentence in _sentences(markdown, section))
    return next((sentence for sentence in said if not sentence.endswith(":")), "")


def _sentences(markdown: Markdown, section: Section) -> Iterator[str]:
    for statement in statements(markdown.blocks(section)):
        words = " ".join(_STOCK_SENTENCE.sub("", statement.text).split())
        if statement.kind is BlockKind.PARAGRAPH and any(char.isalnum() for char in words):
            yield words


def _correction(markdown: Markdown) -> tuple[str, ...]:
    for section in markdown.under("correction", whole=True):
        for block in markdown.blocks(section):
            if block.kind is BlockKind.FENCE and block.lines[0].endswith("diff"):
                # As written: a block's own lines have lost the space that marks context.
                lines = markdown.lines[block.line + 1 : block.line + len(block.lines)]
                return tuple(line for line in lines if not line or line.startswith(("@@", "-", "+", " ")))
    return ()
