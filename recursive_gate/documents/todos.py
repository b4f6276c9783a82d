"""Reads the checkboxes in a document's TODO sections."""

from __future__ import annotations

import re

from recursive_gate.documents.markdown import Markdown
from recursive_gate.documents.words.results import OPEN_BOXES

# "todo", "phase 3 to do list" or "todos for this phase", but not "todo for later" or
# "todo app design".
_TITLE = re.compile(
    r"(?:phase (?:\d++ )*+)?to ?dos?(?: list| checklist| items)?"
    r"(?: (?:for )?(?:this )?phase[ \d]*+)?"
)
# Indentation, quote marks, a bullet and emphasis, all optional.
_BEFORE_BOX = r"[ \t>]*+(?:[-*+]|\d++[.)])?+[ \t*_]*+"
# "- [x]", but not the link "[x](target)".
_TICKED_TASK = re.compile(rf"\n{_BEFORE_BOX}\[[xX]\](?!\()")
# "[ ]", which may be escaped, or a drawn box.
_OPEN_BOX = rf"(?:\\?\[[ \t\u00a0]{{0,3}}+\\?\](?!\()|[{OPEN_BOXES}])"
# "- [ ] Test it". Without a bullet, "[]" is more likely an empty list than a box.
_OPEN_ITEM = rf"(?![ \t]*+\[\]){_BEFORE_BOX}{_OPEN_BOX}(?P<task>[^\n]*+)"
# "| Test it | [ ] |"
_OPEN_ROW = rf"(?P<row>\|(?:[^|\n]*+\|)*? *+(?!\[\]){_OPEN_BOX} *+\|[^\n]*+)"
_OPEN_TASK = re.compile(rf"\n(?:{_OPEN_ITEM}|{_OPEN_ROW})")


def is_title(title: str) -> bool:
    """Return whether a section with this title is a TODO list."""
    return "do" in title and bool(_TITLE.fullmatch(title))


def first_open_task(markdown: Markdown) -> tuple[str, int] | None:
    """Return the text and line of the first task that is not ticked."""
    match = _search_todo_sections(markdown, _OPEN_TASK)
    if not match:
        return None
    task = match["task"] or match["row"] or ""
    return task.strip(), markdown.line_at(match.start())


def are_all_open(markdown: Markdown) -> bool:
    """Return whether there are tasks, and none of them is ticked."""
    if _search_todo_sections(markdown, _TICKED_TASK):
        return False
    return _search_todo_sections(markdown, _OPEN_TASK) is not None


def _search_todo_sections(markdown: Markdown, pattern: re.Pattern[str]) -> re.Match[str] | None:
    searched_to = 0
    for section in markdown.sections:
        if section.start >= searched_to and is_title(section.title):
            match = pattern.search(markdown.prose, section.start, section.end)
            if match:
                return match
            searched_to = section.end
    return None
