"""Splits GitHub-flavoured Markdown into a flat list of blocks, in time linear in the text.

It follows the CommonMark algorithm. Quotes and list items are *containers*, which stay open from
line to line. Each line first continues some of the open containers, may then open new ones, and
ends in a *leaf*: text, a heading, a fence and so on.

Two things differ from a renderer, so that a slip cannot hide a failed gate. A fence or comment
that is never closed is plain text, and the lines after an HTML tag are still Markdown.
"""

from __future__ import annotations

import re
from enum import Enum
from typing import NamedTuple

from recursive_gate.documents import block_syntax as syntax
from recursive_gate.documents.text import DEPTH_LIMIT


class BlockKind(Enum):
    """The kinds of leaf block."""

    PARAGRAPH = 1
    # More of the paragraph above, indented less than its list item or without its quote mark.
    LAZY = 2
    HEADING = 3
    COLUMNS = 4  # A table's first row.
    ROW = 5
    FENCE = 6  # Its first line is the opening fence.
    CODE = 7  # Indented code.
    HTML = 8
    COMMENT = 9
    DEFINITION = 10  # A link definition.
    RULE = 11


class Block(NamedTuple):
    """A leaf block, with what matters about the containers around it."""

    kind: BlockKind
    line: int
    lines: list[str]  # Without indentation, bullets and quote marks.
    depth: int  # How many list items it is inside.
    opens_item: bool = False  # It is the first block of a list item.
    level: int = 0  # A heading's level.
    quoted: bool = False


# An open list item is stored as the indentation of its content, and an open quote as this.
_QUOTE = 0
_DASH_ITEM = len("- ")
_CODE_INDENT = 4
# The first characters of the lines that are worth a closer look.
_CONTAINER_STARTS = frozenset(">-*+0123456789")
_LEAF_STARTS = frozenset("#`~<-*_=|:")
# A list item that certainly holds plain text: "- Word", "- `code`", "- **Bold**".
_PLAIN_ITEM = re.compile(r"- (?:[A-Za-z\[]|`[^`]|\*\*\w)")


