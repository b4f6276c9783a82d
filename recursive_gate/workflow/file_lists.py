"""Finds the file lists in a document, by their headings and labels."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from recursive_gate.errors import Unreadable
from recursive_gate.workflow import entries
from recursive_gate.workflow.document import Entry, Listing
from recursive_gate.workflow.header import Parsed
from recursive_gate.workflow.markdown import words

# What the paths in a stretch of text mean.
PROSE, MENTION, LIST, EXCLUDED, RETRACTED = range(5)

_DONE = "changed|touched|created|modified|deleted|added|removed|renamed|moved|updated|edited|affected"
_LISTS = re.compile(
    rf"\b(?:(?<!state )(?<!decisions )(?<!memory )changes (?:applied|made|implemented)|implemented changes"
    rf"|what was (?:implemented|changed)|files? (?:that )?(?:were )?(?:{_DONE})|(?:{_DONE}|new|key) (?:\w+ )?files?"
    rf"|implementation evidence|file (?:manifest|list|changes)|diff files)\b"
    rf"|^(?:files?|file s|(?:code )?changes|changed paths|paths changed|{_DONE})$"
)
_RETRACTS = re.compile(r"^files? (?:not (?:changed|modified|touched)|unchanged)\b")
_EXCLUDES = re.compile(
    r"^(?:(?:files?|paths?|intentional(?:ly)?|deliberately|explicitly|left|reviewed|relevant|but|and|what|was|were) )*"
    r"(?:unexplained|excluded|exclusions?|untouched|unchanged|unmodified|out of scope"
    rf"|not (?:{_DONE}|implemented)|no changes?)\b"
    r"|^(?:inputs?|planned changes(?: by file)?|planned files?|files? to \w+)$"
)
_FILE_COLUMN = re.compile(r"(?:files?|file s|(?:file )?paths?|file ?names?)$")

_BULLET = re.compile(r"([ \t>]*+)((?:[-*+\u2022]|\d{1,9}[.)])[ \t]++(?:\[[ xX]\][ \t]++)?)?")
_LABEL = re.compile(r"[*_]{0,3}+([A-Za-z][\w ,/()'-]{1,80}+)(?:[*_]{0,3}+:[*_]{0,3}+(?=[\s`]|$)|(?:\*\*|__)\s*+$)")
_CELLS = re.compile(r"(?<!\\)\|")


class _Label(NamedTuple):
    mode: int
    indent: int
    takes_siblings: bool  # The list may follow at the label's own indentation.


def read_listing(parsed: Parsed, *, addendum: bool = False, headings: tuple[str, ...] = ()) -> Listing:
    """Raises Unreadable for a brace pattern past the limit."""
    scanner = _Scanner(MENTION if addendum else PROSE, tuple(map(words, headings)))
    front_matter_lines = parsed.markdown.text.count("\n", 0, parsed.front_matter_end + 1)
    for field in parsed.fields:
        if field.name == "outputs" or (field.line <= front_matter_lines and _is_list_key(field.name)):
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
            text = line[_bullet(line).end() :]
            label = _LABEL.match(text)
            if text.startswith("#") or label:
                wanted = words(label[1] if label else text) in parts
                text = text[label.end() :] if label else ""
            if wanted:
                found += [Entry(path, number, True) for path, firm in entries.in_item(text) if firm]
    return found


def _is_list_key(name: str) -> bool:
    return name in ("files", "fileschanged", "changedfiles", "filestouched")


def _bullet(line: str) -> re.Match[str]:
    match = _BULLET.match(line)
    assert match
    return match


@lru_cache(maxsize=4096)
def _meaning(title: str, extra: tuple[str, ...]) -> int | None:
    if title in extra:
        return LIST
    if _RETRACTS.search(title):
        return RETRACTED
    if _EXCLUDES.search(title):
        return EXCLUDED
    return LIST if _LISTS.search(title) else None


class _Scanner:
    def __init__(self, body_mode: int, extra: tuple[str, ...]) -> None:
        self.listed: dict[str, Entry] = {}
        self.retracted: dict[str, Entry] = {}
        self._body_mode = body_mode
        self._extra = extra
        self._headings: list[tuple[int, int]] = []
        self._heading_mode = PROSE
        self._labels: list[_Label] = []
        self._columns: list[int | None] | None = None
        self._expanded = 0

    def scan(self, parsed: Parsed) -> None:
        markdown = parsed.markdown
        fenced = {markdown.line_at(start): markdown.text[start:end].split("\n")[1:-1] for start, end in markdown.fences}
        for number, line in enumerate(markdown.prose.split("\n")):
            if number in fenced:
                for offset, pasted in enumerate(fenced[number] if self._mode() != MENTION else (), 1):
                    self.take(self._mode(), entries.in_pasted_line(pasted), number + offset)
            elif line and not line.isspace():
                self._line(line.rstrip(), number)
            else:
                self._columns = None

    def take(self, mode: int, found: Iterable[tuple[str, bool]], number: int) -> None:
        if mode in (PROSE, EXCLUDED):
            return
        into = self.retracted if mode == RETRACTED else self.listed
        for text, heads_item in found:
            firm = heads_item and mode != MENTION
            if text in into and (into[text].firm or not firm):
                continue
            into[text] = Entry(text, number, firm)
            if "{" in text:
                into.update((path, Entry(path, number, firm)) for path in self._expand(text, number, firm))

    def _expand(self, text: str, number: int, firm: bool) -> list[str]:
        try:
            paths = entries.expand_braces(text)
            self._expanded += sum(map(len, paths))
            if self._expanded > entries.EXPANSION_BYTES:
                raise Unreadable("its brace patterns together expand past the limit of 4 MiB")
        except Unreadable as error:
            if firm:
                raise Unreadable(error.cause, number) from None
            return []
        return paths

    def _mode(self) -> int:
        return self._labels[-1].mode if self._labels else self._heading_mode

    def _within(self, outer: int, title: str) -> int | None:
        """What a heading or label makes of the text under it. Nothing under an exclusion is a list."""
        meaning = _meaning(words(title), self._extra)
        return outer if meaning == LIST and outer >= EXCLUDED else meaning

    def _line(self, line: str, number: int) -> None:
        bullet = _bullet(line)
        text = line[bullet.end() :]
        if not bullet[2] and text.startswith("#") and text.lstrip("#")[:1] in (" ", "\t"):
            self._heading(text, number)
            return
        is_row = text.startswith("|")
        label = _LABEL.match(text) if ":" in text or text.endswith(("**", "__")) else None
        indent = len(bullet[1].expandtabs(4))
        if self._labels:
            self._leave_labels(indent, bool(bullet[2]) or is_row, label is not None, text)
        if is_row:
            self._row(text, number)
            return
        self._columns = None
        if "|" in text and ":" in text:
            first, *fields = _CELLS.split(text)
            if any(_LABEL.match(field.strip()) for field in fields):
                self._fields([first, *fields], number)
                return
        if label and (mode := self._within(self._mode(), label[1])) is not None:
            text = text[label.end() :].strip()
            self._labels.append(_Label(mode, indent if bullet[2] else indent - 1, not text))
        self._item(self._mode(), text, number, heads=bool(bullet[2] or label))

    def _item(self, mode: int, text: str, number: int, heads: bool = True) -> None:
        if mode == MENTION:
            self.take(mode, entries.in_backticks(text), number)
        elif mode in (LIST, RETRACTED):
            self.take(mode, entries.in_item(text) if heads else entries.in_paragraph(text), number)

    def _heading(self, text: str, number: int) -> None:
        level = len(text) - len(text.lstrip("#"))
        self._labels.clear()
        self._columns = None
        while self._headings and self._headings[-1][0] >= level:
            self._headings.pop()
        outer = self._headings[-1][1] if self._headings else self._body_mode
        # A title such as "# Changes made for sign-in" does not turn the whole document into a list.
        is_title = level == 1 and len(words(text).split()) > 3
        meaning = None if is_title else self._within(outer, text)
        mode = outer if meaning is None else meaning
        self._headings.append((level, mode))
        self._heading_mode = mode
        if meaning is None:
            self._item(mode, text[level:].strip(), number, heads=False)

    def _leave_labels(self, indent: int, is_item: bool, is_label: bool, text: str) -> None:
        while self._labels:
            mode, own_indent, takes_siblings = self._labels[-1]
            if indent > own_indent + 1:
                self._labels[-1] = _Label(mode, own_indent, False)
                return
            # A label that is no bullet stands one column to the left, so the bullets below it are inside it.
            if indent > own_indent and (is_item or (takes_siblings and entries.is_only_paths(text))):
                return
            if indent == own_indent and takes_siblings and is_item and not is_label:
                return
            self._labels.pop()

    def _fields(self, fields: list[str], number: int) -> None:
        """A line such as `R1 | Status: done | Changed Files: a.py, b.py`."""
        outer = self._mode()
        for field in map(str.strip, fields):
            label = _LABEL.match(field)
            mode = self._within(outer, label[1]) if label else None
            if label and mode is not None:
                # Evidence shows that something works; it need not have changed.
                found = entries.in_item(field[label.end() :].strip())
                is_evidence = "evidence" in label[1].lower()
                self.take(mode, ((text, firm and not is_evidence) for text, firm in found), number)
            else:
                self._item(outer, field, number, heads=False)

    def _row(self, text: str, number: int) -> None:
        cells = [cell.strip() for cell in _CELLS.split(text.strip("|"))]
        outer = self._mode()
        if self._columns is None:
            self._columns = [self._column(outer, cell) for cell in cells]
            if LIST in self._columns:
                return
        has_file_column = LIST in self._columns
        for position, cell in enumerate(cells):
            mode = self._columns[position] if position < len(self._columns) else None
            self._item(outer if mode is None else mode, cell, number, heads=mode is not None or not has_file_column)

    def _column(self, outer: int, title: str) -> int | None:
        named = words(title)
        if named in ("file", "files", "file s") or (outer == LIST and _FILE_COLUMN.match(named)):
            return outer if outer >= EXCLUDED else LIST
        return self._within(outer, title) if "file" in named or "evidence" in named else None
