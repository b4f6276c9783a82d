"""Turns blocks into logical lines: the units in which an author says one thing.

That is not always how Markdown divides a text. Two fields on adjacent lines are one paragraph but
two logical lines, and a list item that wraps is one logical line.
"""

from __future__ import annotations

import re
from typing import NamedTuple

from recursive_gate.documents.blocks import Block, BlockKind
from recursive_gate.documents.inline import visible_text
from recursive_gate.documents.words.results import OPEN_BOXES

# "Files changed:", "**Files changed** (vs main):", or "**Files changed**" on a line of its own.
# The group is the label's name.
LABEL = re.compile(
    r"[*_]{0,3}+([A-Za-z][\w ,/'-]{1,80}+)"
    r"(?:\([^()]{0,80}+\))?+"  # A remark in brackets.
    r"(?:[*_]{0,3}+:[*_]{0,3}+(?=[\s`]|$)|(?:\*\*|__)\s*+$)"  # A colon, or the end of bold text.
)
# "[ ] " or "[x] ". The group is what is inside.
_CHECKBOX = re.compile(r"\[([ xX]?)\](?:[ \t]++|$)")
# "2. " or "- " where Markdown does not take it for a bullet, though the author meant one.
_STRAY_BULLET = re.compile(r"(?:[-*+\u2022]|[0-9]{1,9}+[.)])[ \t]++")
# "|---|", however malformed.
_TABLE_DIVIDER = re.compile(r"[-|: \t]++$")
# Rows that are further apart than this many lines belong to different tables.
_MAX_ROW_DISTANCE = 4

# The next line never continues a line that ends like this.
_FINAL_ENDINGS = (".", ":", "!", "  ", "\\", "; ")
# A line that starts like this usually stands alone.
_FRESH_START = re.compile(
    r"[^\w`(]"  # A symbol.
    r"|[A-Z][\w /-]{0,40}+:"  # "Status:"
    r"|[MADR]\s"  # "M src/a.py"
    r"|\S++$"  # A single word or path.
    r"|\S++ ++\|"  # "src/a.py | 12 ++--"
)


class LogicalLine(NamedTuple):
    """A list item or paragraph with its wrapped lines joined, a field, a row or a code block."""

    kind: BlockKind  # PARAGRAPH, HEADING, COLUMNS, ROW, FENCE or CODE.
    number: int  # The line on which it starts.
    text: str
    depth: int  # How many list items it is inside, counting itself.
    is_item: bool = False
    is_unticked: bool = False  # It has a checkbox that is not ticked.

    @property
    def is_code(self) -> bool:
        return self.kind is BlockKind.FENCE or self.kind is BlockKind.CODE

    @property
    def is_row(self) -> bool:
        return self.kind is BlockKind.COLUMNS or self.kind is BlockKind.ROW

    @property
    def outer_depth(self) -> int:
        """Return how many list items it is inside, not counting itself."""
        if self.is_item:
            return self.depth - 1
        return self.depth


def logical_lines(blocks: list[Block]) -> list[LogicalLine]:
    """Return the logical lines of the blocks, without the text that is not displayed."""
    joiner = _LineJoiner()
    for block in blocks:
        kind = block.kind
        text = "\n".join(block.lines)
        if block.opens_item and kind is BlockKind.PARAGRAPH and not _may_have_markup(text):
            joiner.add_plain_item(text, block)
        elif kind is BlockKind.FENCE or kind is BlockKind.CODE:
            joiner.add(LogicalLine(kind, block.line, text, block.depth))
        elif kind is BlockKind.COLUMNS or kind is BlockKind.ROW:
            joiner.add(LogicalLine(kind, block.line, visible_text(text), block.depth))
        elif kind is BlockKind.HEADING and len(block.lines) == 1 and ": " not in text:
            # Any other heading is probably some fields with a rule below them.
            text = visible_text(text)
            joiner.add(LogicalLine(kind, block.line, text, block.depth, block.opens_item))
        elif _may_have_text(kind, text):
            for index, source in enumerate(visible_text(text).split("\n")):
                joiner.add_source_line(source, block, index)
    return joiner.finish()


