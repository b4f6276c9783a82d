"""Adds the gate to lefthook's configuration, keeping its comments and layout."""

from __future__ import annotations

import json
import re
from typing import Any

import tomlkit
import yaml
from tomlkit.exceptions import TOMLKitError

from recursive_gate.documents.inline import blanked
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
# The gate's key under a hook's `commands` or `scripts`.
_NAME = "recursive-gate"
# With one of these keys on a hook, lefthook skips all its commands when no staged file is left.
# It never skips a script.
_FILE_FILTERS = ("exclude", "files")

# What JSON with comments may have and YAML may not. A string is matched only to be passed over.
_JSON_COMMENT_OR_TAB = re.compile(
    r"""
      (?P<string>"(?:[^"\\]|\\.)*+")
    | //[^\n]*+  # A comment to the end of the line.
    | /\*.*?\*/  # A block comment.
    | \t
    """,
    re.VERBOSE | re.DOTALL,
)
# What a malformed file raises, or one whose values have unexpected types.
_EDIT_ERRORS = (yaml.YAMLError, TOMLKitError, ValueError, TypeError, AttributeError, RecursionError)


def with_gate(path: str, text: str, merged: Any = None) -> str:
    """Return the configuration with the gate in each commit hook. `path` tells its syntax.

    `merged` has the settings as lefthook sees them, with those of any other files, if known.
    """
    try:
        if _is_json(path) and _load(path, text) is None:
            text += "\n{}\n"
        for hook in COMMIT_HOOKS:
            text = _with_gate_in_hook(path, text, hook, merged)
    except _EDIT_ERRORS as error:
        reason = " ".join(str(error).split())
        raise GateError(
            f"the gate cannot be added to {path}: {reason}",
            f"have its pre-commit and pre-merge-commit hooks run `{HOOK_COMMAND} NAME`, "
            "and pass --hooks none",
        ) from None
    return text


def script_paths(path: str, text: str) -> dict[str, str]:
    """Return the file of each script that `with_gate` has listed, by the name of its hook."""
    settings = _load(path, text)
    folder = str(settings.get("source_dir", ".lefthook")).rstrip("/")
    return {
        hook: f"{folder}/{hook}/{_NAME}" for hook in COMMIT_HOOKS if _has_script(settings, hook)
    }


def may_skip_gate(settings: Any, hook: str) -> bool:
    """Return whether a filter on the hook makes lefthook skip the gate for some commits."""
    is_filtered = any(_section(settings, hook).get(key) for key in _FILE_FILTERS)
    return is_filtered and not _has_script(settings, hook)


def gate_selector(settings: Any, hook: str) -> list[str]:
    """Return the arguments with which `lefthook run` runs the gate alone."""
    if _has_script(settings, hook):
        return ["--job", _NAME]
    section = _section(settings, hook)
    for name, command in _section(section, "commands").items():
        if HOOK_COMMAND in str(command):
            return ["--command", name]
    for job in section.get("jobs") or ():
        if HOOK_COMMAND in str(job.get("run")) and job.get("name"):
            return ["--job", job["name"]]
    return ["--command", _NAME]


def _section(settings: Any, key: str) -> Any:
    return (settings or {}).get(key) or {}


def _has_script(settings: Any, hook: str) -> bool:
    return _NAME in _section(_section(settings, hook), "scripts")


def _with_gate_in_hook(path: str, text: str, hook: str, merged: Any) -> str:
    settings = _load(path, text) or {}
    if _has_script(settings, hook):
        return text

    if may_skip_gate(settings, hook) or may_skip_gate(merged, hook):
        keys = [hook, "scripts", _NAME]
        entry = {"runner": "sh"}
    elif HOOK_COMMAND in str(settings.get(hook)):
        return text
    else:
        # The project may have given the name to a command of its own.
        name = _NAME
        while name in _section(_section(settings, hook), "commands"):
            name += "-hook"
        keys = [hook, "commands", name]
        entry = {"run": f"{HOOK_COMMAND} {hook}"}

    if path.endswith(".toml"):
        text = _set_in_toml(text, keys, entry)
    else:
        root = yaml.compose(_as_yaml(path, text), Loader=yaml.SafeLoader)
        text = _set_in_yaml(text, root, keys, entry)

    # An edit of the text can have side effects, for example through a YAML anchor.
    if _load(path, text) != _with_nested_value(settings, keys, entry):
        raise ValueError("other settings would change with it")
    return text


def _is_json(path: str) -> bool:
    return path.endswith((".json", ".jsonc"))


def _load(path: str, text: str) -> Any:
    if path.endswith(".toml"):
        return tomlkit.loads(text)
    return yaml.safe_load(_as_yaml(path, text))


def _as_yaml(path: str, text: str) -> str:
    """Return the text as YAML. In JSON, comments and tabs become spaces, so no offset moves."""
    if not _is_json(path):
        return text
    return _JSON_COMMENT_OR_TAB.sub(lambda match: match["string"] or blanked(match[0]), text)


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
