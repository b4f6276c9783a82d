"""Blocks as the things that their author says: an item or paragraph with its wrapped lines joined, a field, a row."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from recursive_gate.documents import inline
from recursive_gate.documents.blocks import Block, BlockKind
from recursive_gate.documents.outcomes import OPEN_BOXES

LABEL = re.compile(
    r"[*_]{0,3}+([A-Za-z][\w ,/'-]{1,80}+)(?:\([^()]{0,80}+\))?+(?:[*_]{0,3}+:[*_]{0,3}+(?=[\s`]|$)|(?:\*\*|__)\s*+$)"
)
_BOX = re.compile(r"\[([ xX]?)\](?:[ \t]++|$)")
# Meant as a bullet, though Markdown does not take it for one there.
_STRAY_BULLET = re.compile(r"(?:[-*+\u2022]|[0-9]{1,9}+[.)])[ \t]++")
_DIVIDER = re.compile(r"[-|: \t]++$")
_ENDS_A_THOUGHT = (".", ":", "!", "  ", "\\", "; ")
_STARTS_A_THOUGHT = re.compile(r"[^\w`(]|[A-Z][\w /-]{0,40}+:|[MADR]\s|\S++$|\S++ ++\|")
_SILENT = (BlockKind.DEFINITION, BlockKind.RULE)


class Statement(NamedTuple):
    kind: BlockKind  # PARAGRAPH, HEADING, COLUMNS, ROW, FENCE or CODE.
    line: int
    text: str
    depth: int
    is_item: bool = False
    is_open: bool = False  # It stands beside a box that is not ticked.

    @property
    def is_code(self) -> bool:
        return self.kind is BlockKind.FENCE or self.kind is BlockKind.CODE

    @property
    def is_row(self) -> bool:
        return self.kind is BlockKind.COLUMNS or self.kind is BlockKind.ROW


def statements(blocks: list[Block]) -> Iterator[Statement]:
    joiner = _Joiner()
    for block in blocks:
        kind = block.kind
        text = "\n".join(block.lines)
        if block.opens_item and kind is BlockKind.PARAGRAPH and not _needs_care(text):
            joiner.add_item(text, block)
        elif kind is BlockKind.FENCE or kind is BlockKind.CODE:
            joiner.add(Statement(kind, block.line, text, block.depth))
        elif kind is BlockKind.COLUMNS or kind is BlockKind.ROW:
            joiner.add(Statement(kind, block.line, inline.shown(text), block.depth))
        elif kind is BlockKind.HEADING and len(block.lines) == 1 and ": " not in text:
            joiner.add(Statement(kind, block.line, inline.shown(text), block.depth, block.opens_item))
        elif kind not in _SILENT and (kind is not BlockKind.COMMENT or text.startswith("<!--")):
            for offset, line in enumerate(inline.shown(text).split("\n")):
                joiner.add_line(line, block, offset)
    return joiner.finish()


def _needs_care(text: str) -> bool:
    return "\n" in text or "<" in text or "~" in text or "[" in text or "&" in text or not text[:1].isascii()


class _Joiner:
    def __init__(self) -> None:
        self._found: list[Statement] = []
        self._wrapped: dict[int, list[str]] = {}  # More lines of the statement at an index.
        self._last_line = ""  # Of the last statement, if the next line could belong to it.

    def add(self, statement: Statement) -> None:
        self._found.append(statement)
        self._last_line = ""

    def add_item(self, text: str, block: Block) -> None:
        self._found.append(Statement(BlockKind.PARAGRAPH, block.line, text.rstrip(), block.depth, True))
        self._last_line = text

    def add_line(self, written: str, block: Block, offset: int) -> None:
        text = written.strip()
        number, depth = block.line + offset, block.depth
        follows = offset > 0 or block.kind is BlockKind.LAZY
        is_item = block.opens_item and not offset
        if not text and not is_item:
            return
        if text[:1] == "|":
            self._add_row(text, number, depth)
            return
        if not is_item and (bullet := _STRAY_BULLET.match(text)):
            text, is_item, depth = text[bullet.end() :], True, depth + 1
        elif follows and self._last_line and self._continues(text):
            self._wrapped.setdefault(len(self._found) - 1, []).append(text)
            self._last_line = written
            return
        is_open = False
        if is_item and text[:1] == "[" and (box := _BOX.match(text)):
            text, is_open = text[box.end() :], not box[1].strip()
        elif text and text[0] in OPEN_BOXES:
            is_open = True
        self._found.append(Statement(BlockKind.PARAGRAPH, number, text, depth, is_item, is_open))
        self._last_line = written

    def _add_row(self, text: str, number: int, depth: int) -> None:
        """A table whose divider is missing or wrong, or one in HTML, is still read as one."""
        last = self._found[-1] if self._found else None
        in_table = last and last.kind in (BlockKind.COLUMNS, BlockKind.ROW) and number - last.line <= 4
        if not _DIVIDER.match(text):
            self.add(Statement(BlockKind.ROW if in_table else BlockKind.COLUMNS, number, text, depth))

    def _continues(self, text: str) -> bool:
        """Authors put a field or a path on a line of its own, and expect it to stand alone."""
        last = self._last_line
        if last.endswith(_ENDS_A_THOUGHT) or LABEL.match(text) or text.startswith("**"):
            return False
        if " " not in last.strip() and not self._found[-1].is_item:
            return False
        is_mid_sentence = last[-1] == "," or last.rpartition(" ")[2].isalpha()
        return not _STARTS_A_THOUGHT.match(text) or (is_mid_sentence and not text[0].isupper())

    def finish(self) -> Iterator[Statement]:
        for index, lines in self._wrapped.items():
            first = self._found[index]
            self._found[index] = first._replace(text=" ".join([first.text, *lines]))
        return iter(self._found)
