"""Reads an addendum's reason, and the correction that it makes."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from recursive_gate.documents import header
from recursive_gate.documents.blocks import BlockKind
from recursive_gate.documents.header import ParsedDocument
from recursive_gate.documents.logical_lines import logical_lines
from recursive_gate.documents.markdown import Markdown, Section
from recursive_gate.documents.words import results as vocabulary

# The scope notes that the commands `addendum` and `abandon` write.
_GENERATED_NOTE = re.compile(
    r"Corrects `[^`]++`, which stays as it was locked"
    r"|Lists work that lands before `"
    r"|This run will not be finished\.$"
)
# What `addendum` writes if it is given no message.
_STOCK_SENTENCE = re.compile(
    r"`[^`]++` was edited after it was locked\. The edit is recorded here instead\."
    r"|This corrects the file list of `[^`]++`\."
    r"|This part of the plan lands ahead of the rest\."
)
# A scope note with fewer words is only a title.
_MIN_SENTENCE_WORDS = 6
_MAX_REASON_LENGTH = 2000


class AddendumContent(NamedTuple):
    """What an addendum says about the change that it records."""

    reason: str  # On one line. Empty if the addendum gives none.
    correction: tuple[str, ...]  # The lines of a unified diff.
    is_generated: bool  # One of those commands wrote it.


def read_addendum_content(text: str) -> AddendumContent:
    """Return what an addendum says. Raise Unreadable if the text is past a limit."""
    parsed = header.parse(text)
    scope_note = " ".join(parsed.items("scopenote")).strip()
    is_generated = bool(_GENERATED_NOTE.match(scope_note))
    if is_generated:
        # Whatever is not a stock sentence was written by the author.
        reason = " ".join(_paragraphs(parsed.markdown, _prose_sections(parsed.markdown)))
    else:
        reason = _handwritten_reason(parsed, scope_note)
    return AddendumContent(reason[:_MAX_REASON_LENGTH], _correction(parsed.markdown), is_generated)


def _handwritten_reason(parsed: ParsedDocument, scope_note: str) -> str:
    """Return the paragraph under "Why", or else the scope note, or else the first paragraph."""
    markdown = parsed.markdown
    reason = _first_paragraph(markdown, markdown.sections_titled(*vocabulary.REASON_TITLES))
    if reason:
        return reason
    if len(scope_note.split()) >= _MIN_SENTENCE_WORDS:
        return scope_note
    sections = markdown.sections_titled("addendum content") + _prose_sections(markdown)
    below_header = [section for section in sections if section.start >= parsed.header_end]
    return _first_paragraph(markdown, below_header) or scope_note


def _prose_sections(markdown: Markdown) -> list[Section]:
    skipped = vocabulary.NOT_REASON_TITLES
    return [section for section in markdown.sections if section.title not in skipped]


def _first_paragraph(markdown: Markdown, sections: list[Section]) -> str:
    """Return the first paragraph that does more than introduce a list."""
    for paragraph in _paragraphs(markdown, sections):
        if not paragraph.endswith(":"):
            return paragraph
    return ""


def _paragraphs(markdown: Markdown, sections: list[Section]) -> Iterator[str]:
    """Yield each paragraph and list item on one line, without the stock sentences."""
    for section in sections:
        for line in logical_lines(markdown.blocks(section)):
            if line.kind is not BlockKind.PARAGRAPH:
                continue
            text = " ".join(_STOCK_SENTENCE.sub("", line.text).split())
            if any(char.isalnum() for char in text):
                yield text


def _correction(markdown: Markdown) -> tuple[str, ...]:
    """Return the lines of the first diff under "Correction"."""
    for section in markdown.sections_titled("correction", whole=True):
        for block in markdown.blocks(section):
            if block.kind is BlockKind.FENCE and block.lines[0].endswith("diff"):
                # The block's own lines have lost the leading space that marks context.
                lines = markdown.lines[block.line + 1 : block.line + len(block.lines)]
                return tuple(line for line in lines if _is_diff_line(line))
    return ()


def _is_diff_line(line: str) -> bool:
    return not line or line.startswith(("@@", "-", "+", " "))
