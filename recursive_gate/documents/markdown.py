"""A document's sections, and the text in them that renders. Blocks are read only where they are needed."""

from __future__ import annotations

import re
from functools import cached_property, lru_cache
from itertools import accumulate
from typing import NamedTuple

from recursive_gate.documents import inline
from recursive_gate.documents.blocks import Block, BlockKind, BlockReader, heading_text

_PLAIN_HEADING = r"(#{1,6}+)(?![^ \t\n])([^\n]*+)"
_MAYBE_A_HEADING = r"[ \t]*+(?:#|[=-]++[ \t]*+(?![^\n]))"
_MAYBE_A_FENCE_OR_DEFINITION = r"[- \t>*+0-9.)]*+(?:```|~~~|\[[^\]\n]*+(?:\]:|\n|(?<=\\)\]))"
_MOST_LINES = r"[A-Za-z\n]| *+- (?:[A-Za-z]|`[^`])"  # Only for speed: none of these is a landmark.
_LANDMARK = re.compile(rf"\n(?!{_MOST_LINES})(?:{_PLAIN_HEADING}|{_MAYBE_A_HEADING}|{_MAYBE_A_FENCE_OR_DEFINITION})")
_COMMENT_OPENERS = ("<!", "<?")
_NOT_WORDS = re.compile(r"[\W_]+")

# What may stand before a field's name: a quote mark, a bullet, emphasis.
LEAD = r"[ \t>]*+(?:[-*+][ \t]++)?+[*_`]{0,3}+"
# What stands between the name and its value.
COLON = r"[*_`]{0,3}+[ \t]*+:(?:\*\*|__)?+[ \t]*+"


class Section(NamedTuple):
    title: str  # In lower case, words only.
    level: int
    start: int  # Of the line end before its heading.
    end: int  # Where the next heading of this level or above begins.
    line: int
    heading: str  # As written.
    own_end: int  # Where the next heading of any level begins.


class _Heading(NamedTuple):
    text: str
    level: int
    start: int
    line: int


class Markdown:
    """`text` starts with an extra line end, so that a pattern can find line starts fast, as "\\n".

    `visible` is `text` with comments and link definitions blanked, and `prose` is that with fenced code blanked too.
    Offsets and lines agree between the three. `preamble` is what stands before the first heading.
    """

    def __init__(self, text: str, front_matter_end: int = 0) -> None:
        body = inline.without_invisibles(text[front_matter_end:])
        self.text = self.visible = self.prose = "\n" + inline.blanked(text[:front_matter_end]) + body
        self._counted = (0, 0)
        self._blocks: dict[int, list[Block]] = {}  # By the line of their section.
        self._hiding: list[Block] = []
        self.preamble, *self.sections = _sections(self._headings(), len(self.text))
        if self._hiding:
            self._hide()

    def line_at(self, offset: int) -> int:
        """The line that holds `offset`, or that starts after the line end there."""
        start, lines = self._counted if offset > self._counted[0] // 2 else (0, 0)
        if start <= offset:
            lines += self.text.count("\n", start, offset + 1)
        else:
            lines -= self.text.count("\n", offset + 1, start)
        self._counted = (offset + 1, lines)
        return lines

    def under(self, *titles: str, whole: bool = False) -> list[Section]:
        """The outermost sections whose titles start with one of `titles`, or are one."""
        if whole:
            fitting = [section for section in self.sections if section.title in titles]
        else:
            fitting = [section for section in self.sections if section.title.startswith(titles)]
        found: list[Section] = []
        for section in fitting:
            if not found or section.start >= found[-1].end:
                found.append(section)
        return found

    def blocks(self, section: Section) -> list[Block]:
        """From below its heading to the next heading of any level."""
        if section.line in self._blocks:
            return self._blocks[section.line]
        blocks, _ = self._reader.read(section.line)
        return blocks[1:] if section.level else blocks

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def _reader(self) -> BlockReader:
        return BlockReader(self.lines)

    @cached_property
    def _lengths(self) -> list[int]:
        return list(accumulate(map(len, self.lines), initial=0))

    def _start_of(self, line: int) -> int:
        """The offset of the line end before a line."""
        return self._lengths[line] + line - 1

    def _headings(self) -> list[_Heading]:
        """Most stretches between two `#` headings can hide nothing and hold no other heading, and are passed over."""
        text = self.text
        openers = [opener for opener in _COMMENT_OPENERS if opener in text] if "<" in text else []
        headings = [_Heading("", 0, 0, 0)]
        is_plain = True
        position = 0
        while True:
            landmark = _LANDMARK.search(text, position)
            end = landmark.start() if landmark else len(text)
            for opener in openers:
                is_plain = is_plain and text.find(opener, headings[-1].start, end) < 0
            if not is_plain or (landmark and not landmark[1]):
                end = self._read_stretch(headings)
                landmark = _LANDMARK.match(text, end)
                is_plain = True
            if landmark is None:
                return headings
            headings.append(_Heading(heading_text(landmark[2]), len(landmark[1]), end, self.line_at(end)))
            position = landmark.end()

    def _read_stretch(self, headings: list[_Heading]) -> int:
        """Reads on from the last heading, adding those that it finds. Returns where it stopped."""
        first = headings[-1].line
        blocks, end = self._reader.read(first)
        own = self._blocks[first] = []
        for block in blocks:
            if block.kind in (BlockKind.FENCE, BlockKind.COMMENT, BlockKind.DEFINITION) or "<!--" in "".join(
                block.lines
            ):
                self._hiding.append(block)
            if block.line == first:
                continue
            if self._starts_section(block):
                headings.append(_Heading("\n".join(block.lines), block.level, self._start_of(block.line), block.line))
                own = self._blocks[block.line] = []
            else:
                own.append(block)
        return self._start_of(end)

    def _starts_section(self, block: Block) -> bool:
        if block.kind is not BlockKind.HEADING or block.quoted or block.opens_item:
            return False
        if self.lines[block.line].lstrip().startswith("#"):
            return True
        # A rule right below some fields renders them as a heading, which nobody meant.
        return not block.depth and len(block.lines) == 1 and ": " not in f"{block.lines[0]} "

    def _hide(self) -> None:
        visible, prose = self.lines.copy(), self.lines.copy()
        for block in self._hiding:
            span = slice(block.line, block.line + len(block.lines))
            written = "\n".join(self.lines[span])
            if block.kind is BlockKind.FENCE:
                prose[span] = inline.blanked(written).split("\n")
            elif block.kind is not BlockKind.CODE:
                is_marked = block.kind is not BlockKind.DEFINITION and "<!--" in written
                left = inline.without_comments(written) if is_marked else inline.blanked(written)
                visible[span] = prose[span] = left.split("\n")
        self.visible, self.prose = "\n".join(visible), "\n".join(prose)


def words(text: str) -> str:
    """A heading or label without its letter case, markup and numbering."""
    return _words(text[:200])


@lru_cache(maxsize=4096)
def _words(text: str) -> str:
    return _NOT_WORDS.sub(" ", inline.shown(text).lower()).lstrip("0123456789 ").rstrip()


def _sections(headings: list[_Heading], length: int) -> list[Section]:
    sections = []
    next_start = [length] * 7
    for text, level, start, line in reversed(headings):
        own_end = next_start[6]
        sections.append(
            Section(words(text), level, start, next_start[level] if level else own_end, line, text, own_end)
        )
        next_start[level:] = [start] * (7 - level)
    return sections[::-1]
