"""Finds a document's sections, and the text in them that is rendered.

Reading blocks is slow, so it is done only for the sections that need it.
"""

from __future__ import annotations

import re
from functools import cached_property, lru_cache
from itertools import accumulate
from typing import NamedTuple

from recursive_gate.documents import inline
from recursive_gate.documents.block_syntax import heading_text
from recursive_gate.documents.blocks import Block, BlockKind, BlockReader

# What may come before a field's name: a quote mark, a bullet and emphasis, as in "> - **".
FIELD_PREFIX = r"[ \t>]*+(?:[-*+][ \t]++)?+[*_`]{0,3}+"
# What comes between a field's name and its value: ": ", "**: " or ":** ".
FIELD_COLON = r"[*_`]{0,3}+[ \t]*+:(?:\*\*|__)?+[ \t]*+"

# "## Title" in the first column. The groups are the marks and the text.
_PLAIN_HEADING = r"(#{1,6}+)(?![^ \t\n])([^\n]*+)"
# Only the block reader can tell what these lines are: "  # Title", "---", "- ```" or "[a]: b".
_POSSIBLE_HEADING = r"[ \t]*+(?:#|[=-]++[ \t]*+(?![^\n]))"
_POSSIBLE_FENCE_OR_DEFINITION = r"[- \t>*+0-9.)]*+(?:```|~~~|\[[^\]\n]*+(?:\]:|\n|(?<=\\)\]))"
# Most lines are blank, or start like "Word" or "- Word". Ruling them out first is only for speed.
_ORDINARY_LINE = r"[A-Za-z\n]| *+- (?:[A-Za-z]|`[^`])"
_STRUCTURAL_LINE = re.compile(
    rf"\n(?!{_ORDINARY_LINE})"
    rf"(?:{_PLAIN_HEADING}|{_POSSIBLE_HEADING}|{_POSSIBLE_FENCE_OR_DEFINITION})"
)
_COMMENT_OPENERS = ("<!", "<?")
_HIDDEN_KINDS = (BlockKind.FENCE, BlockKind.COMMENT, BlockKind.DEFINITION)
_DEEPEST_LEVEL = 6
_MAX_TITLE_LENGTH = 200
PUNCTUATION = re.compile(r"[\W_]+")


class Section(NamedTuple):
    """A heading and the text under it. Offsets are into `Markdown.text`."""

    title: str  # The heading in lower case, without markup and punctuation.
    level: int
    start: int  # The offset of the newline before its heading.
    end: int  # Where the next section of this level or above starts.
    line: int
    heading: str  # As written.
    own_end: int  # Where the next section of any level starts.


class _Heading(NamedTuple):
    """The start of a section whose end is not known yet."""

    text: str
    level: int
    start: int
    line: int


