"""Checks the shape of a YAML file, with errors that give the line and the nearest right value."""

from __future__ import annotations

from collections.abc import Callable, Collection
from typing import Any, TypeVar

from recursive_gate.documents import strict_yaml
from recursive_gate.documents.strict_yaml import Mapping, Scalar, Sequence
from recursive_gate.documents.text import to_text
from recursive_gate.errors import GateError, Unreadable, nearest

Value = TypeVar("Value")
_NOTHING = (None, "", "~", "null")


class Wrong(Unreadable):
    def __init__(self, node: Any, cause: str, remedy: str) -> None:
        super().__init__(cause, getattr(node, "line", None))
        self.remedy = remedy


def read_file(name: str, data: bytes | None, interpret: Callable[[Any], Value]) -> Value:
    """`data` is None for a file past its limit."""
    try:
        if data is None:
            raise Unreadable("it is larger than the limit of 1 MiB")
        return interpret(strict_yaml.load(to_text(data)))
    except Unreadable as error:
        place = f"{name}:{error.line}" if error.line else name
        raise GateError(f"{place}: {error.cause}", getattr(error, "remedy", "correct the file")) from None


def mapping(node: Any, what: str, keys: Collection[str] | None = None, kind: str = "key") -> Mapping:
    if node in _NOTHING:
        return Mapping()
    if not isinstance(node, Mapping):
        raise Wrong(node, f"{what} must be a mapping", "write it as `key: value` lines")
    for key in node:
        if keys is not None and key not in keys:
            raise Wrong(key, f"unknown {kind} `{key}` in {what}", f"did you mean `{nearest(key, keys)}`?")
    return node


def sequence(node: Any, what: str) -> list[Any]:
    if node in _NOTHING:
        return []
    if not isinstance(node, Sequence):
        raise Wrong(node, f"{what} must be a list", "write it as [one, two], or as `- item` lines")
    return node


def scalar(node: Any, what: str) -> str:
    if not isinstance(node, Scalar) or not node.strip():
        raise Wrong(node, f"{what} must be one value", "give it one, in quotes if it holds * or a colon")
    return str(node).strip()


def choice(node: Any, what: str, choices: Collection[str]) -> str:
    value = scalar(node, what).lower()
    if value not in choices:
        remedy = f"did you mean `{nearest(value, choices)}`? It may be {', '.join(choices)}"
        raise Wrong(node, f"{what} cannot be `{node}`", remedy)
    return value


def required(node: Mapping, key: str, what: str) -> Any:
    if key not in node:
        raise Wrong(node, f"{what} has no `{key}`", f"add `{key}:`")
    return node[key]
