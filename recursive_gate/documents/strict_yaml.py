"""YAML within the gate's limits: every scalar stays a string and knows its line."""

from __future__ import annotations

from typing import Any

import yaml

from recursive_gate.documents.text import DATA_LIMIT, DEPTH_LIMIT
from recursive_gate.errors import Unreadable

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_PASTED_IN = {"\t": "tabs", "\u00a0": "no-break spaces", "```": "Markdown code fence"}
_TOO_DEEP = f"it is nested deeper than the limit of {DEPTH_LIMIT}"


class PastLimit(Unreadable):
    """The text may be YAML, but is not safe to load."""


class Scalar(str):
    line = 1


class Sequence(list[Any]):
    line = 1


class Mapping(dict[Any, Any]):
    line = 1


def load(text: str) -> Any:
    """A Scalar, Sequence or Mapping; None for an empty text."""
    if len(text) > DATA_LIMIT:
        raise PastLimit("it is larger than the limit of 1 MiB")
    try:
        return _build(yaml.parse(text, Loader=_LOADER))
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        line = min(mark.line, text.rstrip("\n").count("\n")) if mark else 0
        cause = error.problem
        if "depth" in (cause or ""):
            raise PastLimit(_TOO_DEEP, line + 1) from None
        nearby = "\n".join(text.split("\n")[max(line - 1, 0) : line + 1])
        if culprit := next((name for mark, name in _PASTED_IN.items() if mark in nearby), None):
            cause = f"{cause}; remove the {culprit}"
        elif "alias" in (error.context or ""):
            cause = "a value that starts with * needs quotes"
        raise Unreadable(f"it is not valid YAML: {cause}", line + 1) from None
    except (yaml.YAMLError, ValueError) as error:
        raise Unreadable(f"it is not valid YAML: {str(error).splitlines()[0]}") from None


def _build(events: Any) -> Any:
    stack: list[tuple[Any, list[Any]]] = [(None, [])]
    for event in events:
        line = event.start_mark.line + 1
        if isinstance(event, yaml.AliasEvent):
            raise PastLimit("it uses a YAML alias, which is not allowed; a value that starts with * needs quotes", line)
        if isinstance(event, yaml.ScalarEvent):
            scalar = Scalar(event.value)
            scalar.line = line
            stack[-1][1].append(scalar)
        elif isinstance(event, yaml.CollectionStartEvent):
            if len(stack) > DEPTH_LIMIT:
                raise PastLimit(_TOO_DEEP, line)
            collection = Mapping() if isinstance(event, yaml.MappingStartEvent) else Sequence()
            collection.line = line
            stack.append((collection, []))
        elif isinstance(event, yaml.CollectionEndEvent):
            collection, items = stack.pop()
            stack[-1][1].append(_fill(collection, items))
    documents = [document for document in stack[0][1] if document != ""]
    if len(documents) > 1:
        raise Unreadable("it holds more than one YAML document", documents[1].line)
    return documents[0] if documents else None


def _fill(collection: Mapping | Sequence, items: list[Any]) -> Mapping | Sequence:
    if isinstance(collection, Sequence):
        collection.extend(items)
        return collection
    for key, value in zip(items[::2], items[1::2], strict=True):
        if not isinstance(key, Scalar):
            raise Unreadable("a key must be a single word", key.line)
        if key in collection:
            raise Unreadable(f"the key `{key}` stands twice", key.line)
        collection[key] = value
    return collection
