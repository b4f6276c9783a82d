"""Reads a document's header fields, in every spelling that people use."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from recursive_gate.documents.markdown import FIELD_COLON, FIELD_PREFIX, Markdown
from recursive_gate.documents.size_limits import check_size_limits

FIELD_NAME = r"[A-Za-z][A-Za-z _-]{0,30}?"
# "Status: LOCKED" or "- **Scope note:** text". The groups are the name and the value.
_FIELD = re.compile(rf"\n{FIELD_PREFIX}({FIELD_NAME}){FIELD_COLON}([^\n]*+)")
# The same, for the three fields that make up a lock.
_LOCK_FIELD = re.compile(
    rf"\n{FIELD_PREFIX}(status|lock[ _-]?hash|locked[ _-]?at){FIELD_COLON}([^\n]*+)", re.IGNORECASE
)
_STATUS_FIELD = re.compile(rf"\n{FIELD_PREFIX}status{FIELD_COLON}", re.IGNORECASE)
# The next bullet below a field. The group is its text.
_BULLET = re.compile(
    r"(?:\n[ \t]*+)*+(?<=[\n \t])[-*+][ \t]"
    r"([^\n]*+"
    r"(?:\n[ \t]++(?![-*+][ \t]|[*\w ]++:)[^\n]++)*+)"  # Indented lines, but no bullet or field.
)
# The indentation and the bullet, if any, that a line starts with.
_LINE_START = re.compile(r"\n([ \t]*+)([-*+][ \t])?")
# The fields whose bullets may have labels: "- New test: `tests/a.py`".
_LIST_FIELDS = ("inputs", "outputs")
# The fields that are the header's own wherever they stand.
_OWN_FIELDS = (
    *_LIST_FIELDS,
    *("run", "phase", "status", "lockedat", "lockhash", "scopenote", "workflowversion"),
)
# A value in backticks, double quotes or single quotes.
_QUOTED_VALUE = re.compile(r"`([^`]*+)`|\"([^\"]*+)\"|'([^']*+)'")


class FrontMatterString(NamedTuple):
    """A string at any depth of the front matter."""

    key: str  # The nearest key above it.
    text: str
    line: int


class Field(NamedTuple):
    """A field of the header or of the front matter."""

    name: str  # In lower case, and without separators: `lock_hash` is "lockhash".
    value: str  # Without quotes and emphasis.
    line: int
    items: tuple[str, ...] = ()  # The value as written, and the bullets below it.
    strings: tuple[FrontMatterString, ...] = ()  # Empty unless it is in the front matter.


class ParsedDocument(NamedTuple):
    """A document, divided into its header fields and its Markdown."""

    markdown: Markdown
    fields: list[Field]
    front_matter_lines: int
    header_end: int  # The offset at which the header ends.

    def fields_named(self, name: str) -> list[Field]:
        """Return the fields with this name, in order."""
        return [field for field in self.fields if field.name == name]

    def items(self, name: str) -> list[str]:
        """Return the items of all the fields with this name."""
        items: list[str] = []
        for field in self.fields_named(name):
            items.extend(field.items)
        return items


def parse(text: str) -> ParsedDocument:
    """Parse a document. Raise Unreadable if it or its front matter is past a limit."""
    fields, front_matter_end = _read_front_matter(text)
    check_size_limits(text)
    front_matter_lines = 0
    if front_matter_end:
        front_matter_lines = text.count("\n", 0, front_matter_end) + 1

    markdown = Markdown(text, front_matter_end)
    header_end = _find_header_end(markdown)
    for match in _FIELD.finditer(markdown.prose, 0, header_end):
        name, value = match.groups()
        items = (value, *_bullets_below(markdown.prose, match, header_end))
        line = markdown.line_at(match.start())
        fields.append(Field(field_name(name), _bare_value(value), line, items))
    return ParsedDocument(markdown, fields, front_matter_lines, header_end)


def lock_fields_anywhere(markdown: Markdown, name: str) -> list[Field]:
    """Return the "status", "lockhash" or "lockedat" fields of the whole text.

    The workflow's lock tool may put its fields deep in the body, even inside a code fence.
    """
    fields = []
    for match in _LOCK_FIELD.finditer(markdown.text):
        if field_name(match[1]) == name:
            fields.append(Field(name, _bare_value(match[2]), markdown.line_at(match.start())))
    return fields


@lru_cache(maxsize=1024)
def field_name(key: str) -> str:
    """Return the name by which a field is looked up: "Lock-Hash" becomes "lockhash"."""
    return key.lower().replace(" ", "").replace("_", "").replace("-", "")


def _read_front_matter(text: str) -> tuple[list[Field], int]:
    """Return the front matter's fields, and the offset at which it ends."""
    if not text.startswith("---"):
        return [], 0
    # YAML is slow to import, and most documents have no front matter.
    from recursive_gate.documents import front_matter

    values, end = front_matter.read(text)
    fields = []
    for key, value in values.items():
        scalar = str(value) if isinstance(value, str) else ""
        strings = tuple(_strings_in(str(key), value))
        items = tuple(string.text for string in strings)
        fields.append(Field(field_name(key), _bare_value(scalar), key.line, items, strings))
    return fields, end


