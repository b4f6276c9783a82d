"""Finds the part of a document that must stay the same when its faulty lock is repaired."""

from __future__ import annotations

import re

from recursive_gate.documents import header, sign_off, todos
from recursive_gate.documents.markdown import FIELD_COLON, FIELD_PREFIX
from recursive_gate.documents.words import any_of
from recursive_gate.documents.words import results as vocabulary

# "Inputs:" or "- item"
_FIELD_OR_ITEM = re.compile(rf"{FIELD_PREFIX}{header.FIELD_NAME}{FIELD_COLON}|[ \t]*+[-*+][ \t]")
# A line that a repair may change wherever it is: "LockHash:", "Coverage:", "Approved by:".
_REPAIRABLE_NAMES = ("lock[ _-]?hash", "locked[ _-]?at", *vocabulary.GATE_NAMES, "approved by")
_REPAIRABLE_FIELD = re.compile(
    rf"{FIELD_PREFIX}{any_of(_REPAIRABLE_NAMES)}{FIELD_COLON}", re.IGNORECASE
)
# "[ ]", "[x]", or a drawn box, ticked or not.
_CHECKBOX = re.compile(rf"\[(?:[xX]|\s{{0,3}})\]|[{vocabulary.OPEN_BOXES}\u2611\u2705]")
_REPAIRABLE_SECTIONS = ("coverage gate", "approval gate", "audit verdict", "audit gate")


def protected_words(text: str) -> list[str]:
    """Return a document's words, without its header, gates, checkboxes and sign-off.

    Raise Unreadable if its front matter is past a limit.
    """
    parsed = header.parse(text)
    markdown = parsed.markdown
    # If no heading ends the header, a list in it is the document's body.
    has_body = parsed.header_end < len(markdown.text)
    field_lines = {field.line for field in parsed.fields}

    protected = []
    for section in (markdown.preamble, *markdown.sections):
        if section.title.startswith(_REPAIRABLE_SECTIONS) or sign_off.is_title(section.title):
            continue
        is_header = has_body and section.start < parsed.header_end
        is_todo = todos.is_title(section.title)
        lines = markdown.text[section.start + 1 : section.own_end].split("\n")
        for number, line in enumerate(lines, max(section.line, 1)):
            if number in field_lines or _REPAIRABLE_FIELD.match(line):
                continue
            if is_header and _FIELD_OR_ITEM.match(line):
                continue
            if is_todo and (number == section.line or _CHECKBOX.search(line)):
                continue
            protected.extend(_CHECKBOX.sub("", line).split())
    return protected
