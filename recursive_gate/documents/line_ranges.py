"""Finds the lines that a document's front matter keys, header, sections and tags take up.

Lines are numbered from 0 here, so that a `range` indexes the list of lines.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from recursive_gate.documents.markdown import Markdown, normalize_words

# YAML between two `---` lines, or TOML between two `+++` lines.
_FRONT_MATTER = re.compile(r"(---|\+\+\+)[ \t]*+\n.*?\n\1[ \t]*+(?=\n|\Z)", re.DOTALL)

# A top-level key in front matter, such as `status:` or `"key-files":`. Group 1 is its name.
FRONT_MATTER_KEY = re.compile(r"[\"']?([A-Za-z][\w -]{0,60}+)[\"']?[:=]")

# Where a remark starts in a heading such as "File List (final)" or "File List - final".
_REMARK_START = re.compile(r"\(| [-\u2013\u2014] ")


class TitledRange(NamedTuple):
    """The lines of a section with its heading, or of a front matter key with its value."""

    title: str  # In lower case, words only.
    lines: range
    direct_lines: range  # The same, but only up to the first subheading.


class LineRanges:
    """The structure of one text. Each part is parsed only when it is first needed."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.lines = text.split("\n")
        # The first line after the front matter.
        self.body_start = 0
        self._front_matter_end = 0

        front_matter = _FRONT_MATTER.match(text)
        if front_matter:
            self.body_start = front_matter[0].count("\n") + 1
            self._front_matter_end = front_matter.end()

    @cached_property
    def markdown(self) -> Markdown:
        return Markdown(self.text, self._front_matter_end)

    @cached_property
    def prose(self) -> list[str]:
        """The lines, with code and comments blanked out."""
        return self.markdown.prose.split("\n")[1:]

    @cached_property
    def keys(self) -> list[TitledRange]:
        """The top-level keys of the front matter."""
        closing_line = self.body_start - 1
        titles = []
        starts = []
        for index in range(1, closing_line):
            match = FRONT_MATTER_KEY.match(self.lines[index])
            if match:
                titles.append(normalize_words(match[1]))
                starts.append(index)

        keys = []
        for title, lines in zip(titles, _consecutive_ranges(starts, closing_line), strict=True):
            keys.append(TitledRange(title, lines, lines))
        return keys

    @cached_property
    def sections(self) -> list[TitledRange]:
        """The sections at every level, in order. The document's own title does not start one."""
        parsed = self.markdown.sections
        if parsed and parsed[0].level <= 1:
            parsed = parsed[1:]

        line_count = len(self.lines)
        starts = [self._line_at(section.start) for section in parsed]
        line_by_offset = {}
        for section, start in zip(parsed, starts, strict=True):
            line_by_offset[section.start] = start

        sections = []
        for section, direct in zip(parsed, _consecutive_ranges(starts, line_count), strict=True):
            heading = _REMARK_START.split(self.lines[direct.start])[0]
            title = normalize_words(heading) or section.title
            stop = line_by_offset.get(section.end, line_count)
            sections.append(TitledRange(title, range(direct.start, stop), direct))
        return sections

    @property
    def first_heading(self) -> int | None:
        """The line of the first heading, which is usually the document's title."""
        if not self.markdown.sections:
            return None
        return self._line_at(self.markdown.sections[0].start)

    @property
    def header(self) -> range:
        """The lines between the front matter and the first section."""
        if not self.sections:
            return range(self.body_start, len(self.lines))
        return range(self.body_start, self.sections[0].lines.start)

    def amendment_sections(self) -> list[TitledRange]:
        """Return the Amendments sections, and those like "Amendment 2: ..." outside of them."""
        return outermost(section for section in self.sections if _is_amendments(section.title))

    def titled(self, titles: Sequence[str]) -> list[range]:
        """Return the lines of each front matter key and section that has one of these titles."""
        if not titles:
            return []
        wanted = {normalize_words(title) for title in titles}
        return [part.lines for part in (*self.keys, *self.sections) if part.title in wanted]

    def tagged(self, tag: str) -> list[range]:
        """Return the lines from each `<tag>` that starts a line to its `</tag>`."""
        closing_tag = f"</{tag}>"
        if closing_tag not in self.text:
            return []

        ranges = []
        start = None
        for index, line in enumerate(self.prose):
            if start is None and line.lstrip().startswith((f"<{tag}>", f"<{tag} ")):
                start = index
            if start is not None and closing_tag in line:
                ranges.append(range(start, index + 1))
                start = None
        return ranges

    def _line_at(self, offset: int) -> int:
        return self.markdown.line_at(offset) - 1


def outermost(sections: Iterable[TitledRange]) -> list[TitledRange]:
    """Return the sections that are not inside another of them. They must be in order."""
    outer: list[TitledRange] = []
    for section in sections:
        if not outer or section.lines.start >= outer[-1].lines.stop:
            outer.append(section)
    return outer


def _consecutive_ranges(starts: list[int], end: int) -> list[range]:
    """Return a range from each start to the next. The last one stops at `end`."""
    stops = [*starts[1:], end]
    return [range(start, stop) for start, stop in zip(starts, stops, strict=False)]


def _is_amendments(title: str) -> bool:
    # Decision records often have one section for each, such as "Amendment 2: Use SQLite".
    return title in ("amendments", "amendment") or title.startswith("amendment ")
