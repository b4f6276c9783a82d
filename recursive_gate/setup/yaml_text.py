"""Helpers for editing YAML as text, which keeps its comments and layout.

`yaml.compose` returns a tree of nodes that know where in the text they start and end. The editors
find a node, and splice new text in beside it.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import yaml


def find_pair(node: Any, key: str) -> tuple[Any, Any] | None:
    """Return the nodes of a key and its value, or None if `node` is no mapping with that key."""
    if not isinstance(node, yaml.MappingNode):
        return None
    for key_node, value_node in node.value:
        if key_node.value == key:
            return key_node, value_node
    return None


def child(node: Any, key: str) -> Any:
    """Return the node of a key's value, or None if `node` is no mapping with that key."""
    pair = find_pair(node, key)
    if pair is None:
        return None
    _, value_node = pair
    return value_node


def insert_first(text: str, collection: yaml.CollectionNode, item: str) -> str:
    """Return `text` with one more item at the start of one of its lists or mappings."""
    start = collection.start_mark.index
    if collection.flow_style:
        if collection.value:
            item += ", "
        after_bracket = start + 1
        return text[:after_bracket] + item + text[after_bracket:]

    if isinstance(collection, yaml.SequenceNode):
        item = f"- {item}"
    indent = " " * collection.start_mark.column
    return f"{text[:start]}{item}\n{indent}{text[start:]}"


def indented(lines: Iterable[str], columns: int) -> str:
    """Return the lines as a block of text, each indented and with a line ending."""
    indent = " " * columns
    return "".join(f"{indent}{line}\n" for line in lines)


def next_line_start(text: str, offset: int) -> int:
    """Return where the line after the one at `offset` starts, or else the end of the text."""
    line_end = text.find("\n", offset)
    if line_end == -1:
        return len(text)
    return line_end + 1
