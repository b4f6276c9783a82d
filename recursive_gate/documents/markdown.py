"""The little Markdown structure that the gate needs, found in time linear in the text."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

_OPENERS = ("```", "~~~", "<!--")
_OPENER = re.compile("|".join(_OPENERS))
_FENCE = re.compile(r"\n[ \t>]*+(?:[-*+] +|\d+\. +)?(`{3,}+|~{3,}+)([^\n]*+)")
_HEADING = re.compile(r"\n {0,3}+(#{1,6}+)[ \t]++([^\n]*+)")
_BAR = re.compile(r"(?<!\\)\|")
_NOT_WORDS = re.compile(r"[\W_]+")

# What may stand before a field's name: a quote mark, a bullet, emphasis.
LEAD = r"[ \t>]*+(?:[-*+][ \t]++)?+[*_`]{0,3}+"
# What stands between the name and its value.
COLON = r"[*_`]{0,3}+[ \t]*+:(?:\*\*|__)?+[ \t]*+"


class Section(NamedTuple):
    title: str  # In lower case, words only.
    level: int
    start: int
    end: int  # Where the next heading of this level or above begins.


class Markdown:
    """`text` starts with an extra line end, so that a pattern can find line starts fast, as "\\n".

    `prose` is `text` with fenced code and comments blanked. Offsets and lines agree between the two.
    """

    def __init__(self, text: str, front_matter_end: int = 0) -> None:
        self.text = "\n" + _blank(text[:front_matter_end]) + text[front_matter_end:]
        self.fences: list[tuple[int, int]] = []
        pieces = []
        shown = 0
        for start, end, is_fence in _hidden_spans(self.text):
            pieces += [self.text[shown:start], _blank(self.text[start:end])]
            shown = end
            if is_fence:
                self.fences.append((start, end))
        self.prose = "".join(pieces) + self.text[shown:]
        self.sections = _sections(self.prose)
        self.header_end = next((section.start for section in self.sections if section.level > 1), len(self.text))
        self._counted = (0, 0)

    def line_at(self, offset: int) -> int:
        """The line that holds `offset`, or that starts after the line end there."""
        start, lines = self._counted if self._counted[0] <= offset else (0, 0)
        self._counted = (offset + 1, lines + self.text.count("\n", start, offset + 1))
        return self._counted[1]

    def under(self, *titles: str, whole: bool = False) -> list[Section]:
        """The outermost sections whose titles start with one of `titles`, or are one."""
        found: list[Section] = []
        for section in self.sections:
            fits = section.title in titles if whole else section.title.startswith(titles)
            if fits and not (found and section.start < found[-1].end):
                found.append(section)
        return found


def split_cells(text: str) -> list[str]:
    """The pieces between bars that are not escaped."""
    return [cell.strip() for cell in _BAR.split(text)]


def words(text: str) -> str:
    """A heading or label without its letter case, markup and numbering."""
    return _words(text[:200])


@lru_cache(maxsize=4096)
def _words(text: str) -> str:
    return _NOT_WORDS.sub(" ", text.lower()).lstrip("0123456789 ").rstrip()


def _blank(text: str) -> str:
    return "\n".join(" " * len(line) for line in text.split("\n"))


def _hidden_spans(text: str) -> Iterator[tuple[int, int, bool]]:
    """Code fences and comments. One that is never closed hides nothing: it could hide a failed gate."""
    fences_close = comments_close = True
    position = line_start = ticks = 0
    # Most documents have none, and a plain search finds that out sooner.
    if not any(opener in text for opener in _OPENERS):
        return
    while opener := _OPENER.search(text, position):
        start = opener.start()
        newline = text.rfind("\n", position, start)
        if newline >= 0:
            line_start, ticks = newline, 0
        ticks += text.count("`", max(position, line_start), start)
        position = opener.end()
        if opener[0] == "<!--":
            if comments_close and ticks % 2 == 0:
                end = text.find("-->", position)
                comments_close = end >= 0
                if comments_close:
                    position = end + 3
                    yield start, position, False
        elif fences_close and newline >= 0 and (fence := _FENCE.match(text, newline)) and "`" not in fence[2]:
            end = _fence_end(text, fence)
            fences_close = end >= 0
            if fences_close:
                position = end
                yield newline + 1, end, True


def _fence_end(text: str, opening: re.Match[str]) -> int:
    for fence in _FENCE.finditer(text, opening.end()):
        if fence[1].startswith(opening[1]) and not fence[2].strip():
            return fence.end()
    return -1


def _sections(prose: str) -> list[Section]:
    sections: list[Section] = []
    next_start = [len(prose)] * 7
    for heading in reversed(list(_HEADING.finditer(prose))):
        level = len(heading[1])
        sections.append(Section(words(heading[2]), level, heading.start(), next_start[level]))
        next_start[level:] = [heading.start()] * (7 - level)
    return sections[::-1]
