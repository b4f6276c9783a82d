"""Loads YAML within the gate's limits. Every scalar stays a string, and knows its line."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import yaml

from recursive_gate.documents.text import DATA_LIMIT, DEPTH_LIMIT
from recursive_gate.errors import Unreadable

# The C parser is much faster, but PyYAML can be built without it.
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
# What often comes along when YAML is pasted from elsewhere, and what a message calls it.
_PASTE_ARTIFACTS = {"\t": "tabs", "\u00a0": "no-break spaces", "```": "Markdown code fence"}
_TOO_DEEP = f"it is nested deeper than the limit of {DEPTH_LIMIT}"
_NEEDS_QUOTES = "a value that starts with * needs quotes"


class YamlLimitError(Unreadable):
    """The text may be valid YAML, but it is not safe to load."""


class Scalar(str):
    """A YAML scalar, with the line on which it starts."""

    line = 1


class Sequence(list[Any]):
    """A YAML sequence, with the line on which it starts."""

    line = 1


class Mapping(dict[Any, Any]):
    """A YAML mapping, with the line on which it starts."""

    line = 1


def load(text: str) -> Any:
    """Return a Scalar, Sequence or Mapping, or None for an empty text. Raise Unreadable."""
    if len(text) > DATA_LIMIT:
        raise YamlLimitError("it is larger than the limit of 1 MiB")
    try:
        documents = _build_documents(yaml.parse(text, Loader=_LOADER))
    except yaml.MarkedYAMLError as error:
        raise _explain_syntax_error(error, text) from None
    except (yaml.YAMLError, ValueError) as error:
        raise Unreadable(f"it is not valid YAML: {str(error).splitlines()[0]}") from None

    if not documents:
        return None
    if len(documents) > 1:
        raise Unreadable("it holds more than one YAML document", documents[1].line)
    return documents[0]


def _explain_syntax_error(error: yaml.MarkedYAMLError, text: str) -> Unreadable:
    index = 0
    mark = error.problem_mark or error.context_mark
    if mark:
        # The parser may point past the last line.
        index = min(mark.line, text.rstrip("\n").count("\n"))
    line = index + 1
    if "depth" in (error.problem or ""):
        return YamlLimitError(_TOO_DEEP, line)

    nearby = "\n".join(text.split("\n")[max(index - 1, 0) : index + 1])
    for artifact, name in _PASTE_ARTIFACTS.items():
        if artifact in nearby:
            return Unreadable(f"it is not valid YAML: {error.problem}; remove the {name}", line)
    if "alias" in (error.context or ""):
        return Unreadable(f"it is not valid YAML: {_NEEDS_QUOTES}", line)
    return Unreadable(f"it is not valid YAML: {error.problem}", line)


def _build_documents(events: Iterable[Any]) -> list[Any]:
    """Return the value of each YAML document that is not empty."""
    documents: list[Any] = []
    open_collections: list[Mapping | Sequence] = []
    # The values read so far: at the top level, and then in each open collection.
    children = [documents]
    for event in events:
        line = event.start_mark.line + 1
        if isinstance(event, yaml.AliasEvent):
            cause = f"it uses a YAML alias, which is not allowed; {_NEEDS_QUOTES}"
            raise YamlLimitError(cause, line)
        if isinstance(event, yaml.ScalarEvent):
            scalar = Scalar(event.value)
            scalar.line = line
            children[-1].append(scalar)
        elif isinstance(event, yaml.CollectionStartEvent):
            if len(open_collections) >= DEPTH_LIMIT:
                raise YamlLimitError(_TOO_DEEP, line)
            collection = Mapping() if isinstance(event, yaml.MappingStartEvent) else Sequence()
            collection.line = line
            open_collections.append(collection)
            children.append([])
        elif isinstance(event, yaml.CollectionEndEvent):
            collection = open_collections.pop()
            _fill(collection, children.pop())
            children[-1].append(collection)
    return [document for document in documents if document != ""]


def _fill(collection: Mapping | Sequence, children: list[Any]) -> None:
    if isinstance(collection, Sequence):
        collection.extend(children)
        return
    # A mapping's children are keys and values in turn.
    for key, value in zip(children[::2], children[1::2], strict=True):
        if not isinstance(key, Scalar):
            raise Unreadable("a key must be a single word", key.line)
        if key in collection:
            raise Unreadable(f"the key `{key}` appears twice", key.line)
        collection[key] = value