def _strings_in(key: str, value: Any) -> Iterator[FrontMatterString]:
    if isinstance(value, dict):
        for inner_key, item in value.items():
            # `- src/a.py: what it does` is a list item to its author, but a mapping to YAML.
            if isinstance(item, str) and ("/" in inner_key or "." in inner_key):
                yield FrontMatterString(key, f"{inner_key}: {item}", inner_key.line)
            else:
                yield from _strings_in(str(inner_key), item)
    elif isinstance(value, list):
        for item in value:
            yield from _strings_in(key, item)
    else:
        yield FrontMatterString(key, str(value), value.line)


def _find_header_end(markdown: Markdown) -> int:
    """Return the offset of the first heading of the second level or below."""
    status = _STATUS_FIELD.search(markdown.prose)
    for section in markdown.sections:
        if section.level <= 1:
            continue
        # An underlined heading above the status is only the document's title.
        line_start = markdown.text[section.start : section.start + 9]
        is_underlined = not line_start.lstrip().startswith("#")
        if is_underlined and status and section.start <= status.start():
            continue
        return section.start
    return len(markdown.text)


def _bare_value(value: str) -> str:
    """Return a value without emphasis and quotes. What follows a quoted value is dropped."""
    value = value.strip(" \t*\u00a0")
    quoted = _QUOTED_VALUE.match(value)
    if quoted:
        return quoted[quoted.lastindex or 0].strip()
    return value.strip("`").strip()


def _bullets_below(prose: str, field: re.Match[str], end: int) -> Iterator[str]:
    """Yield the bullets that follow a field, up to one that is a field itself."""
    position = field.end()
    while bullet := _BULLET.match(prose, position, end):
        text = bullet[1]
        label = _FIELD.match(f"\n{text}")
        # "C:\src" and "https://example.com" only look like fields.
        is_labelled = label and not label[2].startswith(("\\", "/"))
        if label and is_labelled and not _is_item_of(field, bullet, label[1]):
            return
        yield text.replace("\n", " ")
        position = bullet.end()


def _is_item_of(field: re.Match[str], bullet: re.Match[str], label: str) -> bool:
    """Return whether a bullet with a label is an item of the field above, and not the next one."""
    if field_name(field[1]) not in _LIST_FIELDS or field_name(label) in _OWN_FIELDS:
        return False
    prose = field.string
    field_start = _LINE_START.match(prose, field.start())
    bullet_start = _LINE_START.match(prose, prose.rfind("\n", 0, bullet.start(1)))
    assert field_start and bullet_start

    # If the field is a bullet itself, only a bullet that is nested in it is its item.
    field_indentation, field_marker = field_start.groups()
    bullet_indentation, _ = bullet_start.groups()
    return not field_marker or len(bullet_indentation) > len(field_indentation)
