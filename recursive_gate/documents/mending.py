"""What must stay the same when a faulty lock is mended."""

from __future__ import annotations

import re

from recursive_gate.documents import gates, header, sign_off
from recursive_gate.documents.markdown import COLON, LEAD
from recursive_gate.documents.outcomes import OPEN_BOXES

_FIELD_OR_ITEM = re.compile(rf"{LEAD}[A-Za-z][A-Za-z _-]{{0,30}}?{COLON}|[ \t]*+[-*+][ \t]")
_LOCK_OR_GATE = re.compile(
    rf"{LEAD}(?:lock[ _-]?hash|locked[ _-]?at|coverage|approval|audit|tdd compliance|approved by){COLON}", re.IGNORECASE
)
_BOX = re.compile(rf"\[(?:[xX]|\s{{0,3}})\]|[{OPEN_BOXES}\u2611\u2705]")
_MAY_CHANGE = ("coverage gate", "approval gate", "audit verdict", "audit gate")


def substance(text: str) -> list[str]:
    """Its words, without the header, gates, boxes and sign-off. Raises Unreadable as `header.parse` does."""
    parsed = header.parse(text)
    markdown = parsed.markdown
    # With no heading to end the header, a list in it is the document's body.
    has_body = parsed.end < len(markdown.text)
    field_lines = {field.line for field in parsed.fields}
    kept = []
    for section in (markdown.preamble, *markdown.sections):
        if section.title.startswith(_MAY_CHANGE) or sign_off.is_title(section.title):
            continue
        is_in_header = has_body and section.start < parsed.end
        lines = markdown.text[section.start + 1 : section.own_end].split("\n")
        for number, line in enumerate(lines, max(section.line, 1)):
            is_header = number in field_lines or (is_in_header and _FIELD_OR_ITEM.match(line))
            is_todo = gates.is_todo(section.title) and (number == section.line or _BOX.search(line))
            if not (is_header or is_todo or _LOCK_OR_GATE.match(line)):
                kept += _BOX.sub("", line).split()
    return kept
