"""Refuses a document that is so large that reading it would stall the gate.

Reading takes time for each line, more for each block, and most for each character of prose. A
pasted log in a code fence is cheap, so it may be far larger than the rest.
"""

from __future__ import annotations

from recursive_gate.documents.blocks import BlockKind, BlockReader
from recursive_gate.documents.text import TEXT_LIMIT, TOO_LARGE
from recursive_gate.errors import Unreadable

# Each heading, list item, table row, code fence and line of a paragraph counts as one block.
BLOCK_LIMIT = 20_000
PROSE_LIMIT = 1 << 20  # The characters outside code fences.
LINE_LIMIT = 100_000  # The lines of any kind.


def check_size_limits(text: str) -> None:
    """Raise Unreadable if a document is past a limit. An ordinary one is not even parsed."""
    line_count = text.count("\n")
    if line_count < BLOCK_LIMIT and len(text) <= PROSE_LIMIT:
        return

    if len(text) > TEXT_LIMIT:
        raise Unreadable(TOO_LARGE)

    # The first item stands for line 0, so that the blocks get their usual line numbers.
    lines = ["", *text.split("\n", LINE_LIMIT)[:LINE_LIMIT]]
    _check_blocks(lines)
    if line_count > LINE_LIMIT:
        raise Unreadable(f"it is longer than the limit of {LINE_LIMIT:,} lines", LINE_LIMIT + 1)


def _check_blocks(lines: list[str]) -> None:
    reader = BlockReader(lines)
    block_count = 0
    prose_length = 0
    next_line = 0
    while next_line < len(lines):
        blocks, next_line = reader.read(next_line)
        for block in blocks:
            counted_lines = block.lines
            if block.kind is BlockKind.FENCE:
                counted_lines = block.lines[:1]
            block_count += len(counted_lines)
            # The block's own lines lack their indentation, which takes time too.
            prose_length += sum(map(len, lines[block.line : block.line + len(counted_lines)]))

            if block_count > BLOCK_LIMIT:
                cause = f"it goes past the limit of {BLOCK_LIMIT:,} blocks"
                raise Unreadable(f"{cause} (headings, items, rows and lines of text)", block.line)
            if prose_length > PROSE_LIMIT:
                cause = "its text outside code fences goes past the limit of 1 MiB"
                raise Unreadable(cause, block.line)
