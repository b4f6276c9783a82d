"""Adds the gate to lefthook's configuration, keeping its comments and layout."""

from __future__ import annotations

import json
from functools import reduce
from typing import Any

import tomlkit
import yaml
from tomlkit.exceptions import TOMLKitError

from recursive_gate.errors import GateError
from recursive_gate.setup.texts import COMMIT_HOOKS, MARK

FILES = tuple(
    f"{stem}.{suffix}"
    for suffix in ("yml", "yaml", "json", "jsonc", "toml")
    for stem in ("lefthook", ".lefthook", ".config/lefthook")
)
COMMAND = "recursive-gate"


def with_gate(path: str, text: str) -> str:
    load = tomlkit.loads if path.endswith(".toml") else yaml.safe_load  # JSON is YAML.
    try:
        for hook in COMMIT_HOOKS:
            before = load(text) or {}
            if MARK in str(before.get(hook)):
                continue
            keys, value = [hook, "commands", COMMAND], {"run": f"{MARK} {hook}"}
            if path.endswith(".toml"):
                text = _with_table(text, keys, value)
            else:
                text = _with_mapping(text, yaml.compose(text, Loader=yaml.SafeLoader), keys, value)
            if load(text) != _merged(before, keys, value):
                raise ValueError("other settings would change with it")
    except (yaml.YAMLError, TOMLKitError, ValueError, TypeError, AttributeError, RecursionError) as error:
        raise GateError(
            f"the gate cannot be added to {path}: {' '.join(str(error).split())}",
            f"have its pre-commit and pre-merge-commit hooks run `{MARK} NAME`, and pass --hooks none",
        ) from None
    return text


def _merged(settings: Any, keys: list[str], value: Any) -> Any:
    if not keys:
        return value
    settings = settings or {}
    return {**settings, keys[0]: _merged(settings.get(keys[0]), keys[1:], value)}


def _with_table(text: str, keys: list[str], value: dict[str, str]) -> str:
    document = tomlkit.parse(text)
    table: Any = reduce(lambda outer, key: outer.setdefault(key, {}), keys[:-1], document)
    table[keys[-1]] = value
    return tomlkit.dumps(document)


def _with_mapping(text: str, node: Any, keys: list[str], value: dict[str, str]) -> str:
    """Puts `value` at the path `keys` under `node`."""
    if node is None:
        return text + _block(_merged({}, keys, value), 0, after=text)
    if not isinstance(node, yaml.MappingNode):
        raise ValueError(f"line {node.start_mark.line + 1} is not a mapping")
    for key, child in node.value:
        if key.value != keys[0]:
            continue
        if child.value != "":
            return _with_mapping(text, child, keys[1:], value)
        line_end = text.find("\n", key.end_mark.index) + 1 or len(text)
        block = _block(_merged({}, keys[1:], value), key.start_mark.column + 2, after=text[:line_end])
        return text[:line_end] + block + text[line_end:]
    addition = _merged({}, keys, value)
    if node.flow_style:
        start = text.index("{", node.start_mark.index) + 1
        return text[:start] + json.dumps(addition)[1:-1] + (", " if node.value else "") + text[start:]
    column = node.value[0][0].start_mark.column
    if column == 0:
        return text + _block(addition, 0, after=text)
    # A block ends where the line of the next outer key starts. Comments just before that are the next key's.
    lines = text[: node.end_mark.index].split("\n")
    while not lines[-1].strip() or lines[-1].lstrip().startswith("#"):
        lines.pop()
    end = len("\n".join(lines)) + 1
    return text[:end] + _block(addition, column, after=text[:end]) + text[end:]


def _block(value: Any, column: int, after: str) -> str:
    line_end = "\n" if after and not after.endswith("\n") else ""
    return line_end + "".join(f"{' ' * column}{line}\n" for line in yaml.safe_dump(value).splitlines())
