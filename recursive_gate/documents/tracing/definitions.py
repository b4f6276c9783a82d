"""Finds the requirements that a document defines: by id, by number or by name."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from recursive_gate.documents import requirements
from recursive_gate.documents.forms import RequirementForm
from recursive_gate.documents.markdown import Markdown, Section, normalize_words

# "2" or "2.4"
NUMBER = r"[0-9]{1,6}+(?:\.[0-9]{1,6}+)?+"
# The start of a line, up to its words: "### ", "- [x] **", "2. " or "| ", and any symbol.
_LINE_START = r"[ \t]*+(?:#++ |\| *+|(?:[-*+]|[0-9]++[.)]) ++(?:\[.\] *+)?+)?+\W{0,8}+"
# "2. Mail is sent" or "2.1 WHEN it locks", in the first column.
_NUMBERED_ITEM = re.compile(rf" ?[*]*+(?P<number>{NUMBER})(?:[.)]|(?<=\.\d)|(?<=\.\d\d))[*]*+ ")
# "- Mail is sent" or "- [ ] Mail is sent", in the first column.
_BULLET = re.compile(r" ?[-*+] ++(?:\[.\] *+)?+")
# "**Acceptance Criteria:**" on a line of its own.
_BOLD_LABEL = re.compile(r"\*\*(?P<label>[^*]{1,80}+)\*\*:?\s*+")
# What separates an id from its title: ": ", "** " or " - ".
_SEPARATOR = re.compile(r"(?:[ \t*:|.)\u2013\u2014-]|`(?=[\s:|*]|$))*+")
_MAX_TITLE_LENGTH = 300


class Definition(NamedTuple):
    """One requirement, where it is defined."""

    id: str
    title: str  # Empty if it goes by its name.
    line: int
    end_line: int  # The first line after its text.
    text: str  # All of it, as written.
    dropped_under: str = ""  # The heading above it that says it is being removed, if any.


class _Start(NamedTuple):
    """The line on which a requirement begins."""

    id: str
    line: int
    rest: str  # What follows the id on that line.


def read_definitions(markdown: Markdown, form: RequirementForm) -> list[Definition]:
    """Return the requirements that a document defines, in order and each once."""
    lines = markdown.prose.split("\n")
    if form.numbered_under:
        starts = _numbered(markdown, lines, form)
    elif form.is_named:
        starts = _named(markdown, form)
    else:
        starts = _with_ids(markdown, lines, form)

    dropping_headings = _heading_by_line(markdown, form.dropped_under)
    definitions: dict[str, Definition] = {}
    for start, end in _with_end_lines(markdown, lines, list(starts)):
        title = ""
        if not form.is_named:
            title = _title(start, lines[start.line : end])
        text = "\n".join(markdown.lines[start.line : end]).rstrip()
        dropped_under = dropping_headings.get(start.line, "")
        definition = Definition(start.id, title, start.line, end, text, dropped_under)
        definitions.setdefault(start.id, definition)
    return list(definitions.values())


@lru_cache(maxsize=32)
def definitions_in_text(text: str, form: RequirementForm) -> list[Definition]:
    """Return what a text defines. This is cached, as all runs may share the same few files."""
    return read_definitions(Markdown(text), form)


def _heading_by_line(markdown: Markdown, titles: tuple[str, ...]) -> dict[int, str]:
    """Return the heading for each line of the sections that have one of these titles."""
    headings = {}
    for section in markdown.sections_titled(*titles):
        for line in range(section.line, _end_line(markdown, section)):
            headings[line] = section.heading
    return headings


def _with_end_lines(
    markdown: Markdown, lines: list[str], starts: list[_Start]
) -> Iterator[tuple[_Start, int]]:
    """Yield each start with the first line after its section or item, or else the next start."""
    section_by_line = {section.line: section for section in markdown.sections}
    for index, start in enumerate(starts):
        limit = len(lines)
        if index + 1 < len(starts):
            limit = starts[index + 1].line
        if start.line in section_by_line:
            yield start, min(limit, _end_line(markdown, section_by_line[start.line]))
        else:
            yield start, _end_of_item(lines, start.line, limit)


def _with_ids(markdown: Markdown, lines: list[str], form: RequirementForm) -> Iterator[_Start]:
    """Yield the requirements that have ids of their own, such as "### R1 Export"."""
    for match in requirements.defining_matches(markdown, form.ids):
        line = markdown.line_at(match.start())
        rest_of_line = lines[line][match.end("id") - match.start() - 1 :]
        yield _Start(match["id"], line, rest_of_line)


def _named(markdown: Markdown, form: RequirementForm) -> Iterator[_Start]:
    """Yield the requirements that go by a name, such as "### Requirement: Export"."""
    for section in markdown.sections:
        label, _, name = section.heading.partition(":")
        if name.strip() and normalize_words(label) == form.label.lower():
            yield _Start(name.strip(" *"), section.line, "")


def _numbered(markdown: Markdown, lines: list[str], form: RequirementForm) -> Iterator[_Start]:
    """Yield the items under the form's headings. Those under "Requirement 1" are 1.1, 1.2, ..."""
    # "AC2", "AC 2.4", "AC-2" or "AC #2"
    label = rf"{re.escape(form.label)}[ #-]*+(?P<number>{NUMBER})(?!\w)"
    labelled = re.compile(_LINE_START + label, re.IGNORECASE)

    group_by_line = _group_numbers(markdown, labelled)
    for span in _spans_under(markdown, lines, form.numbered_under):
        # The line before a span is its own heading.
        group = group_by_line.get(span.start - 1, "")
        for item in _items_in_span(lines, span, labelled):
            number = item.id
            if group and "." not in number:
                number = f"{group}.{number}"
            yield item._replace(id=form.prefix + number)


