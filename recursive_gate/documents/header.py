"""A document's header fields, in every spelling that people use."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from recursive_gate.documents.markdown import COLON, LEAD, Markdown

_FIELD = re.compile(rf"\n{LEAD}([A-Za-z][A-Za-z _-]{{0,30}}?){COLON}([^\n]*+)")
_LOCK_FIELD = re.compile(rf"\n{LEAD}(status|lock[ _-]?hash|locked[ _-]?at){COLON}([^\n]*+)", re.IGNORECASE)
_ITEMS = re.compile(r"(?:\n[ \t]*+)*+(?<=[\n \t])[-*+][ \t]([^\n]*+)")
_QUOTED = re.compile(r"`([^`]*+)`|\"([^\"]*+)\"|'([^']*+)'")


class Field(NamedTuple):
    name: str  # In lower case, letters only: `lock_hash` is "lockhash".
    value: str
    line: int
    items: tuple[str, ...] = ()  # The value as written, and the bullets below it.


class Parsed(NamedTuple):
    markdown: Markdown
    fields: list[Field]
    front_matter_lines: int

    def named(self, name: str) -> list[Field]:
        return [field for field in self.fields if field.name == name]

    def items(self, name: str) -> list[str]:
        return [item for field in self.named(name) for item in field.items]


def parse(text: str) -> Parsed:
    """Raises Unreadable for front matter that is past a limit."""
    fields: list[Field] = []
    end = 0
    if text.startswith("---"):
        from recursive_gate.documents import front_matter

        values, end = front_matter.read(text)
        for key, value in values.items():
            single = str(value) if isinstance(value, str) else ""
            fields.append(Field(_name(key), plain(single), front_matter.line_of(key), tuple(_strings(value))))
    markdown = Markdown(text, end)
    for match in _FIELD.finditer(markdown.prose, 0, markdown.header_end):
        items = (match[2], *_bullets(markdown, match.end()))
        fields.append(Field(_name(match[1]), plain(match[2]), markdown.line_at(match.start()), items))
    return Parsed(markdown, fields, text.count("\n", 0, end) + 1 if end else 0)


def lock_fields_anywhere(markdown: Markdown, name: str) -> list[Field]:
    """The lock tool may put its fields deep in the body, even inside a code fence."""
    return [
        Field(name, plain(match[2]), markdown.line_at(match.start()))
        for match in _LOCK_FIELD.finditer(markdown.text)
        if _name(match[1]) == name
    ]


def plain(value: str) -> str:
    value = value.strip(" \t*\u00a0")
    quoted = _QUOTED.match(value)
    return (quoted[quoted.lastindex or 0] if quoted else value.strip("`")).strip()


def _name(key: str) -> str:
    return key.lower().replace(" ", "").replace("_", "").replace("-", "")


def _bullets(markdown: Markdown, position: int) -> Iterator[str]:
    while (item := _ITEMS.match(markdown.prose, position, markdown.header_end)) and item.end() > position:
        field = _FIELD.match(f"\n{item[1]}")
        if field and not field[2].startswith(("\\", "/")):
            return
        yield item[1]
        position = item.end()


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield str(value)
    else:
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)
