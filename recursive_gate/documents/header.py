"""A document's header fields, in every spelling that people use."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from recursive_gate.documents.markdown import COLON, LEAD, Markdown

_FIELD = re.compile(rf"\n{LEAD}([A-Za-z][A-Za-z _-]{{0,30}}?){COLON}([^\n]*+)")
_LOCK_FIELD = re.compile(rf"\n{LEAD}(status|lock[ _-]?hash|locked[ _-]?at){COLON}([^\n]*+)", re.IGNORECASE)
_STATUS = re.compile(rf"\n{LEAD}status{COLON}", re.IGNORECASE)
_ITEMS = re.compile(r"(?:\n[ \t]*+)*+(?<=[\n \t])[-*+][ \t]([^\n]*+(?:\n[ \t]++(?![-*+][ \t]|[*\w ]++:)[^\n]++)*+)")
_QUOTED = re.compile(r"`([^`]*+)`|\"([^\"]*+)\"|'([^']*+)'")


class Field(NamedTuple):
    name: str  # In lower case, letters only: `lock_hash` is "lockhash".
    value: str
    line: int
    items: tuple[str, ...] = ()  # The value as written, and the bullets below it.
    leaves: tuple[tuple[str, str, int], ...] = ()  # In front matter: each string, with its nearest key and its line.


class Parsed(NamedTuple):
    markdown: Markdown
    fields: list[Field]
    front_matter_lines: int
    end: int  # Of the header, as an offset.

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
            leaves = tuple(_leaves(str(key), value))
            items = tuple(item for _, item, _ in leaves)
            fields.append(Field(field_name(key), plain(single), key.line, items, leaves))
    markdown = Markdown(text, end)
    header_end = _end(markdown)
    for match in _FIELD.finditer(markdown.prose, 0, header_end):
        items = (match[2], *_bullets(markdown.prose, match.end(), header_end))
        fields.append(Field(field_name(match[1]), plain(match[2]), markdown.line_at(match.start()), items))
    return Parsed(markdown, fields, text.count("\n", 0, end) + 1 if end else 0, header_end)


def _end(markdown: Markdown) -> int:
    """The first heading of the second level or below. An underlined one above the status is only a title."""
    status = _STATUS.search(markdown.prose)
    for section in markdown.sections:
        is_marked = markdown.text[section.start : section.start + 9].lstrip().startswith("#")
        if section.level > 1 and (is_marked or status is None or status.start() < section.start):
            return section.start
    return len(markdown.text)


def lock_fields_anywhere(markdown: Markdown, name: str) -> list[Field]:
    """The lock tool may put its fields deep in the body, even inside a code fence."""
    return [
        Field(name, plain(match[2]), markdown.line_at(match.start()))
        for match in _LOCK_FIELD.finditer(markdown.text)
        if field_name(match[1]) == name
    ]


def plain(value: str) -> str:
    value = value.strip(" \t*\u00a0")
    quoted = _QUOTED.match(value)
    return (quoted[quoted.lastindex or 0] if quoted else value.strip("`")).strip()


@lru_cache(maxsize=1024)
def field_name(key: str) -> str:
    return key.lower().replace(" ", "").replace("_", "").replace("-", "")


def _bullets(prose: str, position: int, end: int) -> Iterator[str]:
    while (item := _ITEMS.match(prose, position, end)) and item.end() > position:
        field = _FIELD.match(f"\n{item[1]}")
        if field and not field[2].startswith(("\\", "/")):
            return
        yield item[1].replace("\n", " ")
        position = item.end()


def _leaves(key: str, value: Any) -> Iterator[tuple[str, str, int]]:
    if isinstance(value, dict):
        for inner_key, item in value.items():
            # `- src/a.py: what it does` is a list's item to its author, and a mapping to YAML.
            if isinstance(item, str) and ("/" in inner_key or "." in inner_key):
                yield key, f"{inner_key}: {item}", inner_key.line
            else:
                yield from _leaves(str(inner_key), item)
    elif isinstance(value, list):
        for item in value:
            yield from _leaves(key, item)
    else:
        yield key, str(value), value.line
