"""Writes `.recursive-gate.yaml`.

Of the keys that the file already has, only `approvers` and `use-layouts` are added to. A change to
any other is left to the user, as a next step.
"""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from functools import partial
from typing import Any, NamedTuple

import yaml

from recursive_gate.documents.text import to_text
from recursive_gate.files import CONFIG_FILE
from recursive_gate.policy.config import Config
from recursive_gate.policy.config_file import read_config
from recursive_gate.setup import yaml_text
from recursive_gate.setup.approvers import with_approver
from recursive_gate.setup.editor import Editor, append_paragraph

# The line "...", which ends a YAML document.
_DOCUMENT_END = re.compile(r"^\.\.\.", re.MULTILINE)

_HEADER = """\
# recursive-gate's settings. Every key is optional; `recursive-gate explain` lists the rules.
# A change cannot loosen these for itself: land the loosening first.
"""


class _KeyHelp(NamedTuple):
    """The comment above a key, and the example that a new file shows if the key is not set."""

    comment: str
    example: str


_KEY_HELP = {
    "require-run": _KeyHelp(
        "Code that may only change within a run, in .gitignore syntax.", "['src/**']"
    ),
    "preset": _KeyHelp(
        "`strict` makes errors of the warnings about a record that is thin or late.", "strict"
    ),
    "approvers": _KeyHelp(
        "Who may approve, each with an SSH public key.", "{lead@example.org: ssh-ed25519 AAAA...}"
    ),
    "require-approval": _KeyHelp(
        "The phases that need an approver's signature to land.", "[plan, qa]"
    ),
    "use-layouts": _KeyHelp(
        "The workflows to check, in place of recursive-mode's.", "[recursive-mode, adr]"
    ),
    "seal-at": _KeyHelp(
        "`merge` lets a document change until it lands on the default branch.", "merge"
    ),
    "old-errors": _KeyHelp(
        "`ignore` fails a change only for the errors that it brings. `audit` shows all.", "ignore"
    ),
    "ignore-paths": _KeyHelp("Files that no summary needs to list.", "['*.lock']"),
    "rules": _KeyHelp("A rule's severity: error, warning or off.", "{diff-broad: error}"),
}


def existing_settings(editor: Editor) -> dict[str, Any]:
    """Return the file's settings as plain values. Loading the workspace has validated them."""
    data = editor.plan.read(CONFIG_FILE) or b""
    return yaml.safe_load(to_text(data)) or {}


def plan_configuration(editor: Editor, settings: Mapping[str, Any]) -> Config:
    """Plan to add `settings`, which uses the file's own keys. Return the new configuration."""
    existing = existing_settings(editor)
    new_settings = {}
    for key, value in settings.items():
        if key not in existing:
            new_settings[key] = value
        elif key not in ("approvers", "use-layouts"):
            editor.next_steps += _manual_steps(key, value, existing[key])
    editor.edit(CONFIG_FILE, partial(_with_settings, settings=new_settings))

    for name in settings.get("use-layouts", ()):
        editor.edit(CONFIG_FILE, partial(_with_layout, name=name))
    for name, public_keys in settings.get("approvers", {}).items():
        for public_key in public_keys:
            editor.edit(CONFIG_FILE, partial(with_approver, name=name, key=public_key))

    return read_config(editor.plan.read(CONFIG_FILE) or b"")


def _manual_steps(key: str, requested: Any, existing: Any) -> list[str]:
    """Return what the user must do to give an existing key the requested value."""
    if isinstance(requested, list | dict):
        missing = [item for item in requested if item not in (existing or ())]
        return [f"add {item} to `{key}` in {CONFIG_FILE}" for item in missing]
    if requested == existing:
        return []
    return [f"set `{key}: {requested}` in {CONFIG_FILE}"]


def _with_layout(text: str, name: str) -> str:
    layouts = yaml_text.child(yaml.compose(text, yaml.BaseLoader), "use-layouts")
    if any(item.value.lower() == name.lower() for item in layouts.value):
        return text
    return yaml_text.insert_first(text, layouts, _as_yaml(name))


def _with_settings(text: str, settings: Mapping[str, Any]) -> str:
    """Return the text with new keys: at the end if that is possible, and else at the start."""
    root = yaml.compose(text, yaml.BaseLoader)
    if not isinstance(root, yaml.MappingNode) or _can_append_key(text, root):
        return _append_settings(text, settings)
    if not settings:
        return text

    separator = "\n" + " " * root.start_mark.column
    if root.flow_style:
        separator = ", "
    items = [f"{key}: {_as_yaml(value)}" for key, value in settings.items()]
    return yaml_text.insert_first(text, root, separator.join(items))


def _can_append_key(text: str, root: yaml.MappingNode) -> bool:
    """Return whether an unindented line at the end of the file would be one more key."""
    return not root.flow_style and root.start_mark.column == 0 and not _DOCUMENT_END.search(text)


def _append_settings(text: str, settings: Mapping[str, Any]) -> str:
    keys = list(settings)
    if not text.strip():
        text = _HEADER
        keys = list(dict.fromkeys([*_KEY_HELP, *settings]))

    for key in keys:
        paragraph = _paragraph_for(key, settings)
        # A file that `init` wrote earlier shows the key as a comment. Set it there.
        example = _paragraph_for(key, {}) if key in _KEY_HELP else None
        if example and f"\n{example}" in text:
            text = text.replace(f"\n{example}", f"\n{paragraph}", 1)
        else:
            text = append_paragraph(text, paragraph)
    return text


def _paragraph_for(key: str, settings: Mapping[str, Any]) -> str:
    """Return a key's comment, followed by its value or by a commented-out example."""
    lines = []
    if key in _KEY_HELP:
        lines.append(f"# {_KEY_HELP[key].comment}")

    if key not in settings:
        lines.append(f"# {key}: {_KEY_HELP[key].example}")
    elif key == "approvers":
        # The width keeps each public key on one line.
        block = yaml.safe_dump({key: settings[key]}, allow_unicode=True, width=10_000)
        lines += block.splitlines()
    else:
        lines.append(f"{key}: {_as_yaml(settings[key])}")
    return "\n".join(lines) + "\n"


def _as_yaml(value: Any) -> str:
    """Return a value on one line: a single word as it is, and anything else as JSON."""
    if isinstance(value, str) and value.isalpha():
        return value
    return json.dumps(value, ensure_ascii=False)
