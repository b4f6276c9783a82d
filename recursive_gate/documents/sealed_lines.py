"""Decides which lines of a document without a lock header seal, and reads its status.

The two go together, because wherever the status is written must be free to change.

A digest leaves out more than that: every section that is called Status or Date. Users' waivers and
signatures hold digests, so this cannot change, and the lines for the digest are returned as well.
"""

from __future__ import annotations

import re
from typing import NamedTuple

from recursive_gate.documents.cross_references import (
    remove_cross_references_for_digest,
    unseal_cross_references,
)
from recursive_gate.documents.forms import Form, Trigger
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
from recursive_gate.documents.words.statuses import DATE_TITLES, HEADER_TITLES

# The start of a header field, such as "**Date:**", or of a table row, such as "| Date |".
_HEADER_FIELD = re.compile(
    rf"(?:\|[ \t]*+)?{FIELD_PREFIX}"
    r"(?P<name>[A-Za-z][A-Za-z _-]{0,30}?)"
    rf"(?:{FIELD_COLON}|[*_ \t]*+\|)"
)

# The status field, which may share its line with others: "Date: May 1 | Status: Accepted".
# In this pattern and the next, NAMES is replaced by what the layout calls a status.
_STATUS_FIELD = (
    # A line's start, a separator or bold text.
    rf"(?i)(?:^{FIELD_PREFIX}|[|·][ \t]*+[*_]{{0,3}}+|[ \t]\*\*)"
    r"(?:NAMES)"
    rf"(?:{FIELD_COLON}|[*_ \t]*+(?:\||$))"  # A colon, or the end of a cell or of the line.
    r"(?P<value>[^|·]*+)"
)

# "## Status", "## 2. Status" or "## Status: Accepted", but not "## Status codes".
_STATUS_HEADING = r"(?i)[\W\d_]*+(?:NAMES)[*_\s]*+(?::(?P<value>.*)|#*+\s*+)$"

# The start of a block of YAML: "```yaml".
_YAML_FENCE = re.compile(r" {0,3}(?:```|~~~)[ \t]*+ya?ml\b", re.IGNORECASE)

# The "|---|:-:|" under a table's head.
_TABLE_DELIMITER_ROW = re.compile(r"[-*_=|: \t]++$")


class SealedLines(NamedTuple):
    """A document's status, and two lists that hold a part of each line, or None for no part."""

    sealed: list[str | None]  # The part that may not change.
    digested: list[str | None]  # The part that the document's digest covers.
    status: str


def find_sealed_lines(
    ranges: LineRanges, form: Form, amendments: list[range], appended: list[range]
) -> SealedLines:
    """Divide a document. `appended` has its `amendments` and any other sections that may grow."""
    sorter = _LineSorter(ranges, form)
    sorter.sort(amendments)

    digested = sorter.sealed
    sealed = list(digested)
    for index, line in sorter.corrections.items():
        sealed[index] = line
    for lines in appended:
        sealed[lines.start : lines.stop] = [None] * len(lines)

    if form.links_to:
        remove_cross_references_for_digest(ranges, digested, form.links_to)
        unseal_cross_references(ranges, sealed, form.links_to)
    return SealedLines(sealed, digested, sorter.status)


