"""The blocks of GitHub-flavoured Markdown, as a flat list, in time linear in the text.

Two things differ from a renderer, so that a slip cannot hide a failed gate: a fence or comment that is never closed is
plain text, and the lines after an HTML tag are still Markdown.
"""

from __future__ import annotations

import re
from enum import Enum
from typing import NamedTuple

from recursive_gate.documents.text import DEPTH_LIMIT


class BlockKind(Enum):
    PARAGRAPH = 1
    LAZY = 2  # More of the paragraph above, indented less than its list item or without its quote mark.
    HEADING = 3
    COLUMNS = 4  # A table's first row.
    ROW = 5
    FENCE = 6  # Its first line is the opening fence.
    CODE = 7  # Indented.
    HTML = 8
    COMMENT = 9
    DEFINITION = 10  # Of a link.
    RULE = 11


class Block(NamedTuple):
    kind: BlockKind
    line: int
    lines: list[str]  # Without indentation, bullets and quote marks.
    depth: int  # How many list items it is inside.
    opens_item: bool = False
    level: int = 0  # Of a heading.
    quoted: bool = False


_QUOTE = 0  # Among the open containers. A list item stands there as the width of its bullet.
_CODE_INDENT = 4
_MARKERS = re.compile(r"(?:[ \t>]++|(?:[-*+]|[0-9]{1,9}+[.)])(?=[ \t]))*+")
_BULLET = re.compile(r"([-*+]|[0-9]{1,9}+[.)])( ++|$)")
_PLAIN_ITEM = re.compile(r"- (?:[A-Za-z\[]|`[^`]|\*\*\w)")
_HEADING = re.compile(r"(#{1,6}+)(?:[ \t]++|$)")
_RULE = re.compile(r"([-*_])(?:[ \t]*+\1){2,}+[ \t]*+$")
_UNDERLINE = re.compile(r"(?:=++|-++)[ \t]*+$")
_FENCE = re.compile(r"`{3,}+(?![^`]*+`)|~{3,}+")
_DIVIDER = re.compile(r"(?!- )\|?+[ \t]*+:?-++:?[ \t]*+(?:\|[ \t]*+:?-++:?[ \t]*+)*+\|?[ \t]*+$")
_BAR = re.compile(r"(?<!\\)\|")
_TITLE = r"""(?:"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|\((?:[^()\\]|\\.)*+\))"""
_DEFINITION = re.compile(
    rf"\[(?!\^|\s*+\])(?:[^\[\]\\]|\\.){{1,999}}+\]:\s*+(?:<[^<>\n]*+>|[^\s<]\S*+)(?:\s++{_TITLE})?[ \t]*+(?:\n|\Z)"
)
_COMMENT = re.compile(r"<(?:!--|\?|!\[CDATA\[|!(?=[A-Z]))")
_COMMENT_ENDS = {"<!--": "-->", "<?": "?>", "<![CDATA[": "]]>", "<!": ">"}
_TAG = re.compile(
    r"</?(?:blockquote|center|d[dlt]|details|div|h[1-6r]|li|[ou]l|p|pre|section|summary|table|t[dhr]|tbody|thead)"
    r"(?:[\s>]|/>|$)",
    re.IGNORECASE,
)
_MAY_OPEN_A_CONTAINER = frozenset(">-*+0123456789")
_MAY_OPEN_A_LEAF = frozenset("#`~<-*_=|:")


def split_cells(row: str) -> list[str]:
    """The pieces between bars that are not escaped."""
    pieces = _BAR.split(row) if "\\|" in row else row.split("|")
    cells = [cell.strip() for cell in pieces]
    if not cells[0]:
        del cells[0]
    if cells and not cells[-1]:
        del cells[-1]
    return cells


