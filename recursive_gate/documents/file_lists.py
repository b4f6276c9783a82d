"""Finds the file lists in a document, by their headings and labels."""

from __future__ import annotations

import re
from typing import NamedTuple

from recursive_gate.documents import braces, entries, list_titles, stances
from recursive_gate.documents.blocks import BlockKind, split_cells
from recursive_gate.documents.document import DELETED, Entry, Listing
from recursive_gate.documents.entries import Found
from recursive_gate.documents.header import Parsed, field_name
from recursive_gate.documents.inline import shown
from recursive_gate.documents.list_titles import Meaning, Mode
from recursive_gate.documents.markdown import Markdown, Section, words
from recursive_gate.documents.stances import Stance
from recursive_gate.documents.statements import LABEL, Statement, statements
from recursive_gate.errors import Unreadable

_LIST_KEYS = ("files", "fileschanged", "changedfiles", "filestouched", "keyfiles", "filesmodified", "filescreated")
_PLAN_KEYS = ("filesmodified", "plannedfiles")
# Fences in any other language hold code, not pasted git output.
_PLAIN_FENCES = ("", "text", "txt", "plain", "plaintext", "console", "sh", "bash", "shell", "powershell", "diff", "git")
_POSSIBLE_LABEL = re.compile(r"\n[^A-Za-z`\n]*+(?:[xX]\][ *_]*+)?([A-Za-z][\w ,/'-]{1,80}+)[(*:]")
_BAR_OF_A_TABLE = re.compile(r"\|(?:(?<=[-:\n].)|(?<=[-:] .))")
_ONE_PATH = re.compile(r"`([\w./@*$-]++)`")
_RESULT_COLUMN = re.compile(r"(?:tests? )?(?:results?|outcome|verdict|pass(?:ed|ing)?(?: fail)?|failed|duration)$")
_CHANGE_COLUMN = re.compile(r"\b(?:chang|action|modifi|purpose|description|what|why)")
_STATE_COLUMN = re.compile(r"(?:(?:what )?change[sd]?(?: type| made)?|status|state|action|modified|touched|done)$")
_SAYS_NO_STATE = ("", "reviewed", "read", "checked")
# In any other column, these are likelier about a risk, a test or a review than about the file.
_SAYS_LITTLE = ("none", "n a", "pending", "skipped", "tbd")
_TEST_RESULT = re.compile(r"\W*+(?:all |\d[\d/ ]*+(?:tests? )?)?(?:pass|fail)(?:ed|ing|es)?\b(?![ -][a-z])", re.I)

_PROSE, _LIST, _EXCLUDED = Meaning(Mode.PROSE), Meaning(Mode.LIST), Meaning(Mode.EXCLUDED)
_TEXT = (BlockKind.PARAGRAPH, BlockKind.HEADING)
_SAYS_NOTHING = (Mode.PROSE, Mode.EXCLUDED)


class _Label(NamedTuple):
    meaning: Meaning
    depth: int
    is_item: bool
    awaits_items: bool  # Its list may follow at its own depth.
    grouped: bool = False  # Its list is divided by further labels.


def read_listing(parsed: Parsed, *, addendum: bool = False, headings: tuple[str, ...] = ()) -> Listing:
    """`headings` are more titles, or keys of the front matter, that start a list.

    Raises Unreadable for a brace pattern past the limit.
    """
    found = _Entries()
    keys = (*_LIST_KEYS, *map(field_name, headings))
    for field in parsed.fields:
        if field.name == "outputs" and not field.leaves:
            for offset, item in enumerate(field.items):
                found.take(_LIST, entries.in_item(shown(item)), field.line + offset)
        for key, item, line in field.leaves:
            if field.name in keys or field.name == "outputs":
                meaning = list_titles.meaning(words(key), _LIST) or _LIST
                found.take(meaning, entries.in_item(item), line)
            if field.name in _PLAN_KEYS:
                found.take(Meaning(Mode.PLANNED), entries.in_item(item), line)
    _Scanner(found, tuple(map(words, headings))).scan(parsed.markdown, Meaning(Mode.MENTION) if addendum else _PROSE)
    return found.listing()


def entries_under(parsed: Parsed, heading: str, parts: tuple[str, ...]) -> list[Entry]:
    """The claimed entries in some parts of one section, such as a subagent's Created and Modified."""
    markdown = parsed.markdown
    found = []
    end = 0
    for section in markdown.sections:
        if section.title.startswith(heading):
            end = max(end, section.end)
        wanted = section.title in parts
        for statement in statements(markdown.blocks(section)) if section.start < end else ():
            text = statement.text
            if statement.depth <= statement.is_item and (label := LABEL.match(text)):
                wanted = words(label[1]) in parts
                text = text[label.end() :].strip()
            if wanted and statement.kind is not BlockKind.FENCE:
                claimed = (named.path for named in entries.in_item(text) if named.stance is Stance.CLAIMED)
                found += [Entry(path, statement.line, True) for path in claimed]
    return found


