"""Decides which lines of a document without a lock header seal, and reads its status.

The two go together, because wherever the status is written must be free to change.
"""

from __future__ import annotations

import re

from recursive_gate.documents.cross_references import unseal_cross_references
from recursive_gate.documents.forms import Form
from recursive_gate.documents.line_ranges import (
    FRONT_MATTER_KEY,
    LineRanges,
    TitledRange,
    outermost,
)
from recursive_gate.documents.markdown import FIELD_COLON, FIELD_PREFIX, normalize_words
from recursive_gate.documents.statuses import (
    PROGRESS_LINE,
    is_progress,
    is_undecided,
    parse_status,
    parse_status_section,
)

# The start of a header field, such as "**Date:**", or of a table row, such as "| Date |".
_HEADER_FIELD = re.compile(
    rf"(?:\|[ \t]*+)?{FIELD_PREFIX}"
    r"(?P<name>[A-Za-z][A-Za-z _-]{0,30}?)"
    rf"(?:{FIELD_COLON}|[*_ \t]*+\|)"
)

# The status field, which may share its line with others: "Date: May 1 | Status: Accepted".
_STATUS_FIELD = re.compile(
    # A line's start, a separator or bold text.
    rf"(?:^{FIELD_PREFIX}|[|·][ \t]*+[*_]{{0,3}}+|[ \t]\*\*)"
    r"status"
    rf"(?:{FIELD_COLON}|[*_ \t]*+(?:\||$))"  # A colon, or the end of a cell or of the line.
    r"(?P<value>[^|·]*+)",
    re.IGNORECASE,
)

# "## Status", "## 2. Status" or "## Status: Accepted", but not "## Status codes".
_STATUS_HEADING = re.compile(r"[\W\d_]*+status[*_\s]*+(?::(?P<value>.*)|#*+\s*+)$", re.IGNORECASE)

# The "|---|:-:|" under a table's head.
_TABLE_DELIMITER_ROW = re.compile(r"[-*_=|: \t]++$")


def find_sealed_lines(
    ranges: LineRanges, form: Form, amendments: list[range]
) -> tuple[list[str | None], str]:
    """Return the part of each line that seals (None if nothing does), and the document's status."""
    sorter = _LineSorter(ranges, form)
    sorter.sort(amendments)
    return sorter.sealed, sorter.status


