"""Reads the lines that say what became of a requirement.

    - R1 | Status: verified | Changed Files: `src/a.py` | Verification Evidence: `green.log`
    - R2: deferred until the vendor answers
    | AUTH-01 | People sign in | SATISFIED | `src/a.py` |

A heading or item that starts with the id may also have its fields on the lines below it.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from recursive_gate.documents.block_syntax import split_cells
from recursive_gate.documents.blocks import BlockKind
from recursive_gate.documents.forms import RequirementForm
from recursive_gate.documents.logical_lines import LogicalLine, logical_lines
from recursive_gate.documents.markdown import Markdown, Section, normalize_words
from recursive_gate.documents.tracing.citations import cited_ids, split_subject
from recursive_gate.documents.tracing.paths import possible_paths
from recursive_gate.documents.tracing.status_phrases import (
    CLAUSE_BREAK,
    DONE,
    UNREADABLE,
    labelled_status,
    unlabelled_status,
)
from recursive_gate.documents.words import any_of
from recursive_gate.documents.words import requirements as vocabulary

_STATUS_SECTION = re.compile(rf"\b{any_of(vocabulary.STATUS_SECTIONS)}\b")
_COMPLETION_SECTION = re.compile(any_of(vocabulary.COMPLETION_SECTIONS))
_STATUS_LABEL = re.compile(any_of(vocabulary.STATUS_LABELS))
_SUBJECT_LABEL = re.compile(any_of(vocabulary.SUBJECT_LABELS))
_FILE_LABEL = re.compile(any_of(vocabulary.FILE_LABELS))
_EVIDENCE_LABEL = re.compile(any_of(vocabulary.EVIDENCE_LABELS))
_REASON_LABEL = re.compile(any_of(vocabulary.REASON_LABELS))
_REMARK_LABEL = re.compile(any_of(vocabulary.REMARK_LABELS))

# "Status: verified" or "**Changed Files:** a.py"
_FIELD = re.compile(r"[\W_]{0,6}+(?P<label>[A-Za-z][A-Za-z ]{1,40}+)[*`]*+:(?:\*\*)?+(?P<value>.*)")


class Statement(NamedTuple):
    """What one line, with the lines under it, says about some requirements."""

    ids: list[str]
    line: int
    status: str  # A value of `RequirementStatus`, or "" if it gives none.
    reason: str
    files: list[str]  # As written.
    evidence: list[str]
    # Of two statements in one document, the higher counts. A table of test steps has a Status
    # column too, but the section on requirements has the last word.
    rank: int


class _Field(NamedTuple):
    label: str  # In lower case. Empty if the text has no label.
    value: str


class _Entry(NamedTuple):
    """A line that starts with a citation, divided into fields."""

    subject: str
    line: int
    fields: list[_Field]


def read_statements(
    markdown: Markdown, form: RequirementForm, ids: Sequence[str], is_addendum: bool = False
) -> list[Statement]:
    """Return what a document says about `ids`, in order."""
    statements = []
    status_section_end = 0
    for section in (markdown.preamble, *markdown.sections):
        if section.level > 1 and _STATUS_SECTION.search(section.title):
            status_section_end = max(status_section_end, section.end)
        if not cited_ids(markdown.prose[section.start : section.own_end], form, ids):
            continue
        # An addendum has no fixed sections, so any of it may be about a requirement.
        is_on_requirements = is_addendum or section.start < status_section_end
        for entry in _entries(markdown, section, form):
            cited = cited_ids(entry.subject, form, ids)
            if not cited:
                continue
            statement = _statement(entry, cited, is_on_requirements)
            if not statement.status and _COMPLETION_SECTION.match(section.title):
                reason = "its line gives no status that can be read"
                statement = statement._replace(status=UNREADABLE, reason=reason, rank=0)
            statements.append(statement)
    return statements


def deciding_statements(statements: Iterable[Statement]) -> dict[str, Statement]:
    """Return, for each id, the statement of one document that gives its status.

    Where a document contradicts itself, the requirement does not count as done.
    """
    with_status = [statement for statement in statements if statement.status]
    with_status.sort(key=lambda statement: (statement.rank, statement.status not in DONE))
    by_id = {}
    for statement in with_status:
        for requirement_id in statement.ids:
            by_id[requirement_id] = statement
    return by_id


def _entries(markdown: Markdown, section: Section, form: RequirementForm) -> Iterator[_Entry]:
    """Yield the section's heading, items and rows that start with a citation."""
    lines = [line for line in logical_lines(markdown.blocks(section)) if not line.is_code]
    subject, rest = split_subject(section.heading, form)
    if subject:
        yield _Entry(subject, section.line, _split_fields(rest) + _fields_below(lines))

    columns: list[str] = []
    for index, line in enumerate(lines):
        if line.is_row:
            cells = split_cells(line.text)
            entry = _row_entry(cells, columns, line.number, form)
            if entry:
                yield entry
            elif line.kind is BlockKind.COLUMNS:
                columns = [normalize_words(cell) for cell in cells]
            continue

        subject, rest = split_subject(line.text, form)
        # An open box is something to do, whatever it says: "- [ ] R1 verified".
        if subject and not line.is_unticked:
            below = _fields_below(_lines_under(lines, index, form))
            yield _Entry(subject, line.number, _split_fields(rest) + below)


