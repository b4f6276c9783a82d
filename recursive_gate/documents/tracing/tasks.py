"""Reads the boxes of a task list, and the requirements that each task cites."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from recursive_gate.documents.forms import RequirementForm
from recursive_gate.documents.markdown import Markdown
from recursive_gate.documents.tracing.citations import cited_ids, split_subject
from recursive_gate.documents.words import any_of
from recursive_gate.documents.words.requirements import CLOSED_UNDONE

# "- [x] Count the tries" or "2. [ ] Send the mail". Kiro marks an optional task as "- [ ]* ", and
# one under way as "- [-]". Another letter makes no box: spec-kit explains a tag with "- [P] is".
_BOX = re.compile(r"[ \t]*+(?:[-*+]|[0-9]{1,9}+[.)])[ \t]++\[(?P<mark>[xX\W]?)\](?!\()(?:\\?\* )?")
# "DEFERRED", "(deferred to story 2)" or " - skipped: no device", but not "log skipped rows".
_CLOSED_UNDONE = re.compile(
    rf"\b{any_of(CLOSED_UNDONE).upper()}\b"
    rf"|(?:[(\[\u2014]| -|~~)[ *_]*+(?i:{any_of(CLOSED_UNDONE)})(?:[)\]:*]| to\b| \u2014|$)"
)
_CODE_SPAN = re.compile(r"`[^`]*+`")


class Task(NamedTuple):
    """One box, with the lines under it that are not boxes themselves."""

    line: int
    title: str
    is_ticked: bool
    lines: list[str]
    # What it cites. If that is nothing, what the nearest task or heading above it cites.
    ids: list[str]
    has_own_citation: bool

    @property
    def is_deferred(self) -> bool:
        """Whether it says that it was deferred. One step of a larger task cannot defer it all."""
        return self.has_own_citation and bool(_CLOSED_UNDONE.search(_CODE_SPAN.sub("", self.title)))


class _Box(NamedTuple):
    """A task before its citations are known. They may stand below its subtasks."""

    line: int
    indentation: int
    is_ticked: bool
    lines: list[str]
    parent_line: int  # Of the box or the heading that it is under.


def read_tasks(markdown: Markdown, form: RequirementForm, ids: Sequence[str]) -> list[Task]:
    """Return every task of a document, in order."""
    cited_by_line = _citations_of_headings(markdown, form, ids)
    tasks = []
    for box in _read_boxes(markdown):
        own_ids = cited_ids(_citing_text(box, form), form, ids)
        task_ids = own_ids or cited_by_line[box.parent_line]
        cited_by_line[box.line] = task_ids
        title = box.lines[0]
        tasks.append(Task(box.line, title, box.is_ticked, box.lines, task_ids, bool(own_ids)))
    return tasks


def _citations_of_headings(
    markdown: Markdown, form: RequirementForm, ids: Sequence[str]
) -> dict[int, list[str]]:
    """Return what each heading cites, or else inherits from its parent, by the heading's line."""
    cited_by_line: dict[int, list[str]] = {0: []}
    enclosing = [(0, 0)]  # The level and line of each open heading, the outermost first.
    for section in markdown.sections:
        while enclosing[-1][0] >= section.level:
            enclosing.pop()
        _, parent_line = enclosing[-1]
        own_ids = cited_ids(section.heading, form, ids)
        cited_by_line[section.line] = own_ids or cited_by_line[parent_line]
        enclosing.append((section.level, section.line))
    return cited_by_line


def _citing_text(box: _Box, form: RequirementForm) -> str:
    """Return the part of a task in which citations count."""
    # In "AC 2: as for AC 1, but offline", the box is about the first one only.
    subject, rest = split_subject(box.lines[0], form)
    if subject and rest.startswith(":"):
        return subject
    return " ".join(box.lines)


def _read_boxes(markdown: Markdown) -> list[_Box]:
    heading_lines = {section.line for section in markdown.sections}
    heading_line = 0
    enclosing: list[_Box] = []  # The outermost first.
    boxes = []
    for number, line in enumerate(markdown.prose.expandtabs(4).split("\n")):
        if not line.strip():
            continue
        indentation = len(line) - len(line.lstrip())
        while enclosing and enclosing[-1].indentation >= indentation:
            enclosing.pop()

        if number in heading_lines:
            heading_line = number
        elif match := _BOX.match(line):
            parent_line = enclosing[-1].line if enclosing else heading_line
            is_ticked = match["mark"].lower() == "x"
            box = _Box(number, indentation, is_ticked, [line[match.end() :].strip()], parent_line)
            enclosing.append(box)
            boxes.append(box)
        elif enclosing:
            enclosing[-1].lines.append(line.strip())
    return boxes