class Markdown:
    """A document's text, divided into sections.

    There are three versions of the text, in which offsets and line numbers agree:

    - `text` is all but the front matter. It starts with an extra newline, so that a pattern can
      find the start of any line quickly, and so that `lines[1]` is line 1.
    - `visible` has comments and link definitions blanked.
    - `prose` has fenced code blanked too.

    `preamble` is the section before the first heading, and `sections` are the others.
    """

    def __init__(self, text: str, front_matter_end: int = 0) -> None:
        body = inline.without_invisibles(text[front_matter_end:])
        self.text = "\n" + inline.blanked(text[:front_matter_end]) + body
        self.visible = self.text
        self.prose = self.text
        self._last_count = (0, 0)  # An offset, and how many newlines come before it.
        self._blocks_by_section_line: dict[int, list[Block]] = {}
        self._blocks_with_hidden_text: list[Block] = []

        self.preamble, *self.sections = _to_sections(self._find_headings(), len(self.text))
        if self._blocks_with_hidden_text:
            self._blank_hidden_text()

    def line_at(self, offset: int) -> int:
        """Return the number of the line at `offset`. A newline belongs to the line after it."""
        # Count on from the last call, unless the start of the text is nearer.
        start, line = self._last_count
        if offset <= start // 2:
            start, line = 0, 0
        if start <= offset:
            line += self.text.count("\n", start, offset + 1)
        else:
            line -= self.text.count("\n", offset + 1, start)
        self._last_count = (offset + 1, line)
        return line

    def sections_titled(self, *titles: str, whole: bool = False) -> list[Section]:
        """Return the outermost sections whose titles start with one of `titles`.

        With `whole`, a section's title must equal one of them.
        """
        if whole:
            matching = [section for section in self.sections if section.title in titles]
        else:
            matching = [section for section in self.sections if section.title.startswith(titles)]
        outermost: list[Section] = []
        for section in matching:
            if not outermost or section.start >= outermost[-1].end:
                outermost.append(section)
        return outermost

    def blocks(self, section: Section) -> list[Block]:
        """Return the blocks between a section's heading and the next heading of any level."""
        if section.line in self._blocks_by_section_line:
            return self._blocks_by_section_line[section.line]
        blocks, _ = self._block_reader.read(section.line)
        if section.level:
            return blocks[1:]  # The first block is the heading.
        return blocks

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def _block_reader(self) -> BlockReader:
        return BlockReader(self.lines)

    @cached_property
    def _characters_before_line(self) -> list[int]:
        return list(accumulate(map(len, self.lines), initial=0))

    def _newline_before(self, line: int) -> int:
        return self._characters_before_line[line] + line - 1

    def _find_headings(self) -> list[_Heading]:
        """Return all headings, after an empty one for the preamble.

        Most chunks between two `#` headings hold no other heading and hide nothing. A search for
        the lines that could do either shows that, and such a chunk's blocks are left unread.
        """
        text = self.text
        openers = []
        if "<" in text:
            openers = [opener for opener in _COMMENT_OPENERS if opener in text]

        headings = [_Heading("", 0, 0, 0)]
        position = 0
        while True:
            match = _STRUCTURAL_LINE.search(text, position)
            end = match.start() if match else len(text)
            needs_blocks = match is not None and not match[1]
            for opener in openers:
                if text.find(opener, headings[-1].start, end) >= 0:
                    needs_blocks = True
            if needs_blocks:
                end = self._read_chunk(headings)
                match = _STRUCTURAL_LINE.match(text, end)
            if match is None:
                return headings
            level = len(match[1])
            headings.append(_Heading(heading_text(match[2]), level, end, self.line_at(end)))
            position = match.end()

    def _read_chunk(self, headings: list[_Heading]) -> int:
        """Read the chunk of the last heading, and append any more. Return its end as an offset."""
        first_line = headings[-1].line
        blocks, end_line = self._block_reader.read(first_line)
        section_blocks: list[Block] = []
        self._blocks_by_section_line[first_line] = section_blocks
        for block in blocks:
            if block.kind in _HIDDEN_KINDS or "<!--" in "".join(block.lines):
                self._blocks_with_hidden_text.append(block)
            if block.line == first_line:
                continue
            if self._starts_section(block):
                start = self._newline_before(block.line)
                headings.append(_Heading("\n".join(block.lines), block.level, start, block.line))
                section_blocks = []
                self._blocks_by_section_line[block.line] = section_blocks
            else:
                section_blocks.append(block)
        return self._newline_before(end_line)

    def _starts_section(self, block: Block) -> bool:
        if block.kind is not BlockKind.HEADING or block.quoted or block.opens_item:
            return False
        if self.lines[block.line].lstrip().startswith("#"):
            return True
        # A rule right below some fields renders them as a heading, which nobody meant.
        is_field = ": " in f"{block.lines[0]} "
        return not block.depth and len(block.lines) == 1 and not is_field

    def _blank_hidden_text(self) -> None:
        visible = self.lines.copy()
        prose = self.lines.copy()
        for block in self._blocks_with_hidden_text:
            if block.kind is BlockKind.CODE:
                continue  # A comment in indented code is displayed.
            span = slice(block.line, block.line + len(block.lines))
            source = "\n".join(self.lines[span])
            if block.kind is BlockKind.FENCE:
                prose[span] = inline.blanked(source).split("\n")
                continue
            if block.kind is not BlockKind.DEFINITION and "<!--" in source:
                remaining = inline.without_comments(source)
            else:
                remaining = inline.blanked(source)
            visible[span] = prose[span] = remaining.split("\n")
        self.visible = "\n".join(visible)
        self.prose = "\n".join(prose)


def normalize_words(text: str) -> str:
    """Return a heading or label in lower case, without markup, punctuation and numbering.

    Example: "3. **Files** (changed)" becomes "files changed".
    """
    return _cached_words(text[:_MAX_TITLE_LENGTH])


@lru_cache(maxsize=4096)
def _cached_words(text: str) -> str:
    spaced = PUNCTUATION.sub(" ", inline.visible_text(text).lower())
    return spaced.lstrip("0123456789 ").rstrip()


def _to_sections(headings: list[_Heading], text_length: int) -> list[Section]:
    """Return a section for each heading. Working backwards, each one's end is already known."""
    sections = []
    level_count = _DEEPEST_LEVEL + 1
    end_by_level = [text_length] * level_count
    for text, level, start, line in reversed(headings):
        own_end = end_by_level[_DEEPEST_LEVEL]
        end = end_by_level[level] if level else own_end  # The preamble has no subsections.
        sections.append(Section(normalize_words(text), level, start, end, line, text, own_end))
        end_by_level[level:] = [start] * (level_count - level)
    sections.reverse()
    return sections
