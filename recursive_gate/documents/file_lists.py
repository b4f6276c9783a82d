"""Finds the file lists in a document, by their headings and labels."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import NamedTuple

from recursive_gate.documents import braces, entries, list_titles
from recursive_gate.documents.document import Entry, Listing
from recursive_gate.documents.header import Parsed
from recursive_gate.documents.list_titles import EXCLUDED, LIST, MENTION, PROSE, RETRACTED
from recursive_gate.documents.markdown import split_cells, words
from recursive_gate.errors import Unreadable
from recursive_gate.files import basename

_BULLET = re.compile(r"([ \t>]*+)((?:[-*+\u2022]|\d{1,9}[.)])[ \t]++(?:\[[ xX]\][ \t]++)?)?")
_LABEL = re.compile(
    r"[*_]{0,3}+([A-Za-z][\w ,/'-]{1,80}+)(?:\([^()]{0,80}+\))?+(?:[*_]{0,3}+:[*_]{0,3}+(?=[\s`]|$)|(?:\*\*|__)\s*+$)"
)
_UNDERLINED = re.compile(r"\n\n([A-Za-z][^\n]{0,80}+)\n([=-])\2{2,}+ *+(?=\n|$)")
_LIST_KEYS = ("files", "fileschanged", "changedfiles", "filestouched")
# Fences in any other language hold code, not pasted git output.
_PLAIN_FENCES = ("", "text", "txt", "plain", "plaintext", "console", "sh", "bash", "shell", "powershell", "diff", "git")


class _Label(NamedTuple):
    mode: int
    indent: int  # One less for a label that is no bullet, so that the bullets below it are inside it.
    awaits_items: bool  # Its list may follow at its own indentation.
    grouped: bool = False  # Its list is divided by further labels.


def read_listing(parsed: Parsed, *, addendum: bool = False, headings: tuple[str, ...] = ()) -> Listing:
    """Raises Unreadable for a brace pattern past the limit."""
    scanner = _Scanner(MENTION if addendum else PROSE, tuple(map(words, headings)))
    for field in parsed.fields:
        if field.name == "outputs" or (field.line <= parsed.front_matter_lines and field.name in _LIST_KEYS):
            for offset, item in enumerate(field.items):
                scanner.take(LIST, entries.in_item(item), field.line + offset)
    scanner.scan(parsed)
    return Listing(tuple(scanner.listed.values()), tuple(scanner.retracted.values()))


def entries_under(parsed: Parsed, heading: str, parts: tuple[str, ...]) -> list[Entry]:
    """The firm entries in some parts of one section, such as a subagent's Created and Modified."""
    markdown = parsed.markdown
    found = []
    for section in markdown.under(heading):
        wanted = False
        lines = markdown.prose[section.start + 1 : section.end].split("\n")
        for number, line in enumerate(lines, markdown.line_at(section.start)):
            bullet = _bullet(line)
            text = line[bullet.end() :]
            label = None if bullet[1] else _LABEL.match(text)
            if text.startswith("#") or label:
                wanted = words(label[1] if label else text) in parts
                text = text[label.end() :].strip() if label else ""
            if wanted:
                found += [Entry(path, number, True) for path, firm in entries.in_item(text) if firm]
    return found


def _bullet(line: str) -> re.Match[str]:
    match = _BULLET.match(line)
    assert match
    return match