class _LineSorter:
    """Starts with every line that could seal, and unseals those that a digest leaves out.

    A document may give its status in several places. The first one that is read is its own.
    """

    def __init__(self, ranges: LineRanges, form: Form) -> None:
        self.sealed: list[str | None] = list(ranges.lines)
        # The lines where what may not change differs from what the digest covers, by index.
        self.corrections: dict[int, str | None] = {}
        self.status = ""
        self._ranges = ranges
        self._form = form
        self._may_change = {normalize_words(title) for title in form.may_change}
        self._dates_seen: set[str] = set()
        self._top_level = {section.lines.start for section in outermost(ranges.sections)}

        self._status_names = ("status", *form.status_names)
        names = "|".join(re.escape(name) for name in self._status_names)
        self._status_field = re.compile(_STATUS_FIELD.replace("NAMES", names))
        self._status_heading = re.compile(_STATUS_HEADING.replace("NAMES", names))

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
        if not self.status:
            self._read_status_from_any_line()
        if not self.status and self._form.trigger is Trigger.STATUS:
            self._read_status_from_yaml_fence()

    def _keep_sealed(self, lines: range) -> None:
        """Record that these lines may not change, although the digest leaves them out."""
        for index in lines:
            self.corrections.setdefault(index, self.sealed[index])

    def _is_status(self, value: str) -> bool:
        return is_progress(value) or self._form.seals_under(parse_status(value))

    def _is_repeated_date(self, title: str) -> bool:
        """Return whether this is a Date field or heading, and not the first."""
        if title not in DATE_TITLES:
            return False
        is_repeated = title in self._dates_seen
        self._dates_seen.add(title)
        return is_repeated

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
            if key.title in self._status_names:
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
                status_field = self._status_field.search(line)

            if status_field:
                has_seen_status = True
                if self._unseal_status_column(index):
                    continue
                if self.status and not self._is_status(status_field["value"]):
                    self._keep_sealed(range(index, index + 1))
                self._unseal_status_field(index, status_field, lines.stop)
                # Another field may be left on the line.
                line = self.sealed[index] or ""

            field = _HEADER_FIELD.match(line)
            if field and normalize_words(field["name"]) in self._may_change:
                if self._is_repeated_date(normalize_words(field["name"])):
                    self._keep_sealed(range(index, index + 1))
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
        if self._is_status(value):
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
        status = next((cell for name, cell in columns if name in self._status_names), "")
        if not self._is_status(status) or len(cells) > len(names):
            return False

        self._record_status(status, status)
        row_index = index + 2
        if self.sealed[row_index] is not None:
            sealed_cells = []
            for name, cell in columns:
                if name not in self._status_names and name not in self._may_change:
                    sealed_cells.append(cell)
            self.sealed[row_index] = "|".join(sealed_cells)
        return True

    def _unseal_sections(self) -> None:
        for section in self._ranges.sections:
            if section.title in self._may_change:
                is_nested = section.lines.start not in self._top_level
                is_nested_date = is_nested and section.title in DATE_TITLES
                if is_nested_date or self._is_repeated_date(section.title):
                    self._keep_sealed(section.lines)
                self._unseal(section.lines)
            elif section.title.startswith(self._status_names):
                self._unseal_status_section(section)

    def _unseal_status_section(self, section: TitledRange) -> None:
        lines = section.direct_lines
        heading = self._status_heading.match(self._ranges.lines[lines.start])
        if heading is None:
            return

        value = (heading["value"] or "").strip()
        if value:
            # Under "## Status: Accepted", the text below the heading is ordinary content.
            lines = lines[:1]
            status = parse_status(value)
        else:
            body = self._ranges.prose[lines.start + 1 : lines.stop]
            status = parse_status_section(body, self._form)

        if not self._is_own_status_section(section):
            self._keep_sealed(lines)
            self._unseal_only_status_line(lines, value)
        self.status = self.status or status
        self._unseal(lines)

    def _is_own_status_section(self, section: TitledRange) -> bool:
        """Return whether the layout expects this section, so that all of its text may change."""
        if self.status or self._form.trigger is not Trigger.STATUS or self._form.sections:
            return False
        start = section.lines.start
        return start in self._top_level or start in self._ranges.sections[0].lines

    def _unseal_only_status_line(self, lines: range, value_in_heading: str) -> None:
        """Unseal only the heading and the status line of an unexpected top-level Status section."""
        if lines.start not in self._top_level:
            return
        for index in lines:
            value = value_in_heading or self._ranges.prose[index]
            is_first_status = not self.status and is_progress(value)
            if is_first_status or self._form.seals_under(parse_status(value)):
                self.corrections[lines.start] = None
                self.corrections[index] = None
                return

    def _unseal_fields_in_first_section(self) -> None:
        """Treat the first section as the header if it has the status, as under "## Metadata"."""
        if not self._ranges.sections:
            return
        section = self._ranges.sections[0]
        is_header = self._form.trigger is Trigger.STATUS or section.title.startswith(HEADER_TITLES)
        for index in section.direct_lines:
            field = self._status_field.search(self._ranges.prose[index])
            if field and self._is_status(field["value"]):
                if not is_header:
                    self._keep_sealed(section.direct_lines)
                self._unseal_fields(section.direct_lines)
                return

    def _read_status_from_any_line(self) -> None:
        # The digest leaves out every such line, because `normalize` drops it.
        markdown = self._ranges.markdown
        match = PROGRESS_LINE.search(markdown.prose)
        if match is None:
            return
        self.status = parse_status(match[1])
        if self._form.trigger is Trigger.STATUS:
            self.corrections[markdown.line_at(match.start()) - 1] = None

    def _read_status_from_yaml_fence(self) -> None:
        """Read a `status:` key in a block of YAML that stands in the header, or serves as one."""
        indexes = list(self._ranges.header)
        for section in self._ranges.sections:
            if section.title.startswith((*self._status_names, *HEADER_TITLES)):
                indexes += section.direct_lines

        in_yaml = False
        for index in indexes:
            line = self._ranges.lines[index]
            if line.lstrip().startswith(("```", "~~~")):
                in_yaml = _YAML_FENCE.match(line) is not None
            key = FRONT_MATTER_KEY.match(line)
            if in_yaml and key and key[1].lower() in self._status_names:
                value = line[key.end() :].partition(" #")[0]
                self._record_status(value, value)
                self.corrections[index] = None
                return


def _split_cells(row: str) -> list[str]:
    return row.strip().strip("|").split("|")