def _row_entry(
    cells: list[str], columns: list[str], line: int, form: RequirementForm
) -> _Entry | None:
    """Return a row as an entry, with the titles of the columns as its labels."""
    subject_column = 0
    for index, title in enumerate(columns[: len(cells)]):
        if _SUBJECT_LABEL.fullmatch(title) and split_subject(cells[index], form)[0]:
            subject_column = index
            break
    subject, _ = split_subject(cells[subject_column] if cells else "", form)
    if not subject:
        return None

    fields = []
    for index, cell in enumerate(cells):
        if index == subject_column:
            continue
        field = _to_field(cell)
        title = columns[index] if index < len(columns) else ""
        if _is_known(title) and not _is_known(field.label):
            field = _Field(title, cell)
        fields.append(field)
    return _Entry(subject, line, fields)


def _lines_under(
    lines: list[LogicalLine], index: int, form: RequirementForm
) -> Iterator[LogicalLine]:
    """Yield the lines that are nested in an item, or that follow a paragraph as its details."""
    parent = lines[index]
    for position in range(index + 1, len(lines)):
        line = lines[position]
        if line.outer_depth < parent.depth or split_subject(line.text, form)[0]:
            return
        yield line


def _fields_below(lines: Iterable[LogicalLine]) -> list[_Field]:
    """Return the labelled fields of these lines. Items that are nested in a field are its value."""
    fields = []
    label = ""
    label_depth = 0
    for line in lines:
        labelled = [field for field in _split_fields(line.text) if _is_known(field.label)]
        if labelled and not line.is_row:
            fields += labelled
            label, label_depth = labelled[-1].label, line.depth
        elif label and line.depth > label_depth:
            fields.append(_Field(label, line.text))
        else:
            label = ""
    return fields


def _split_fields(text: str) -> list[_Field]:
    fields = []
    for cell in split_cells(text):
        # "Sign in (Status: verified)" has a field without a bar before it.
        before, label, after = cell.partition("Status:")
        if label and CLAUSE_BREAK.search(before):
            fields += [_to_field(before), _to_field(label + after)]
        else:
            fields.append(_to_field(cell))
    return fields


def _to_field(text: str) -> _Field:
    # Backticks around a whole line leave one at its end.
    if text.count("`") % 2:
        text = text.removesuffix("`")
    match = _FIELD.match(text)
    if match and _is_known(normalize_words(match["label"])):
        return _Field(normalize_words(match["label"]), match["value"].strip())
    return _Field("", text)


def _is_known(label: str) -> bool:
    patterns = (_STATUS_LABEL, _FILE_LABEL, _REASON_LABEL, _EVIDENCE_LABEL, _REMARK_LABEL)
    return any(pattern.fullmatch(label) for pattern in patterns)


def _values(fields: list[_Field], label: re.Pattern[str]) -> list[str]:
    return [field.value for field in fields if field.value and label.fullmatch(field.label)]


def _statement(entry: _Entry, ids: list[str], is_on_requirements: bool) -> Statement:
    """Return what an entry says. `is_on_requirements` is whether its section is about those."""
    fields = entry.fields
    rank = 0
    if is_on_requirements:
        rank = 2

    # Only the label "Status" promises a status. A "Result" may be any sentence.
    status_values = [field.value for field in fields if field.label.endswith("status")]
    if status_values:
        status, remark = labelled_status(status_values[0])
        rank += 1
    else:
        unlabelled = [field.value for field in fields if not field.label]
        status, remark = unlabelled_status(_values(fields, _STATUS_LABEL) + unlabelled)
        # Elsewhere, "R2: FAIL" may be the red step of a test. But a deferral is always final.
        if not is_on_requirements and status != "deferred":
            status, remark = "", ""

    reason = _reason(fields, status, remark)
    files = possible_paths(", ".join(_values(fields, _FILE_LABEL)))
    evidence = possible_paths(", ".join(_values(fields, _EVIDENCE_LABEL)))
    return Statement(ids, entry.line, status, reason, files, evidence, rank)


def _reason(fields: list[_Field], status: str, remark: str) -> str:
    """Return why a requirement is not done, or "". `remark` is what came with its status."""
    if status == UNREADABLE:
        return remark
    if status in DONE:
        return ""
    for reason in (*_values(fields, _REASON_LABEL), remark, *_values(fields, _REMARK_LABEL)):
        if reason:
            return reason
    return ""
