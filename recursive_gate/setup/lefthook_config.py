"""Adds the gate to lefthook's configuration, keeping its comments and layout."""

from __future__ import annotations

import json
from typing import Any

import tomlkit
import yaml
from tomlkit.exceptions import TOMLKitError

from recursive_gate.errors import GateError
from recursive_gate.setup import yaml_text
from recursive_gate.setup.texts import COMMIT_HOOKS, HOOK_COMMAND

# The names that the configuration may have, in order of preference.
FILES = (
    "lefthook.yml",
    ".lefthook.yml",
    ".config/lefthook.yml",
    "lefthook.yaml",
    ".lefthook.yaml",
    ".config/lefthook.yaml",
    "lefthook.json",
    ".lefthook.json",
    ".config/lefthook.json",
    "lefthook.jsonc",
    ".lefthook.jsonc",
    ".config/lefthook.jsonc",
    "lefthook.toml",
    ".lefthook.toml",
    ".config/lefthook.toml",
)
# The gate's key under a hook's `commands`.
COMMAND_NAME = "recursive-gate"

# What a malformed file raises, or one whose values have unexpected types.
_EDIT_ERRORS = (yaml.YAMLError, TOMLKitError, ValueError, TypeError, AttributeError, RecursionError)


def with_gate(path: str, text: str) -> str:
    """Return the configuration with the gate in each commit hook. `path` tells its syntax."""
    try:
        for hook in COMMIT_HOOKS:
            text = _with_gate_in_hook(text, hook, is_toml=path.endswith(".toml"))
    except _EDIT_ERRORS as error:
        reason = " ".join(str(error).split())
        raise GateError(
            f"the gate cannot be added to {path}: {reason}",
            f"have its pre-commit and pre-merge-commit hooks run `{HOOK_COMMAND} NAME`, "
            "and pass --hooks none",
        ) from None
    return text


def _with_gate_in_hook(text: str, hook: str, is_toml: bool) -> str:
    settings = _load(text, is_toml) or {}
    if HOOK_COMMAND in str(settings.get(hook)):
        return text

    keys = [hook, "commands", COMMAND_NAME]
    command = {"run": f"{HOOK_COMMAND} {hook}"}
    if is_toml:
        text = _set_in_toml(text, keys, command)
    else:
        text = _set_in_yaml(text, yaml.compose(text, Loader=yaml.SafeLoader), keys, command)

    # An edit of the text can have side effects, for example through a YAML anchor.
    if _load(text, is_toml) != _with_nested_value(settings, keys, command):
        raise ValueError("other settings would change with it")
    return text


def _load(text: str, is_toml: bool) -> Any:
    if is_toml:
        return tomlkit.loads(text)
    # JSON is YAML too.
    return yaml.safe_load(text)


def _with_nested_value(settings: Any, keys: list[str], value: Any) -> Any:
    """Return a copy of `settings` in which `settings[keys[0]][keys[1]]...` is `value`."""
    if not keys:
        return value
    settings = settings or {}
    key = keys[0]
    return {**settings, key: _with_nested_value(settings.get(key), keys[1:], value)}


def _set_in_toml(text: str, keys: list[str], value: dict[str, str]) -> str:
    document = tomlkit.parse(text)
    table: Any = document
    for key in keys[:-1]:
        table = table.setdefault(key, {})
    table[keys[-1]] = value
    return tomlkit.dumps(document)


def _set_in_yaml(text: str, node: Any, keys: list[str], value: dict[str, str]) -> str:
    """Return the text with `value` at the path `keys` below `node`."""
    if node is None:
        return _insert_block(text, len(text), _with_nested_value({}, keys, value), column=0)
    if not isinstance(node, yaml.MappingNode):
        raise ValueError(f"line {node.start_mark.line + 1} is not a mapping")

    for key_node, child in node.value:
        if key_node.value != keys[0]:
            continue
        if child.value != "":
            return _set_in_yaml(text, child, keys[1:], value)

        # The key has no value yet, as in a bare "pre-commit:".
        offset = yaml_text.next_line_start(text, key_node.end_mark.index)
        addition = _with_nested_value({}, keys[1:], value)
        return _insert_block(text, offset, addition, key_node.start_mark.column + 2)

    return _add_to_mapping(text, node, _with_nested_value({}, keys, value))


def _add_to_mapping(text: str, mapping: yaml.MappingNode, addition: dict[str, Any]) -> str:
    if mapping.flow_style:
        after_brace = text.index("{", mapping.start_mark.index) + 1
        item = json.dumps(addition)[1:-1]  # Without its own braces.
        if mapping.value:
            item += ", "
        return text[:after_brace] + item + text[after_brace:]

    first_key, _ = mapping.value[0]
    column = first_key.start_mark.column
    if column == 0:
        return _insert_block(text, len(text), addition, column)

    # The node ends where the next outer key starts. Comments just before that belong to that key.
    lines = text[: mapping.end_mark.index].split("\n")
    while not lines[-1].strip() or lines[-1].lstrip().startswith("#"):
        lines.pop()
    offset = len("\n".join(lines)) + 1
    return _insert_block(text, offset, addition, column)


def _insert_block(text: str, offset: int, value: Any, column: int) -> str:
    """Return the text with `value` inserted at `offset`, as indented YAML on lines of its own."""
    before = text[:offset]
    if before and not before.endswith("\n"):
        before += "\n"
    block = yaml_text.indented(yaml.safe_dump(value).splitlines(), column)
    return before + block + text[offset:]