def _may_have_markup(text: str) -> bool:
    """Return whether an item may wrap, or have hidden text or a checkbox. Most do not."""
    if "\n" in text or "<" in text or "~" in text or "[" in text or "&" in text:
        return True
    return not text[:1].isascii()


def _may_have_text(kind: BlockKind, text: str) -> bool:
    if kind is BlockKind.COMMENT:
        return text.startswith("<!--")  # Text may follow it on its last line.
    return kind is not BlockKind.DEFINITION and kind is not BlockKind.RULE


class _LineJoiner:
    """Collects logical lines, and decides which source lines continue the one before."""

    def __init__(self) -> None:
        self._lines: list[LogicalLine] = []
        # By index into `_lines`. They are joined at the end, because joining one by one would be
        # quadratic.
        self._continuations: dict[int, list[str]] = {}
        self._previous_source = ""  # Empty if the next source line cannot continue it.

    def add(self, line: LogicalLine) -> None:
        """Add a logical line that nothing can continue."""
        self._lines.append(line)
        self._previous_source = ""

    def add_plain_item(self, text: str, block: Block) -> None:
        """Add a one-line item without markup. This is a fast path for `add_source_line`."""
        line = LogicalLine(BlockKind.PARAGRAPH, block.line, text.rstrip(), block.depth, True)
        self._lines.append(line)
        self._previous_source = text

    def add_source_line(self, source: str, block: Block, index: int) -> None:
        """Add line `index` of a block, as a new logical line or as more of the last one."""
        text = source.strip()
        number = block.line + index
        depth = block.depth
        is_item = block.opens_item and index == 0
        if not text and not is_item:
            return
        if text[:1] == "|":
            self._add_loose_row(text, number, depth)
            return

        is_in_paragraph = index > 0 or block.kind is BlockKind.LAZY
        if not is_item and (bullet := _STRAY_BULLET.match(text)):
            text = text[bullet.end() :]
            is_item = True
            depth += 1
        elif is_in_paragraph and self._continues_previous(text):
            self._continuations.setdefault(len(self._lines) - 1, []).append(text)
            self._previous_source = source
            return

        is_unticked = False
        if is_item and text[:1] == "[" and (checkbox := _CHECKBOX.match(text)):
            text = text[checkbox.end() :]
            is_unticked = not checkbox[1].strip()
        elif text and text[0] in OPEN_BOXES:
            is_unticked = True
        line = LogicalLine(BlockKind.PARAGRAPH, number, text, depth, is_item, is_unticked)
        self._lines.append(line)
        self._previous_source = source

    def _add_loose_row(self, text: str, number: int, depth: int) -> None:
        """Add a row of a table that is written in HTML, or whose divider is missing or wrong."""
        if _TABLE_DIVIDER.match(text):
            return
        kind = BlockKind.COLUMNS
        if self._lines:
            last = self._lines[-1]
            if last.is_row and number - last.number <= _MAX_ROW_DISTANCE:
                kind = BlockKind.ROW
        self.add(LogicalLine(kind, number, text, depth))

    def _continues_previous(self, text: str) -> bool:
        """Return whether a line is the wrapped rest of the line before.

        Authors put a field or a path on a line of its own, and expect it to stand alone.
        """
        previous = self._previous_source
        if not previous or previous.endswith(_FINAL_ENDINGS):
            return False
        if LABEL.match(text) or text.startswith("**"):
            return False
        is_single_word = " " not in previous.strip()
        if is_single_word and not self._lines[-1].is_item:
            return False
        if not _FRESH_START.match(text):
            return True
        stops_mid_sentence = previous[-1] == "," or previous.rpartition(" ")[2].isalpha()
        return stops_mid_sentence and not text[0].isupper()

    def finish(self) -> list[LogicalLine]:
        for index, continuations in self._continuations.items():
            line = self._lines[index]
            self._lines[index] = line._replace(text=" ".join([line.text, *continuations]))
        return self._lines