class _LineSorter:
    """Starts with every line that could seal, and unseals those that may change.

    A document may give its status in several places. The first one that is read wins.
    """

    def __init__(self, ranges: LineRanges, form: Form) -> None:
        self.sealed: list[str | None] = list(ranges.lines)
        self.status = ""
        self._ranges = ranges
        self._form = form
        self._may_change = {normalize_words(title) for title in form.may_change}

    def sort(self, amendments: list[range]) -> None:
        if self._form.sections:
            self._seal_only_named_parts()
        self._unseal_front_matter()
        self._unseal_fields(self._ranges.header)

        for lines in amendments:
            self._unseal(lines)
        if self._form.lists_when:
            # A list that counts only from some status on is written after the rest was agreed.
            for lines in self._ranges.titled(self._form.lists):
                self._unseal(lines)
        self._unseal_sections()

        if not self.status:
            self._unseal_fields_in_first_section()
        if self._form.links_to:
            unseal_cross_references(self._ranges, self.sealed, self._form.links_to)
        if not self.status:
            self._read_status_from_any_line()

    def _unseal(self, lines: range) -> None:
        self.sealed[lines.start : lines.stop] = [None] * len(lines)

    def _record_status(self, value: str, line: str) -> None:
        if not self.status and not is_undecided(line):
            self.status = parse_status(value)

    def _seal_only_named_parts(self) -> None:
        """Unseal everything but the sections and tags that the form names."""
        titles = {normalize_words(title) for title in self._form.sections}
        sections = [section for section in self._ranges.sections if section.title in titles]
        named_parts = [section.lines for section in outermost(sections)]
        for tag in self._form.sections:
            named_parts += self._ranges.tagged(tag)

        self._unseal(range(len(self.sealed)))
        for lines in named_parts:
            self.sealed[lines.start : lines.stop] = self._ranges.lines[lines.start : lines.stop]

    def _unseal_front_matter(self) -> None:
        for key in self._ranges.keys:
            if key.title == "status":
                line = self._ranges.lines[key.lines.start]
                value_and_comment = FRONT_MATTER_KEY.sub("", line, count=1)
                value = value_and_comment.partition(" #")[0]
                self._record_status(value, value)
                self._unseal(key.lines)
            elif key.title in self._may_change:
                self._unseal(key.lines)

    def _unseal_fields(self, lines: range) -> None:
        """Unseal the first status field in `lines`, and every field that may change."""
        prose = self._ranges.prose
        has_seen_status = False
        for index in lines:
            line = prose[index]
            status_field = None
            if not has_seen_status:
                status_field = _STATUS_FIELD.search(line)

            if status_field:
                has_seen_status = True
                if self._unseal_status_column(index):
                    continue
                self._unseal_status_field(index, status_field, lines.stop)
                # Another field may be left on the line.
                line = self.sealed[index] or ""

            field = _HEADER_FIELD.match(line)
            if field and normalize_words(field["name"]) in self._may_change:
                self.sealed[index] = None

    def _unseal_status_field(self, index: int, field: re.Match[str], stop: int) -> None:
        prose = self._ranges.prose
        line = prose[index]
        rest_of_line = line[: field.start()] + line[field.end() :]
        if self.sealed[index] and normalize_words(rest_of_line):
            self.sealed[index] = rest_of_line
        else:
            self.sealed[index] = None

        if normalize_words(field["value"]):
            self._record_status(field["value"], line)
            return

        # The label stands alone, so the value may be on the next line that is not blank.
        value_index = index
        for below in range(index + 1, stop):
            if prose[below].strip():
                value_index = below
                break
        value = prose[value_index]
        if is_progress(value):
            self._record_status(value, value)
            self.sealed[value_index] = None

    def _unseal_status_column(self, index: int) -> bool:
        """Unseal the status in a table whose head is at `index`. Return whether there is one.

        | Date  | Status   |
        |-------|----------|
        | May 1 | Accepted |
        """
        table = self._ranges.prose[index : index + 3]
        if len(table) < 3:
            return False
        head, delimiter, row = table
        if "|" not in delimiter or not _TABLE_DELIMITER_ROW.match(delimiter):
            return False

        names = [normalize_words(cell) for cell in _split_cells(head)]
        cells = _split_cells(row)
        columns = list(zip(names, cells, strict=False))
        status = dict(columns).get("status", "")
        if not is_progress(status) or len(cells) > len(names):
            return False

        self._record_status(status, status)
        row_index = index + 2
        if self.sealed[row_index] is not None:
            sealed_cells = []
            for name, cell in columns:
                if name != "status" and name not in self._may_change:
                    sealed_cells.append(cell)
            self.sealed[row_index] = "|".join(sealed_cells)
        return True

    def _unseal_sections(self) -> None:
        for section in self._ranges.sections:
            if section.title in self._may_change:
                self._unseal(section.lines)
            elif section.title.startswith("status"):
                self._unseal_status_section(section)

    def _unseal_status_section(self, section: TitledRange) -> None:
        lines = section.direct_lines
        heading = _STATUS_HEADING.match(self._ranges.lines[lines.start])
        if heading is None:
            return

        # Under "## Status: Accepted", the text below the heading is ordinary content.
        value = heading["value"]
        if value and value.strip():
            if not self.status:
                self.status = parse_status(value)
            self.sealed[lines.start] = None
            return

        if not self.status:
            body = self._ranges.prose[lines.start + 1 : lines.stop]
            self.status = parse_status_section(body, self._form)
        self._unseal(lines)

    def _unseal_fields_in_first_section(self) -> None:
        """Treat the first section as the header if it has the status, as under "## Metadata"."""
        if not self._ranges.sections:
            return
        lines = self._ranges.sections[0].direct_lines
        for index in lines:
            field = _STATUS_FIELD.search(self._ranges.prose[index])
            if field and is_progress(field["value"]):
                self._unseal_fields(lines)
                return

    def _read_status_from_any_line(self) -> None:
        # Such a line needs no unsealing, because `normalize` drops it.
        match = PROGRESS_LINE.search(self._ranges.markdown.prose)
        if match:
            self.status = parse_status(match[1])


def _split_cells(row: str) -> list[str]:
    return row.strip().strip("|").split("|")