class BlockReader:
    """Reads a text a stretch at a time: up to a `#` heading in the first column, which closes all that is open."""

    def __init__(self, lines: list[str]) -> None:
        self._lines = lines
        self._never_closed: set[str] = set()
        self._blocks: list[Block] = []
        self._containers: list[int] = []
        self._quotes = 0
        self._item_is_empty = False
        self._open: BlockKind | None = None  # The last block's kind, while more lines can join it.
        self._closer = ""  # Of the open fence or comment.

    def read(self, start: int) -> tuple[list[Block], int]:
        """The blocks of the stretch that starts at a line, and the line at which the next starts."""
        self._blocks, self._containers, self._quotes = [], [], 0
        self._open, self._closer, self._item_is_empty = None, "", False
        lines = self._lines
        end = len(lines)
        for number in range(start, end):
            line = lines[number]
            if line[:1] == "#" and number > start and _HEADING.match(line) and (self._containers or not self._closer):
                end = number
                break
            if self._closer or not self._read_common_line(line, number):
                self._read_line(line, number)
        return _with_definitions(self._blocks), end

    def _read_common_line(self, line: str, number: int) -> bool:
        """Most lines are blank, or items of a tidy list. `_read_line` comes to the same for them, more slowly."""
        containers = self._containers
        if self._quotes or self._item_is_empty:
            return False
        if not line:
            self._open = None
            return True
        if _PLAIN_ITEM.match(line):
            containers[:] = (2,)
        elif containers[:1] == [2] and line[:2] == "  " and _PLAIN_ITEM.match(line, 2):
            containers[1:] = (2,)
        else:
            return False
        depth = len(containers)
        self._blocks.append(Block(BlockKind.PARAGRAPH, number, [line[2 * depth :]], depth, True))
        self._open = BlockKind.PARAGRAPH
        return True

    def _read_line(self, line: str, number: int) -> None:
        if "\t" in line and (markers := _MARKERS.match(line)):
            line = markers[0].expandtabs(_CODE_INDENT) + line[markers.end() :]
        rest = line.lstrip(" ")
        indent = len(line) - len(rest)
        kept = 0
        for width in self._containers:
            if width == _QUOTE:
                if indent >= _CODE_INDENT or rest[:1] != ">":
                    break
                indent, rest = _after_quote_mark(rest)
            elif indent >= width or not rest:
                indent -= width
            else:
                break
            kept += 1

        if self._closer:
            if kept == len(self._containers):
                self._extend_verbatim(indent, rest)
                return
            self._open, self._closer = None, ""
        if not rest:
            self._blank_line(kept)
            return
        while indent < _CODE_INDENT and rest[:1] in _MAY_OPEN_A_CONTAINER and kept < DEPTH_LIMIT:
            inside = self._open_container(indent, rest, kept)
            if inside is None:
                break
            indent, rest = inside
            kept += 1
        if not rest:
            return
        if indent >= _CODE_INDENT and self._open is not BlockKind.PARAGRAPH:
            self._add(BlockKind.CODE, number, rest, kept)
        elif indent >= _CODE_INDENT or rest[0] not in _MAY_OPEN_A_LEAF or not self._open_leaf(rest, number, kept):
            self._text(rest, number, kept)

    def _blank_line(self, kept: int) -> None:
        if self._item_is_empty and kept == len(self._containers) and self._containers[-1] != _QUOTE:
            kept -= 1
        self._close(kept)

    def _close(self, kept: int) -> None:
        self._open = None
        if kept < len(self._containers):
            if self._quotes:
                self._quotes -= self._containers[kept:].count(_QUOTE)
            del self._containers[kept:]
            self._item_is_empty = False

    def _open_container(self, indent: int, rest: str, kept: int) -> tuple[int, str] | None:
        """The indentation and text inside the quote or list item that starts here, if one does."""
        if rest[0] == ">":
            self._close(kept)
            self._containers.append(_QUOTE)
            self._quotes += 1
            return _after_quote_mark(rest)
        bullet = _BULLET.match(rest)
        if not bullet:
            return None
        marker, gap = bullet.groups()
        text = rest[bullet.end() :]
        if text[:1] == marker and _RULE.match(rest):
            return None
        interrupts = self._open is BlockKind.PARAGRAPH and kept == len(self._containers)
        if interrupts and (not text or (len(marker) > 1 and int(marker[:-1]) != 1)):
            return None
        padding = len(gap) if text and len(gap) <= _CODE_INDENT else 1
        self._close(kept)
        self._containers.append(indent + len(marker) + padding)
        self._item_is_empty = True
        return len(gap) - padding, text

    def _open_leaf(self, rest: str, number: int, kept: int) -> bool:
        """Whether the line is anything but text."""
        if self._open is BlockKind.PARAGRAPH and kept == len(self._containers) and self._underline(rest):
            return True
        first = rest[0]
        if first == "#" and (heading := _HEADING.match(rest)):
            self._add(BlockKind.HEADING, number, heading_text(rest[heading.end() :]), kept, len(heading[1]))
        elif first in "`~" and (fence := _FENCE.match(rest)) and (kept or self._is_closed(fence[0], number + 1)):
            self._add(BlockKind.FENCE, number, rest, kept)
            self._open, self._closer = BlockKind.FENCE, fence[0]
        elif first == "<":
            return self._open_html(rest, number, kept)
        elif first in "-*_" and _RULE.match(rest):
            self._add(BlockKind.RULE, number, rest, kept)
        else:
            return False
        return True

    def _open_html(self, rest: str, number: int, kept: int) -> bool:
        if comment := _COMMENT.match(rest):
            kind, closer = BlockKind.COMMENT, _COMMENT_ENDS[comment[0]]
        elif _TAG.match(rest):
            kind, closer = BlockKind.HTML, ">"
        else:
            return False
        if closer not in rest and not self._is_closed(closer, number + 1):
            return False
        self._add(kind, number, rest, kept)
        if closer not in rest:
            self._open, self._closer = kind, closer
        return True

    def _is_closed(self, closer: str, start: int) -> bool:
        """The rest of the text is searched in vain only once for each kind of closer."""
        if closer[:3] in self._never_closed:
            return False
        is_fence = closer[0] in "`~"
        for number in range(start, len(self._lines)):
            line = self._lines[number]
            if closer in line and (not is_fence or (closer in line[: len(closer) + 3] and _ends_fence(closer, line))):
                return True
        self._never_closed.add(closer[:3])
        return False

    def _extend_verbatim(self, indent: int, rest: str) -> None:
        self._blocks[-1].lines.append(rest)
        if self._open is BlockKind.FENCE:
            ends = indent < _CODE_INDENT and _ends_fence(self._closer, rest)
        else:
            ends = self._closer in rest
        if ends:
            self._open, self._closer = None, ""

    def _underline(self, rest: str) -> bool:
        """Makes a heading of the open paragraph, or a table's first row of its last line."""
        last = self._blocks[-1]
        if _UNDERLINE.match(rest):
            self._blocks[-1] = last._replace(kind=BlockKind.HEADING, level=1 if rest[0] == "=" else 2)
            self._open = None
            return True
        titles = last.lines[-1]
        if "|" not in titles or not _DIVIDER.match(rest) or len(split_cells(rest)) != len(split_cells(titles)):
            return False
        if len(last.lines) == 1:
            self._blocks[-1] = last._replace(kind=BlockKind.COLUMNS)
        else:
            last.lines.pop()
            line = last.line + len(last.lines)
            self._blocks.append(last._replace(kind=BlockKind.COLUMNS, line=line, lines=[titles], opens_item=False))
        self._open = BlockKind.ROW
        return True

    def _text(self, rest: str, number: int, kept: int) -> None:
        if self._open is BlockKind.PARAGRAPH:
            last = self._blocks[-1]
            depth = kept - self._containers[:kept].count(_QUOTE)
            if depth == last.depth:
                last.lines.append(rest)
            else:
                self._blocks.append(Block(BlockKind.LAZY, number, [rest], depth, quoted=last.quoted))
        else:
            is_row = self._open is BlockKind.ROW and kept == len(self._containers)
            kind = BlockKind.ROW if is_row else BlockKind.PARAGRAPH
            self._add(kind, number, rest, kept)
            self._open = kind

    def _add(self, kind: BlockKind, number: int, text: str, kept: int, level: int = 0) -> None:
        self._close(kept)
        quotes = self._quotes
        self._blocks.append(Block(kind, number, [text], kept - quotes, self._item_is_empty, level, quotes > 0))
        self._item_is_empty = False


def heading_text(written: str) -> str:
    """Without the `#` marks that may close it."""
    text = written.strip()
    bare = text.rstrip("#")
    return bare.rstrip() if bare[-1:] in ("", " ", "\t") else text


def _after_quote_mark(rest: str) -> tuple[int, str]:
    text = rest[1:].lstrip(" ")
    return max(len(rest) - len(text) - 2, 0), text


def _ends_fence(opening: str, line: str) -> bool:
    marks = line.strip(" \t")
    return marks.startswith(opening) and not marks.strip(opening[0])


def _with_definitions(blocks: list[Block]) -> list[Block]:
    """Parts link definitions from the paragraphs that they start."""
    found = []
    for block in blocks:
        if block.lines[0][:1] == "[" and block.kind is BlockKind.PARAGRAPH:
            text = "\n".join(block.lines)
            end = 0
            while definition := _DEFINITION.match(text, end):
                end = definition.end()
            if end:
                taken = text.count("\n", 0, end - 1) + 1
                found.append(block._replace(kind=BlockKind.DEFINITION, lines=block.lines[:taken]))
                block = block._replace(line=block.line + taken, lines=block.lines[taken:], opens_item=False)
        if block.lines:
            found.append(block)
    return found
