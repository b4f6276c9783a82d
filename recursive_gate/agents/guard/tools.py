"""Works out the effects of a tool call from the tool's name and arguments."""

from __future__ import annotations

import json
import os
import shlex
from collections.abc import Iterable
from functools import partial
from typing import Any

from recursive_gate.agents.guard.effects import Effect, Remove, Write
from recursive_gate.agents.guard.patches import is_patch, patch_effects
from recursive_gate.agents.protocols import HookEvent

_Arguments = dict[str, Any]

# The names that the various agents give their tools, in lower case.
_EDIT_TOOLS = (
    "apply_patch",
    "applypatch",
    "create",
    "create_file",
    "edit",
    "insert_edit_into_file",
    "multi_replace_string_in_file",
    "multiedit",
    "notebookedit",
    "replace",
    "replace_string_in_file",
    "str_replace_editor",
    "strreplace",
    "write",
    "write_file",
)
_SHELL_TOOLS = ("bash", "powershell", "shell", "run_shell_command", "run_in_terminal")

# The names that the various agents give each argument. The first that is present is used.
_PATH_KEYS = ("file_path", "notebook_path", "path", "filePath")
_WORKING_FOLDER_KEYS = ("workdir", "working_directory", "dir_path", "cwd")
_PATCH_KEYS = ("command", "input", "patch")
_WHOLE_TEXT_KEYS = ("content", "contents", "file_text")
_OLD_TEXT_KEYS = ("old_string", "old_str", "oldString")
_NEW_TEXT_KEYS = ("new_string", "new_str", "newString")


def tool_effects(event: HookEvent, folder: str) -> Iterable[Effect]:
    """Return the effects of the call in a before-tool event. An unknown tool has none.

    Raise ValueError if the event is not in any known format.
    """
    tool, arguments = _parse_call(event)
    if tool in _SHELL_TOOLS:
        return _shell_effects(tool, arguments, folder)
    if tool == "delete":
        return [Remove(_target_path(arguments, folder))]
    if tool in _EDIT_TOOLS and arguments.get("command") != "view":
        return _edit_effects(arguments, folder)
    return []


def _parse_call(event: HookEvent) -> tuple[str, _Arguments]:
    """Return the tool's name in lower case, and its arguments."""
    if event.get("hook_event_name") == "beforeShellExecution":
        return "shell", event
    tool = _first_string(event, ("tool_name", "toolName"))
    if tool is None:
        raise ValueError("it names no tool")

    arguments = event.get("tool_input", event.get("toolArgs"))
    # Copilot sends a string, which contains either JSON or a bare patch.
    if isinstance(arguments, str) and arguments.lstrip().startswith(("{", '"')):
        arguments = json.loads(arguments)
    if not isinstance(arguments, dict):
        arguments = {"command": arguments}
    return tool.lower(), arguments


def _shell_effects(tool: str, arguments: _Arguments, folder: str) -> Iterable[Effect]:
    # Imported here so that an edit does not pay for loading the shell parser.
    from recursive_gate.agents.guard.scripts import script_effects

    script = arguments.get("command")
    if isinstance(script, list):
        script = shlex.join(str(word) for word in script)
    if not isinstance(script, str):
        raise ValueError("it names no command")
    if tool == "powershell":
        # There a backslash separates folders, but our parser would take it for an escape.
        script = script.replace("\\", "/")
    working_folder = _first_string(arguments, _WORKING_FOLDER_KEYS) or ""
    return script_effects(script, os.path.join(folder, working_folder), {})


def _edit_effects(arguments: _Arguments, folder: str) -> Iterable[Effect]:
    patch = _first_string(arguments, _PATCH_KEYS)
    if patch and is_patch(patch):
        return patch_effects(patch, folder)

    edits = arguments.get("replacements")  # Each of these names its own file.
    if not isinstance(edits, list):
        edits = [arguments]
    return [Write(_target_path(edit, folder), partial(_apply_edit, edit)) for edit in edits]


def _target_path(arguments: _Arguments, folder: str) -> str:
    path = _first_string(arguments, _PATH_KEYS)
    if path is None:
        raise ValueError("it names no file")
    return os.path.join(folder, path)


def _apply_edit(arguments: _Arguments, text: str) -> str:
    """Return the text after an edit. Raise ValueError if the arguments do not show the result."""
    whole_text = _first_string(arguments, _WHOLE_TEXT_KEYS)
    if whole_text is not None:
        return whole_text

    edits = arguments.get("edits")
    if not isinstance(edits, list):
        edits = [arguments]
    for edit in edits:
        if not isinstance(edit, dict):
            raise ValueError("an edit is not an object")
        old = _first_string(edit, _OLD_TEXT_KEYS)
        new = _first_string(edit, _NEW_TEXT_KEYS)
        if not old or new is None or old not in text:
            raise ValueError("the edit does not fit the file")
        # Every tool either replaces all the matches, or fails if there is more than one.
        text = text.replace(old, new)
    return text


def _first_string(values: dict[str, Any], keys: Iterable[str]) -> str | None:
    """Return the value of the first of `keys` whose value is a string, or None."""
    for key in keys:
        value = values.get(key)
        if isinstance(value, str):
            return value
    return None
