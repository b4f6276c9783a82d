"""Finds the listed paths in a table."""

from __future__ import annotations

import re

from recursive_gate.documents.block_syntax import split_cells
from recursive_gate.documents.blocks import BlockKind
from recursive_gate.documents.lists import items, sentences, titles
from recursive_gate.documents.lists.collector import EntryCollector
from recursive_gate.documents.lists.titles import IGNORED_MODES, IN_LIST, ListContext, ListMode
from recursive_gate.documents.logical_lines import LogicalLine
from recursive_gate.documents.markdown import normalize_words
from recursive_gate.documents.words import any_of
from recursive_gate.documents.words import file_lists as vocabulary

# "file path"
_FILE_COLUMN = re.compile(rf"{any_of(vocabulary.FILE_COLUMNS_IN_A_LIST)}$")
# "test results"
_RESULT_COLUMN = re.compile(rf"(?:tests? )?{any_of(vocabulary.RESULT_COLUMNS)}$")
# "what changed"
_DESCRIPTION_COLUMN = re.compile(rf"\b{any_of(vocabulary.DESCRIPTION_COLUMNS)}")
# "status"
_STATE_COLUMN = re.compile(rf"{any_of(vocabulary.STATE_COLUMNS)}$")
# "PASS" or "12/12 tests passed", but not "passes the token on".
_TEST_RESULT = re.compile(
    r"\W*+(?:all |\d[\d/ ]*+(?:tests? )?)?(?:pass|fail)(?:ed|ing|es)?\b(?![ -][a-z])",
    re.IGNORECASE,
)
# Titles are searched for every row, so only this many are.
_MAX_SEARCHED_COLUMNS = 20
# The titles of any further columns are not read.
_MAX_COLUMNS = 100
# In a row with more cells than this, a denial in an unknown column may be about anything.
_MAX_CELLS_IN_SIMPLE_ROW = 3


class TableReader:
    """Reads table rows in order, and remembers the columns of the current table."""

    def __init__(self, collector: EntryCollector, extra_titles: tuple[str, ...]) -> None:
        self._collector = collector
        self._extra_titles = extra_titles
        self._titles: list[str] = []
        # For each column, the context that its title starts, if any.
        self._contexts: list[ListContext | None] = []

    def read_row(self, row: LogicalLine, outer: ListContext) -> None:
        """Collect the paths in a row. `outer` is the context that the table is in."""
        cells = split_cells(row.text)
        if row.kind is BlockKind.COLUMNS:
            self._titles = [normalize_words(cell) for cell in cells[:_MAX_COLUMNS]]
            self._contexts = [self._column_context(title, outer) for title in self._titles]
            if any(self._contexts):
                return
            # Otherwise the table may have no titles, so its first row is read like any other.
        if outer.mode in IGNORED_MODES and not any(self._contexts):
            return
        if outer.mode is not ListMode.RETRACTED and self._denies_change(cells):
            return
        self._read_cells(row, cells, outer)

    def _column_context(self, title: str, outer: ListContext) -> ListContext | None:
        if outer.mode >= ListMode.LIST:
            if _FILE_COLUMN.match(title):
                return outer
        elif title in vocabulary.FILE_COLUMNS:
            return IN_LIST
        if "file" in title or "evidence" in title:
            return titles.context_under(normalize_words(title), outer, self._extra_titles)
        return None

    def _read_cells(self, row: LogicalLine, cells: list[str], outer: ListContext) -> None:
        remarks = [cell for cell in cells if "`" not in cell]
        is_test_result = self._is_test_result(remarks, outer)
        row_action = _first_action(remarks)
        has_file_column = self._has_file_column()

        for index, cell in enumerate(cells):
            column = self._contexts[index] if index < len(self._contexts) else None
            # Beside a test result, only a column such as "Files changed" lists anything.
            if is_test_result and not (column and "chang" in self._titles[index]):
                continue

            if column or index == 0:
                references = items.paths_in_item(cell)
            else:
                references = items.paths_in_paragraph(cell)

            context = column or outer
            if row_action or (context.action and titles.overrules_action(row.text, context.action)):
                context = ListContext(context.mode, row_action)

            # Outside a list, a "File" column may hold files that were only looked at.
            may_claim = outer.mode >= ListMode.LIST and (column is not None or not has_file_column)
            self._collector.add(context, references, row.number, may_claim)

    def _has_file_column(self) -> bool:
        return any(context and context.mode is ListMode.LIST for context in self._contexts)

    def _denies_change(self, cells: list[str]) -> bool:
        """Return whether a row says that its file did not change.

        The first column that says how the file changed decides. "Unchanged" in a column such as
        "API" is about something else.
        """
        for title, cell in zip(self._titles, cells, strict=False):
            if not _STATE_COLUMN.match(title) or "`" in cell:
                continue
            state = normalize_words(cell)
            if state == "no":
                # Example: "No" under "Changed", beside "Yes" under "New".
                return "yes" not in map(normalize_words, cells)
            if state not in vocabulary.NEUTRAL_STATES:
                return sentences.denies_change(cell)

        if "[ ]" in cells:
            return True
        return len(cells) <= _MAX_CELLS_IN_SIMPLE_ROW and any(map(_is_clear_denial, cells))

    def _is_test_result(self, remarks: list[str], outer: ListContext) -> bool:
        """Return whether a row reports on a test file. Inside a list, that takes more evidence."""
        column_titles = self._titles[:_MAX_SEARCHED_COLUMNS]
        is_in_list = outer.mode is ListMode.LIST
        if is_in_list and any(map(_DESCRIPTION_COLUMN.search, column_titles)):
            return False
        has_result_column = any(map(_RESULT_COLUMN.match, column_titles))
        if is_in_list:
            return has_result_column and any(map(_TEST_RESULT.match, remarks))
        return has_result_column or any(map(_TEST_RESULT.match, remarks))


def _first_action(remarks: list[str]) -> str:
    for remark in remarks:
        action = sentences.action_after(remark)
        if action:
            return action
    return ""


def _is_clear_denial(cell: str) -> bool:
    if "`" in cell or not sentences.denies_change(cell):
        return False
    return normalize_words(cell) not in vocabulary.WEAK_DENIALS