class BlockReader:
    """Reads the blocks of a text, one chunk at a time.

    A chunk ends at a `#` heading in the first column. Such a heading closes every container, so
    chunks can be read in any order, or not at all.

    In the methods below, `rest` is what remains of a line after its indentation and container
    marks, `number` is its line number, and `matched` is how many containers it is inside.
    """

    def __init__(self, lines: list[str]) -> None:
        self._lines = lines
        self._never_closed: set[str] = set()  # Closers that were searched for in vain.
        self._reset()

    def _reset(self) -> None:
        self._blocks: list[Block] = []
        self._containers: list[int] = []  # Those that are open, outermost first.
        self._quote_count = 0
        self._item_is_empty = False  # A list item was opened, and has no block yet.
        self._open_kind: BlockKind | None = None  # The last block's, while more lines can join it.
        self._closer = ""  # What ends the open fence, comment or tag.

    def read(self, start: int) -> tuple[list[Block], int]:
        """Return the blocks of the chunk at line `start`, and the first line of the next chunk."""
        self._reset()
        lines = self._lines
        end = len(lines)
        for number in range(start, end):
            line = lines[number]
            if line[:1] == "#" and number > start and self._starts_chunk(line):
                end = number
                break
            if self._closer or not self._read_common_line(line, number):
                self._read_line(line, number)
        return _split_off_definitions(self._blocks), end

    def _starts_chunk(self, line: str) -> bool:
        if self._closer and not self._containers:
            return False  # The line is inside a fence or comment.
        return bool(syntax.HEADING.match(line))

    def _read_common_line(self, line: str, number: int) -> bool:
        """Read a blank line or an item of a tidy list, and return False for any other line.

        This is a fast path for most lines. `_read_line` would give the same result.
        """
        containers = self._containers
        if self._quote_count or self._item_is_empty:
            return False
        if not line:
            self._open_kind = None
            return True

        if _PLAIN_ITEM.match(line):
            containers[:] = (_DASH_ITEM,)
        elif containers[:1] == [_DASH_ITEM] and line[:2] == "  " and _PLAIN_ITEM.match(line, 2):
            containers[1:] = (_DASH_ITEM,)
        else:
            return False
        depth = len(containers)
        text = line[_DASH_ITEM * depth :]
        self._blocks.append(Block(BlockKind.PARAGRAPH, number, [text], depth, True))
        self._open_kind = BlockKind.PARAGRAPH
        return True

    def _read_line(self, line: str, number: int) -> None:
        indent, rest, matched = self._continue_containers(line)

        if self._closer:
            if matched == len(self._containers):
                self._extend_verbatim_block(indent, rest)
                return
            # The fence or comment ends with the container that it was in.
            self._open_kind = None
            self._closer = ""
        if not rest:
            self._read_blank_line(matched)
            return

        while indent < _CODE_INDENT and rest[:1] in _CONTAINER_STARTS and matched < DEPTH_LIMIT:
            inside = self._open_container(indent, rest, matched)
            if inside is None:
                break
            indent, rest = inside
            matched += 1
        if rest:
            self._read_leaf(indent, rest, number, matched)

    def _continue_containers(self, line: str) -> tuple[int, str, int]:
        """Strip the marks of the open containers. Return the indentation, `rest` and `matched`."""
        if "\t" in line:
            line = syntax.expand_leading_tabs(line)
        rest = line.lstrip(" ")
        indent = len(line) - len(rest)
        matched = 0
        for width in self._containers:
            if width == _QUOTE:
                if indent >= _CODE_INDENT or rest[:1] != ">":
                    break
                indent, rest = syntax.strip_quote_mark(rest)
            elif indent >= width or not rest:
                indent -= width
            else:
                break
            matched += 1
        return indent, rest, matched

    def _read_blank_line(self, matched: int) -> None:
        is_inside_all = matched == len(self._containers)
        if self._item_is_empty and is_inside_all and self._containers[-1] != _QUOTE:
            matched -= 1  # A blank line ends an empty list item.
        self._close_unmatched(matched)

    def _close_unmatched(self, matched: int) -> None:
        """Close the open block, and all containers but the outermost `matched`."""
        self._open_kind = None
        if matched < len(self._containers):
            if self._quote_count:
                self._quote_count -= self._containers[matched:].count(_QUOTE)
            del self._containers[matched:]
            self._item_is_empty = False

    def _is_in_paragraph(self, matched: int) -> bool:
        return self._open_kind is BlockKind.PARAGRAPH and matched == len(self._containers)

    def _open_container(self, indent: int, rest: str, matched: int) -> tuple[int, str] | None:
        """Open the quote or list item that starts here, if any. Return its indentation and text."""
        if rest[0] == ">":
            self._close_unmatched(matched)
            self._containers.append(_QUOTE)
            self._quote_count += 1
            return syntax.strip_quote_mark(rest)

        bullet = syntax.BULLET.match(rest)
        if not bullet:
            return None
        marker, gap = bullet.groups()
        text = rest[bullet.end() :]
        if text[:1] == marker and syntax.RULE.match(rest):
            return None
        if self._is_in_paragraph(matched):
            # An item can interrupt a paragraph only if it has text, and no number other than 1.
            is_numbered = len(marker) > 1
            if not text or (is_numbered and int(marker[:-1]) != 1):
                return None

        padding = len(gap)
        if not text or padding > _CODE_INDENT:
            padding = 1  # The other spaces indent code inside the item.
        self._close_unmatched(matched)
        self._containers.append(indent + len(marker) + padding)
        self._item_is_empty = True
        return len(gap) - padding, text

    def _read_leaf(self, indent: int, rest: str, number: int, matched: int) -> None:
        if indent >= _CODE_INDENT:
            # Indented code cannot interrupt a paragraph.
            if self._open_kind is not BlockKind.PARAGRAPH:
                self._add_block(BlockKind.CODE, number, rest, matched)
                return
        elif rest[0] in _LEAF_STARTS and self._read_marked_leaf(rest, number, matched):
            return
        self._read_text(rest, number, matched)

    def _read_marked_leaf(self, rest: str, number: int, matched: int) -> bool:
        """Read an underline, heading, fence, HTML or rule. Return False if the line is text."""
        if self._is_in_paragraph(matched) and self._read_underline(rest):
            return True
        first = rest[0]
        if first == "#":
            return self._read_heading(rest, number, matched)
        if first in "`~":
            return self._open_fence(rest, number, matched)
        if first == "<":
            return self._open_html(rest, number, matched)
        if first in "-*_" and syntax.RULE.match(rest):
            self._add_block(BlockKind.RULE, number, rest, matched)
            return True
        return False

    def _read_heading(self, rest: str, number: int, matched: int) -> bool:
        marks = syntax.HEADING.match(rest)
        if not marks:
            return False
        text = syntax.heading_text(rest[marks.end() :])
        self._add_block(BlockKind.HEADING, number, text, matched, level=len(marks[1]))
        return True

    def _open_fence(self, rest: str, number: int, matched: int) -> bool:
        fence = syntax.FENCE.match(rest)
        if not fence:
            return False
        # A fence in a container ends with that container, so it needs no closer.
        if not matched and not self._is_closed_later(fence[0], number):
            return False
        self._add_block(BlockKind.FENCE, number, rest, matched)
        self._open_kind = BlockKind.FENCE
        self._closer = fence[0]
        return True

    def _open_html(self, rest: str, number: int, matched: int) -> bool:
        comment = syntax.COMMENT.match(rest)
        if comment:
            kind = BlockKind.COMMENT
            closer = syntax.COMMENT_CLOSERS[comment[0]]
        elif syntax.BLOCK_TAG.match(rest):
            kind = BlockKind.HTML
            closer = ">"
        else:
            return False

        stays_open = closer not in rest
        if stays_open and not self._is_closed_later(closer, number):
            return False
        self._add_block(kind, number, rest, matched)
        if stays_open:
            self._open_kind = kind
            self._closer = closer
        return True

    def _is_closed_later(self, closer: str, number: int) -> bool:
        """Return whether a line after line `number` holds the closer."""
        # To stay linear, search the rest of the text in vain only once for each kind of closer.
        closer_kind = closer[:3]
        if closer_kind in self._never_closed:
            return False
        is_fence = closer[0] in "`~"
        for later in range(number + 1, len(self._lines)):
            line = self._lines[later]
            if closer not in line:
                continue
            if not is_fence:
                return True
            is_near_margin = line.find(closer) < _CODE_INDENT
            if is_near_margin and syntax.closes_fence(closer, line):
                return True
        self._never_closed.add(closer_kind)
        return False

    def _extend_verbatim_block(self, indent: int, rest: str) -> None:
        """Add a line to the open fence, comment or tag."""
        self._blocks[-1].lines.append(rest)
        if self._open_kind is BlockKind.FENCE:
            is_last = indent < _CODE_INDENT and syntax.closes_fence(self._closer, rest)
        else:
            is_last = self._closer in rest
        if is_last:
            self._open_kind = None
            self._closer = ""

    def _read_underline(self, rest: str) -> bool:
        """Turn the open paragraph into a heading, or its last line into a table's first row."""
        paragraph = self._blocks[-1]
        if syntax.UNDERLINE.match(rest):
            level = 1 if rest[0] == "=" else 2
            self._blocks[-1] = paragraph._replace(kind=BlockKind.HEADING, level=level)
            self._open_kind = None
            return True

        titles = paragraph.lines[-1]
        if not syntax.is_table_divider(rest, titles):
            return False
        columns = paragraph._replace(kind=BlockKind.COLUMNS)
        if len(paragraph.lines) == 1:
            self._blocks[-1] = columns
        else:
            paragraph.lines.pop()
            line = paragraph.line + len(paragraph.lines)
            self._blocks.append(columns._replace(line=line, lines=[titles], opens_item=False))
        self._open_kind = BlockKind.ROW
        return True

    def _read_text(self, rest: str, number: int, matched: int) -> None:
        if self._open_kind is BlockKind.PARAGRAPH:
            last = self._blocks[-1]
            depth = matched - self._containers[:matched].count(_QUOTE)
            if depth == last.depth:
                last.lines.append(rest)
            else:
                self._blocks.append(
                    Block(BlockKind.LAZY, number, [rest], depth, quoted=last.quoted)
                )
            return

        kind = BlockKind.PARAGRAPH
        if self._open_kind is BlockKind.ROW and matched == len(self._containers):
            kind = BlockKind.ROW
        self._add_block(kind, number, rest, matched)
        self._open_kind = kind

    def _add_block(
        self, kind: BlockKind, number: int, text: str, matched: int, level: int = 0
    ) -> None:
        self._close_unmatched(matched)
        depth = matched - self._quote_count
        quoted = self._quote_count > 0
        self._blocks.append(Block(kind, number, [text], depth, self._item_is_empty, level, quoted))
        self._item_is_empty = False


def _split_off_definitions(blocks: list[Block]) -> list[Block]:
    """Return the blocks, with link definitions separated from the paragraphs that they start."""
    result = []
    for block in blocks:
        count = 0
        if block.lines[0][:1] == "[" and block.kind is BlockKind.PARAGRAPH:
            count = syntax.count_definition_lines(block.lines)
        if not count:
            result.append(block)
            continue
        result.append(block._replace(kind=BlockKind.DEFINITION, lines=block.lines[:count]))
        remaining = block.lines[count:]
        if remaining:
            result.append(
                block._replace(line=block.line + count, lines=remaining, opens_item=False)
            )
    return result