class _Scanner:
    def __init__(self, body_mode: int, extra: tuple[str, ...]) -> None:
        self.listed: dict[str, Entry] = {}
        self.retracted: dict[str, Entry] = {}
        self._extra = extra
        self._headings = [(0, body_mode)]
        self._heading_mode = PROSE
        self._labels: list[_Label] = []
        self._columns: list[int | None] | None = None
        self._file_indent: int | None = None  # Of the last item that named a file. Deeper ones describe it.
        self._expanded = 0

    def scan(self, parsed: Parsed) -> None:
        markdown = parsed.markdown
        fences = {markdown.line_at(start): markdown.text[start:end] for start, end in markdown.fences}
        prose = _UNDERLINED.sub(lambda match: f"\n\n{'#' if match[2] == '=' else '##'} {match[1]}\n", markdown.prose)
        for number, line in enumerate(prose.split("\n")):
            if number in fences:
                self._fence(fences[number], number)
            elif not line or line.isspace():
                self._columns = None
            # In plain prose, only a heading, a label or a table can start a list.
            elif (
                self._heading_mode
                or self._labels
                or ":" in line
                or "#" in line
                or "|" in line
                or "**" in line
                or "__" in line
            ):
                self._line(line.rstrip(), number)

    def take(self, mode: int, found: Iterable[tuple[str, bool]], number: int, may_claim: bool = True) -> None:
        if mode in (PROSE, EXCLUDED):
            return
        into = self.retracted if mode == RETRACTED else self.listed
        for text, heads_item in found:
            firm = heads_item and may_claim and mode != MENTION
            if text in into and (into[text].firm or not firm):
                continue
            into[text] = Entry(text, number, firm)
            if "{" in text:
                into.update((path, Entry(path, number, firm)) for path in self._expand(text, number, firm))

    def _expand(self, text: str, number: int, firm: bool) -> list[str]:
        try:
            if self._expanded > braces.DOCUMENT_BYTES:
                raise Unreadable("its brace patterns together expand past the limit of 4 MiB")
            paths = braces.expand(text)
        except Unreadable as error:
            if firm:
                raise Unreadable(error.cause, number) from None
            return []
        self._expanded += sum(map(len, paths))
        return paths

    def _mode(self) -> int:
        return self._labels[-1].mode if self._labels else self._heading_mode

    def _within(self, outer: int, title: str) -> int | None:
        """What a heading or label makes of the text under it. Nothing under an exclusion is a list."""
        meaning = list_titles.meaning(words(title), self._extra)
        return outer if meaning == LIST and outer >= EXCLUDED else meaning

    def _fence(self, fence: str, number: int) -> None:
        opening, *lines, _ = fence.split("\n")
        if self._mode() in (LIST, RETRACTED) and words(opening) in _PLAIN_FENCES:
            for offset, line in enumerate(lines, 1):
                self.take(self._mode(), entries.in_pasted_line(line), number + offset, self._file_indent is None)

    def _line(self, line: str, number: int) -> None:
        bullet = _bullet(line)
        text, is_item = line[bullet.end() :], bool(bullet[2])
        if not is_item and text.startswith("#") and text.lstrip("#")[:1] in (" ", "\t"):
            self._heading(text, number)
            return
        is_row = text.startswith("|")
        label = _LABEL.match(text) if ":" in text or text.endswith(("**", "__")) else None
        indent = len(bullet[1].expandtabs(4))
        if self._labels:
            self._leave_labels(indent, is_item or is_row, label, text)
        if is_row:
            self._row(text, number)
            return
        self._columns = None
        if "|" in text and ":" in text:
            fields = split_cells(text)
            if any(map(_LABEL.match, fields[1:])):
                self._fields(fields, number)
                return
        if self._file_indent is not None and indent <= self._file_indent:
            self._file_indent = None
        if label and (mode := self._within(self._mode(), label[1])) is not None:
            text = text[label.end() :].strip()
            self._labels.append(_Label(mode, indent if is_item else indent - 1, not text))
        mode = self._mode()
        if mode in (PROSE, EXCLUDED):
            return
        found = self._paths(mode, text, heads=is_item or label is not None)
        self.take(mode, found, number, self._file_indent is None or entries.is_only_paths(text))
        if is_item and self._file_indent is None and any(firm and "." in basename(path) for path, firm in found):
            self._file_indent = indent

    @staticmethod
    def _paths(mode: int, text: str, heads: bool) -> entries.Found:
        if mode in (LIST, RETRACTED):
            return entries.in_item(text) if heads else entries.in_paragraph(text)
        return entries.in_backticks(text) if mode == MENTION else ()

    def _heading(self, text: str, number: int) -> None:
        level = len(text) - len(text.lstrip("#"))
        self._labels.clear()
        self._columns = self._file_indent = None
        while self._headings[-1][0] >= level:
            self._headings.pop()
        outer = self._headings[-1][1]
        # A title such as "# Changes made for sign-in" starts no list, and a feature called "Inputs" ends none.
        is_only_a_name = (level == 1 and len(words(text).split()) > 3) or (outer == LIST and words(text) == "inputs")
        meaning = None if is_only_a_name else self._within(outer, text)
        self._heading_mode = outer if meaning is None else meaning
        self._headings.append((level, self._heading_mode))
        if meaning is None:
            self.take(outer, self._paths(outer, text[level:].strip(), heads=False), number)

    def _leave_labels(self, indent: int, is_item: bool, label: re.Match[str] | None, text: str) -> None:
        while self._labels:
            inner = self._labels[-1]
            is_group = (
                not is_item and label and label.end() == len(text) and list_titles.may_head_a_group(words(label[1]))
            )
            if indent > inner.indent + 1 or (indent > inner.indent and is_item):
                self._labels[-1] = inner._replace(awaits_items=False) if inner.awaits_items else inner
            elif indent > inner.indent and is_group and (inner.awaits_items or inner.grouped):
                self._labels[-1] = inner._replace(grouped=True)
            elif not (
                inner.awaits_items and not label and indent >= inner.indent and (is_item or entries.is_only_paths(text))
            ):
                self._labels.pop()
                continue
            return

    def _fields(self, fields: list[str], number: int) -> None:
        """A line such as `R1 | Status: done | Changed Files: a.py, b.py`."""
        outer = self._mode()
        for field in fields:
            label = _LABEL.match(field)
            mode = self._within(outer, label[1]) if label else None
            if label and mode is not None:
                # Evidence shows that something works; it need not have changed.
                found = entries.in_item(field[label.end() :].strip())
                self.take(mode, found, number, may_claim="evidence" not in label[1].lower())
            else:
                self.take(outer, self._paths(outer, field, heads=False), number)

    def _row(self, text: str, number: int) -> None:
        cells = split_cells(text.strip("|"))
        outer = self._mode()
        if self._columns is None:
            self._columns = [self._column(outer, words(cell)) for cell in cells]
            if LIST in self._columns:
                return
        has_file_column = LIST in self._columns
        for place, cell in enumerate(cells):
            own = self._columns[place] if place < len(self._columns) else None
            mode = outer if own is None else own
            found = self._paths(mode, cell, heads=own is not None or place == 0)
            # A bare "File" column under some other heading may hold files that were only looked at.
            self.take(mode, found, number, may_claim=outer >= LIST and (own is not None or not has_file_column))

    def _column(self, outer: int, title: str) -> int | None:
        if list_titles.is_file_column(title, outer == LIST):
            return outer if outer >= EXCLUDED else LIST
        return self._within(outer, title) if "file" in title or "evidence" in title else None
