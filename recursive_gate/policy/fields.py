"""Validates the nodes of a YAML file. Errors give the line and suggest the nearest valid value.

The `what` parameter of each function names the node in the error message.
"""

from __future__ import annotations

from collections.abc import Callable, Collection
from typing import Any, TypeVar

from recursive_gate.documents import strict_yaml
from recursive_gate.documents.strict_yaml import Mapping, Scalar, Sequence
from recursive_gate.documents.text import to_text
from recursive_gate.errors import GateError, Unreadable, closest_match

Value = TypeVar("Value")

_NULLS = (None, "", "~", "null")


class InvalidValue(Unreadable):
    """A node is well-formed YAML, but is not what the file's format allows there."""

    def __init__(self, node: Any, cause: str, remedy: str) -> None:
        super().__init__(cause, getattr(node, "line", None))
        self.remedy = remedy


def read_file(name: str, data: bytes | None, parse: Callable[[Any], Value]) -> Value:
    """Load a YAML file, and return what `parse` makes of its top node.

    `data` is None for a file that exceeds the size limit. Raise GateError for any problem.
    """
    try:
        if data is None:
            raise Unreadable("it is larger than the limit of 1 MiB")
        return parse(strict_yaml.load(to_text(data)))
    except Unreadable as error:
        location = name
        if error.line:
            location += f":{error.line}"
        remedy = getattr(error, "remedy", "correct the file")
        raise GateError(f"{location}: {error.cause}", remedy) from None


def mapping(
    node: Any, what: str, keys: Collection[str] | None = None, kind: str = "key"
) -> Mapping:
    """Return a mapping, which is empty for a null node. If `keys` is given, allow only those."""
    if node in _NULLS:
        return Mapping()
    if not isinstance(node, Mapping):
        raise InvalidValue(node, f"{what} must be a mapping", "write it as `key: value` lines")
    if keys is None:
        return node

    for key in node:
        if key not in keys:
            remedy = f"did you mean `{closest_match(key, keys)}`?"
            raise InvalidValue(key, f"unknown {kind} `{key}` in {what}", remedy)
    return node


def sequence(node: Any, what: str) -> list[Any]:
    """Return a list of nodes, which is empty for a null node."""
    if node in _NULLS:
        return []
    if not isinstance(node, Sequence):
        remedy = "write it as [one, two], or as `- item` lines"
        raise InvalidValue(node, f"{what} must be a list", remedy)
    return node


def scalar(node: Any, what: str) -> str:
    """Return the stripped text of a single value, which must not be blank."""
    if not isinstance(node, Scalar) or not node.strip():
        remedy = "give it one, in quotes if it holds * or a colon"
        raise InvalidValue(node, f"{what} must be one value", remedy)
    return str(node).strip()


def choice(node: Any, what: str, choices: Collection[str]) -> str:
    """Return a value in lower case, which must be one of `choices`."""
    value = scalar(node, what).lower()
    if value not in choices:
        remedy = f"did you mean `{closest_match(value, choices)}`? It may be {', '.join(choices)}"
        raise InvalidValue(node, f"{what} cannot be `{node}`", remedy)
    return value


def required(fields: Mapping, key: str, what: str) -> Any:
    """Return the node under `key`, which must be present."""
    if key not in fields:
        raise InvalidValue(fields, f"{what} has no `{key}`", f"add `{key}:`")
    return fields[key]


def optional_scalar(fields: Mapping, key: str) -> str:
    """Return the single value under `key`, or "" if the key is absent."""
    if key not in fields:
        return ""
    return scalar(fields[key], f"`{key}`")


def optional_choice(fields: Mapping, key: str, choices: Collection[str]) -> str:
    """Return the value under `key`, which must be one of `choices`, or "" if the key is absent."""
    if key not in fields:
        return ""
    return choice(fields[key], f"`{key}`", choices)


def flag(fields: Mapping, key: str) -> bool:
    """Return the boolean under `key`, or False if the key is absent."""
    return optional_choice(fields, key, ("true", "false")) == "true"


def scalar_nodes(fields: Mapping, key: str) -> list[Any]:
    """Return the one value or the list of values under `key`, as nodes that know their line."""
    node = fields.get(key)
    if isinstance(node, Scalar):
        node = Sequence([node])

    items = sequence(node, f"`{key}`")
    for item in items:
        scalar(item, f"each of `{key}`")
    return items