class _Entries:
    """Each path once, with the strongest thing that the document says of it."""

    def __init__(self) -> None:
        self._listed: dict[str, Entry] = {}
        self._by_mode: dict[Mode, dict[str, Entry]] = {Mode.RETRACTED: {}, Mode.PLANNED: {}}
        self._expanded = 0

    def listing(self) -> Listing:
        retracted, planned = self._by_mode[Mode.RETRACTED], self._by_mode[Mode.PLANNED]
        return Listing(tuple(self._listed.values()), tuple(retracted.values()), tuple(planned.values()))

    def take(self, meaning: Meaning, found: Found, line: int, at_most: Stance = Stance.CLAIMED) -> None:
        mode = meaning.mode
        if mode in _SAYS_NOTHING:
            return
        into = self._by_mode.get(mode, self._listed)
        may_claim = at_most is Stance.CLAIMED and mode is not Mode.MENTION
        for path, stance, action, is_quoted in found:
            known = into.get(path)
            if known and known.firm and not action and not meaning.action:
                continue
            if stance is Stance.DENIED:
                if mode is not Mode.RETRACTED:
                    continue
                stance = Stance.CLAIMED
            if not is_quoted and (mode is Mode.MENTION or (mode is Mode.PLANNED and not entries.is_file(path))):
                continue
            firm = may_claim and stance is Stance.CLAIMED
            in_passing = stance is Stance.MENTIONED
            entry = Entry(path, line, firm, in_passing, (action or meaning.action) if firm else "")
            if known is None or (firm, not in_passing) > (known.firm, not known.in_passing):
                into[path] = entry
                if "{" in path:
                    into.update((one, entry._replace(text=one)) for one in self._expand(entry, mode))
            elif entry.action and known.action != DELETED:
                into[path] = known._replace(action=entry.action)

    def take_path(self, meaning: Meaning, path: str, line: int) -> None:
        """`take` for the commonest statement: an item that is one plain path."""
        if meaning != _LIST:
            self.take(meaning, (entries.Named(path, Stance.CLAIMED),), line)
        elif path not in self._listed or not self._listed[path].firm:
            self._listed[path] = Entry(path, line, True)

    def _expand(self, entry: Entry, mode: Mode) -> list[str]:
        try:
            if self._expanded > braces.DOCUMENT_BYTES:
                raise Unreadable("its brace patterns together expand past the limit of 4 MiB")
            paths = braces.expand(entry.text)
        except Unreadable as error:
            if entry.firm and mode is not Mode.PLANNED:
                raise Unreadable(error.cause, entry.line) from None
            return []
        self._expanded += sum(map(len, paths))
        return paths


