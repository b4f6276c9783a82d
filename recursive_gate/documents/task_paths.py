"""Reads the paths that a plan's tasks name, as in "- [ ] `src/app.py` -- count the tries"."""

from __future__ import annotations

import re
from collections.abc import Sequence

from recursive_gate.documents.document import Entry
from recursive_gate.documents.line_ranges import LineRanges
from recursive_gate.documents.lists import titles
from recursive_gate.documents.lists.collector import EntryCollector
from recursive_gate.documents.lists.items import paths_in_item
from recursive_gate.errors import Unreadable

# "- [ ] text" or "1. [x] text". The group is the text.
_TASK = re.compile(r"[ \t]*+(?:[-*+]|\d{1,9}[.)])[ \t]++\[.\][ \t]++(.*)")


def read_task_paths(text: str, section_titles: Sequence[str]) -> tuple[Entry, ...]:
    """Return the paths in the tasks of these sections. A text that is past a limit has none."""
    ranges = LineRanges(text)
    collector = EntryCollector()
    try:
        for lines in ranges.titled(section_titles):
            for index in lines:
                task = _TASK.match(ranges.prose[index])
                if task:
                    collector.add(titles.IN_PLAN, paths_in_item(task[1]), index + 1)
    except Unreadable:
        return ()
    return collector.listing().planned