def _items_in_span(lines: list[str], span: range, labelled: re.Pattern[str]) -> Iterator[_Start]:
    """Yield the labelled items, or else the numbered ones, or else the bullets. Ids are numbers."""
    # Labels are the surest sign. Where there are some, a list only gives details.
    for pattern in (labelled, _NUMBERED_ITEM, _BULLET):
        matches = _matches_by_line(pattern, lines, span)
        if matches:
            break

    # Markdown numbers a list by itself, so authors may write "1." before every item.
    written_numbers = {match.groupdict().get("number") for match in matches.values()}
    is_numbered_by_position = pattern is not labelled and written_numbers <= {None, "1"}

    for position, (line, match) in enumerate(matches.items(), start=1):
        number = str(position) if is_numbered_by_position else match["number"]
        yield _Start(number, line, lines[line][match.end() :])


def _matches_by_line(
    pattern: re.Pattern[str], lines: list[str], span: range
) -> dict[int, re.Match[str]]:
    matches = {}
    for line in span:
        match = pattern.match(lines[line])
        if match:
            matches[line] = match
    return matches


def _spans_under(markdown: Markdown, lines: list[str], titles: tuple[str, ...]) -> list[range]:
    """Return the lines under each heading, or label in bold, that has one of these titles."""
    spans: list[range] = []
    for section in markdown.sections:
        is_nested = bool(spans) and section.line in spans[-1]
        # A remark in brackets may follow. "Acceptance Criteria Status" is another section.
        if not is_nested and normalize_words(section.heading.partition("(")[0]) in titles:
            spans.append(range(section.line + 1, _end_line(markdown, section)))
    return spans or _spans_under_bold_labels(lines, titles)


def _spans_under_bold_labels(lines: list[str], titles: tuple[str, ...]) -> list[range]:
    """Return the lines from each label with one of these titles to the next label or heading."""
    spans = []
    start = 0  # The first line of the open span, or 0 if none is open.
    for number, line in enumerate([*lines, "#"]):
        label = _BOLD_LABEL.fullmatch(line)
        if start and (label or line.startswith("#")):
            spans.append(range(start, number))
            start = 0
        if label and normalize_words(label["label"]) in titles:
            start = number + 1
    return spans


def _group_numbers(markdown: Markdown, labelled: re.Pattern[str]) -> dict[int, str]:
    """Return the number of the heading, such as "Requirement 1", that each line is under."""
    numbers = {}
    for section in markdown.sections:
        match = labelled.match(section.heading)
        if match:
            for line in range(section.line + 1, _end_line(markdown, section)):
                numbers[line] = match["number"]
    return numbers


def _end_line(markdown: Markdown, section: Section) -> int:
    """Return the first line after a section and its subsections."""
    if section.end == len(markdown.text):
        return len(markdown.lines)
    return markdown.line_at(section.end)


def _end_of_item(lines: list[str], start: int, limit: int) -> int:
    """Return the first line after a list item or a paragraph, with what is indented under it."""
    for number in range(start + 1, limit):
        line = lines[number]
        if not line or line[0].isspace():
            continue
        if line[0] in "#|" or not lines[number - 1].strip():
            return number
    return limit


def _title(start: _Start, lines: list[str]) -> str:
    """Return the words after the id, with the lines that they wrap onto."""
    separator = _SEPARATOR.match(start.rest)
    assert separator, "the pattern matches an empty text"
    title = start.rest[separator.end() :]
    if lines[0].lstrip().startswith("|"):
        title = title.partition("|")[0]
    elif not title or not lines[0].startswith("#"):
        for line in lines[1:]:
            words = line.lstrip()
            if title.strip() and (not words or _BULLET.match(words) or _NUMBERED_ITEM.match(words)):
                break
            title += f" {line.lstrip('#')}"
    return " ".join(title.replace("**", "").split())[:_MAX_TITLE_LENGTH]
