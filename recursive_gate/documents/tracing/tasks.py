"""Reads the boxes of a task list, and the requirements that each task cites."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from recursive_gate.documents.markdown import Markdown
from recursive_gate.documents.requirement_form import RequirementForm
from recursive_gate.documents.tracing.citations import cited_ids, split_subject
from recursive_gate.documents.words import any_of
from recursive_gate.documents.words.requirements import CLOSED_UNDONE

# "- [x] Count the tries" or "2. [ ] Send the mail". Kiro marks an optional task as "- [ ]* ".
_BOX = re.compile(r"[ \t]*+(?:[-*+]|[0-9]{1,9}+[.)])[ \t]++\[(?P<mark>[^\]]?)\](?!\()(?:\\?\* )?")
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
    ids: set[str]  # What it cites, and what the tasks and headings above it cite.

    @property
    def is_closed_undone(self) -> bool:
        """Whether it says that it was deferred or skipped."""
        return bool(_CLOSED_UNDONE.search(_CODE_SPAN.sub("", self.title)))


def read_tasks(markdown: Markdown, form: RequirementForm, ids: Sequence[str]) -> list[Task]:
    """Return every task of a document, in order."""
    level_by_line = {section.line: section.level for section in markdown.sections}
    cited_by_level: dict[int, list[str]] = {}
    enclosing: list[tuple[int, Task]] = []  # Each with its indentation, the outermost first.
    tasks = []
    # A citation may stand below the subtasks that it is also about, so these are linked last.
    parents: list[tuple[Task, Task]] = []

    for number, line in enumerate(markdown.prose.expandtabs(4).split("\n")):
        if not line.strip():
            continue
        indentation = len(line) - len(line.lstrip())
        while enclosing and enclosing[-1][0] >= indentation:
            enclosing.pop()

        if number in level_by_line:
            level = level_by_line[number]
            cited_by_level = {key: cited for key, cited in cited_by_level.items() if key < level}
            cited_by_level[level] = cited_ids(line, form, ids)
        elif box := _BOX.match(line):
            title = line[box.end() :].strip()
            inherited = set().union(*cited_by_level.values())
            task = Task(number, title, box["mark"].lower() == "x", [title], inherited)
            if enclosing:
                parents.append((enclosing[-1][1], task))
            enclosing.append((indentation, task))
            tasks.append(task)
        elif enclosing:
            enclosing[-1][1].lines.append(line.strip())

    for task in tasks:
        # In "AC 2: as for AC 1, but offline", the box is about the first one only.
        subject, _ = split_subject(task.title, form)
        task.ids.update(cited_ids(subject or " ".join(task.lines), form, ids))
    for parent, task in parents:
        task.ids.update(parent.ids)
    return tasks