class _Scanner:
    def __init__(self, found: _Entries, extra: tuple[str, ...]) -> None:
        self._found = found
        self._extra = extra
        self._list_words = (*list_titles.LIST_WORDS, *(title.partition(" ")[0] for title in extra))
        self._heading = _PROSE
        self._labels: list[_Label] = []
        self._columns: list[Meaning | None] = []
        self._titles: list[str] = []
        self._file_depth: int | None = None  # Of the last item that named a file. What is inside it describes that.

    def scan(self, markdown: Markdown, body: Meaning) -> None:
        self._section(markdown, markdown.preamble)
        outers = [(0, body)]
        for section in markdown.sections:
            while outers[-1][0] >= section.level:
                outers.pop()
            outer = outers[-1][1]
            own = self._meaning_of(section, outer)
            self._heading = own or outer
            outers.append((section.level, self._heading))
            if own is None and outer.mode not in _SAYS_NOTHING and not _is_only_a_denial(markdown, section):
                self._found.take(outer, _in_heading(shown(section.heading)), section.line)
            self._section(markdown, section)

    def _meaning_of(self, section: Section, outer: Meaning) -> Meaning | None:
        # A title such as "# Changes made for sign-in" starts no list, and a feature called "Inputs" ends none.
        if section.level == 1 and len(section.title.split()) > 3:
            return None
        if outer.mode is Mode.LIST and section.title == "inputs":
            return None
        return list_titles.meaning(section.title, outer, self._extra)

    def _section(self, markdown: Markdown, section: Section) -> None:
        if self._heading.mode in _SAYS_NOTHING:
            text = markdown.prose[section.start : section.own_end]
            if not self._may_start_a_list(text):
                return
        self._labels.clear()
        self._file_depth = None
        for statement in statements(markdown.blocks(section)):
            if statement.kind in _TEXT:
                self._statement(statement)
            elif statement.is_code:
                self._code(statement)
            else:
                self._leave_labels(statement._replace(depth=statement.depth + 1, is_item=True), None)
                self._row(statement)

    def _may_start_a_list(self, text: str) -> bool:
        """In plain prose only a label or a table can, and most sections have none that would."""
        if ("|" in text and _BAR_OF_A_TABLE.search(text)) or ("<" in text and "</" in text):
            text = text.lower()
            return any(word in text for word in self._list_words)
        titles = _POSSIBLE_LABEL.findall(text.replace("|", "\n"))
        return any(list_titles.meaning(words(title), _PROSE, self._extra) not in (None, _EXCLUDED) for title in titles)

    def _meaning(self) -> Meaning:
        return self._labels[-1].meaning if self._labels else self._heading

    def _within(self, outer: Meaning, title: str) -> Meaning | None:
        return list_titles.meaning(words(title), outer, self._extra)

    def _code(self, statement: Statement) -> None:
        meaning = self._meaning()
        if meaning.mode < Mode.LIST:
            return
        lines = list(enumerate(statement.text.split("\n"), statement.line))
        if statement.kind is BlockKind.FENCE and words(lines.pop(0)[1].lstrip("`~")) not in _PLAIN_FENCES:
            return
        at_most = Stance.CLAIMED if self._file_depth is None else Stance.LISTED
        for number, line in lines:
            if not line.startswith(("```", "~~~")):
                is_bullet = statement.kind is BlockKind.CODE and line.startswith(("- ", "* "))
                found = entries.in_item(line[2:]) if is_bullet else entries.in_pasted_line(line)
                self._found.take(meaning, found, number, at_most)

    def _statement(self, statement: Statement) -> None:
        _, number, text, depth, is_item, is_open = statement
        if is_item and not is_open and (path := _ONE_PATH.fullmatch(text)):
            if self._labels:
                self._leave_labels(statement, None)
            self._found.take_path(self._meaning(), path[1], number)
            if self._file_depth is None or depth <= self._file_depth:
                self._file_depth = depth if "." in path[1].rpartition("/")[2] else None
            return
        if statement.kind is BlockKind.HEADING:
            text = text.removesuffix(":") + ":"
        label = None if text[:1] == "`" else LABEL.match(text)
        if self._labels:
            self._leave_labels(statement, label)
        if self._file_depth is not None and depth - is_item < self._file_depth:
            self._file_depth = None
        if is_open and self._meaning().mode is not Mode.PLANNED:
            self._labels.append(_Label(_EXCLUDED, depth, True, False))
            return
        if "|" in text and ":" in text:
            fields = split_cells(text)
            if any(map(LABEL.match, fields[1:])):
                self._fields(fields, number)
                return
        meaning = self._meaning()
        if label and (own := self._within(meaning, label[1])):
            meaning, text = own, text[label.end() :].strip()
            self._labels.append(_Label(own, depth, is_item, not text))
        if meaning.mode in _SAYS_NOTHING or (meaning.mode is Mode.MENTION and "`" not in text):
            return
        found = entries.in_item(text) if is_item or label else entries.in_paragraph(text)
        if meaning.action and _is_overruled(meaning.action, text):
            meaning = Meaning(meaning.mode)
        describes_a_file = self._file_depth is not None and not entries.is_only_paths(text)
        self._found.take(meaning, found, number, Stance.LISTED if describes_a_file else Stance.CLAIMED)
        if is_item and self._file_depth is None:
            for named in found:
                if named.stance is Stance.CLAIMED and entries.is_file(named.path):
                    self._file_depth = depth

    def _leave_labels(self, statement: Statement, label: re.Match[str] | None) -> None:
        while self._labels:
            inner = self._labels[-1]
            if statement.depth > inner.depth or (inner.is_item and statement.depth - statement.is_item == inner.depth):
                if inner.awaits_items:
                    self._labels[-1] = inner._replace(awaits_items=False)
                return
            if statement.depth == inner.depth:
                if label is None:
                    if inner.awaits_items and (statement.is_item or entries.is_only_paths(statement.text)):
                        return
                elif not statement.is_item and (inner.awaits_items or inner.grouped) and _heads_a_group(label):
                    self._labels[-1] = inner._replace(grouped=True)
                    return
            self._labels.pop()

    def _fields(self, fields: list[str], number: int) -> None:
        """A line such as `R1 | Status: done | Changed Files: a.py, b.py`."""
        outer = self._meaning()
        for field in fields:
            label = LABEL.match(field)
            own = self._within(outer, label[1]) if label else None
            if label and own:
                # Evidence shows that something works; it need not have changed.
                at_most = Stance.LISTED if "evidence" in label[1].lower() else Stance.CLAIMED
                self._found.take(own, entries.in_item(field[label.end() :].strip()), number, at_most)
            elif outer.mode not in _SAYS_NOTHING:
                self._found.take(outer, entries.in_paragraph(field), number)

    def _row(self, statement: Statement) -> None:
        cells = split_cells(statement.text)
        outer = self._meaning()
        if statement.kind is BlockKind.COLUMNS:
            self._titles = [words(cell) for cell in cells]
            self._columns = [self._column(outer, title) for title in self._titles]
            if any(self._columns):
                return
        if outer.mode in _SAYS_NOTHING and not any(self._columns):
            return
        remarks = [cell for cell in cells if "`" not in cell]
        if outer.mode is not Mode.RETRACTED and self._row_denies(cells):
            return
        is_result = self._is_test_result(outer, remarks)
        action = next(filter(None, map(stances.action_after, remarks)), "")
        has_file_column = any(own and own.mode is Mode.LIST for own in self._columns)
        for place, cell in enumerate(cells):
            own = self._columns[place] if place < len(self._columns) else None
            if is_result and not (own and "chang" in self._titles[place]):
                continue
            meaning = own or outer
            found = entries.in_item(cell) if own or place == 0 else entries.in_paragraph(cell)
            # A bare "File" column under some other heading may hold files that were only looked at.
            may_claim = outer.mode >= Mode.LIST and (own or not has_file_column)
            if action or (meaning.action and _is_overruled(meaning.action, statement.text)):
                meaning = Meaning(meaning.mode, action)
            self._found.take(meaning, found, statement.line, Stance.CLAIMED if may_claim else Stance.LISTED)

    def _row_denies(self, cells: list[str]) -> bool:
        """The first column that tells how the file changed decides. "Unchanged" under "API" is about something else."""
        for title, cell in zip(self._titles, cells, strict=False):
            if not _STATE_COLUMN.match(title) or "`" in cell or words(cell) in _SAYS_NO_STATE:
                continue
            if words(cell) == "no":
                return "yes" not in map(words, cells)
            return stances.denies(cell)
        if "[ ]" in cells:
            return True
        if len(cells) > 3:
            return False
        return any("`" not in cell and stances.denies(cell) and words(cell) not in _SAYS_LITTLE for cell in cells)

    def _is_test_result(self, outer: Meaning, remarks: list[str]) -> bool:
        if any(map(_CHANGE_COLUMN.search, self._titles[:20])) and outer.mode is Mode.LIST:
            return False
        has_result_column = any(map(_RESULT_COLUMN.match, self._titles[:20]))
        if outer.mode is Mode.LIST:
            return has_result_column and any(map(_TEST_RESULT.match, remarks))
        return has_result_column or any(map(_TEST_RESULT.match, remarks))

    def _column(self, outer: Meaning, title: str) -> Meaning | None:
        if list_titles.is_file_column(title, outer.mode >= Mode.LIST):
            return outer if outer.mode >= Mode.LIST else _LIST
        return self._within(outer, title) if "file" in title or "evidence" in title else None


def _in_heading(text: str) -> Found:
    return entries.in_item(text) if entries.is_only_paths(text) else tuple(map(_loosely, entries.in_item(text)))


def _is_only_a_denial(markdown: Markdown, section: Section) -> bool:
    """Whether all that stands under a heading is a line such as "No changes."."""
    if section.end - section.start > len(section.heading) + stances.REACH:
        return False
    body = markdown.prose[section.start + 1 : section.end].partition("\n")[2].strip()
    return "\n" not in body and stances.denies(body)


def _loosely(named: entries.Named) -> entries.Named:
    """A heading such as "Retries in `a.py`" says what the section changed."""
    return named if named.stance is Stance.DENIED else named._replace(stance=Stance.LISTED)


def _heads_a_group(label: re.Match[str]) -> bool:
    return label.end() == len(label.string) and list_titles.may_head_a_group(words(label[1]))


def _is_overruled(action: str, text: str) -> bool:
    """Under "Removed", a described item may be about a part of its file. Under "Modified", it may say that it went."""
    if action == DELETED:
        return not entries.is_only_paths(text) and not text.endswith(")")
    return stances.may_be_gone(text)
