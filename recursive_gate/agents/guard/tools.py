"""Reads a before-tool event: which tool it names, and what its arguments would have it do."""

from __future__ import annotations

import json
import os
import shlex
from collections.abc import Iterable
from functools import partial
from typing import Any

from recursive_gate.agents.guard.effects import Effect, Remove, Write
from recursive_gate.agents.guard.patches import is_patch, patch_effects
from recursive_gate.agents.guard.protocols import Event

# Every agent's names for these tools and their arguments. Tools are in lower case.
_EDITORS = (
    "edit", "multiedit", "write", "notebookedit", "apply_patch", "create", "str_replace_editor", "write_file",
    "replace", "create_file", "replace_string_in_file", "multi_replace_string_in_file", "insert_edit_into_file",
)  # fmt: skip
_SHELLS = ("bash", "powershell", "shell", "run_shell_command", "run_in_terminal")
_PATH = ("file_path", "notebook_path", "path", "filePath")
_SHELL_FOLDER = ("workdir", "working_directory", "dir_path", "cwd")
_PATCH = ("command", "input", "patch")
_WHOLE_TEXT = ("content", "contents", "file_text")
_OLD_TEXT = ("old_string", "old_str", "oldString")
_NEW_TEXT = ("new_string", "new_str", "newString")


def effects_of(event: Event, folder: str) -> Iterable[Effect]:
    """Raises ValueError for an event of no known shape."""
    tool, arguments = _call(event)
    if tool in _SHELLS:
        return _shell_effects(tool, arguments, folder)
    if tool == "delete":
        return [Remove(_path(arguments, folder))]
    if tool not in _EDITORS or arguments.get("command") == "view":
        return []
    patch = _first(arguments, _PATCH)
    if patch and is_patch(patch):
        return patch_effects(patch, folder)
    replacements = arguments.get("replacements")  # Each names its own file.
    edits = replacements if isinstance(replacements, list) else [arguments]
    return [Write(_path(edit, folder), partial(_edited, edit)) for edit in edits]


def _call(event: Event) -> tuple[str, dict[str, Any]]:
    if event.get("hook_event_name") == "beforeShellExecution":
        return "shell", event
    tool = _first(event, ("tool_name", "toolName"))
    if tool is None:
        raise ValueError("it names no tool")
    arguments = event.get("tool_input", event.get("toolArgs"))
    if isinstance(arguments, str):
        # Copilot sends JSON as a string, and a patch as it is.
        is_json = arguments.lstrip().startswith(("{", '"'))
        arguments = json.loads(arguments) if is_json else arguments
    if not isinstance(arguments, dict):
        arguments = {"command": arguments}
    return tool.lower(), arguments


def _shell_effects(tool: str, arguments: dict[str, Any], folder: str) -> Iterable[Effect]:
    from recursive_gate.agents.guard.programs import script_effects

    script = arguments.get("command")
    if isinstance(script, list):
        script = shlex.join(map(str, script))
    if not isinstance(script, str):
        raise ValueError("it names no command")
    if tool == "powershell":
        script = script.replace("\\", "/")
    return script_effects(script, os.path.join(folder, _first(arguments, _SHELL_FOLDER) or ""), {})


def _path(arguments: dict[str, Any], folder: str) -> str:
    path = _first(arguments, _PATH)
    if path is None:
        raise ValueError("it names no file")
    return os.path.join(folder, path)


def _edited(arguments: dict[str, Any], text: str) -> str:
    """Raises ValueError where the arguments do not show the result."""
    whole = _first(arguments, _WHOLE_TEXT)
    if whole is not None:
        return whole
    edits = arguments.get("edits")
    for edit in edits if isinstance(edits, list) else [arguments]:
        if not isinstance(edit, dict):
            raise ValueError("an edit is not an object")
        old, new = _first(edit, _OLD_TEXT), _first(edit, _NEW_TEXT)
        if not old or new is None or old not in text:
            raise ValueError("the edit does not fit the file")
        # Each tool either replaces every match or refuses to choose among several.
        text = text.replace(old, new)
    return text


def _first(values: dict[str, Any], keys: Iterable[str]) -> str | None:
    return next((values[key] for key in keys if isinstance(values.get(key), str)), None)
