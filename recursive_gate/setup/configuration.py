"""Writes `.recursive-gate.yaml`. Of the keys that it already has, only `approvers` and `use-layouts` are added to."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from functools import partial
from typing import Any

import yaml

from recursive_gate.documents.text import to_text
from recursive_gate.files import CONFIG_FILE
from recursive_gate.policy.config import Config
from recursive_gate.policy.config_file import read_config
from recursive_gate.setup.approvers import with_approver
from recursive_gate.setup.editor import Editor, appended, put_first

_HEADER = """\
# recursive-gate's settings. Every key is optional; `recursive-gate explain` lists the rules.
# A change cannot loosen these for itself: land the loosening first.
"""
# Each key's comment. A new file shows the example of each that is not set.
_EXPLAINED = {
    "require-run": ("Code that may only change within a run, in .gitignore syntax.", "['src/**']"),
    "preset": ("`strict` makes errors of the warnings about a record that is thin or late.", "strict"),
    "approvers": ("Who may approve, each with an SSH public key.", "{lead@example.org: ssh-ed25519 AAAA...}"),
    "require-approval": ("The phases that need an approver's signature to land.", "[plan, qa]"),
    "use-layouts": ("The workflows to check, in place of recursive-mode's.", "[recursive-mode, adr]"),
    "ignore-paths": ("Files that no summary needs to list.", "['*.lock']"),
    "rules": ("A rule's severity: error, warning or off.", "{diff-broad: error}"),
}


def present_settings(editor: Editor) -> dict[str, Any]:
    """The workspace has already found the file to be valid."""
    return yaml.safe_load(to_text(editor.plan.read(CONFIG_FILE) or b"")) or {}


def plan_configuration(editor: Editor, wanted: Mapping[str, Any]) -> Config:
    """`wanted` has the file's own keys, with plain values. Returns the configuration as it will be."""
    present = present_settings(editor)
    for key in wanted:
        if key in present and key not in ("approvers", "use-layouts"):
            editor.left += _by_hand(key, wanted[key], present[key])
    new = {key: value for key, value in wanted.items() if key not in present}
    editor.edit(CONFIG_FILE, lambda text: _with_settings(text, new))
    for name in wanted.get("use-layouts", ()):
        editor.edit(CONFIG_FILE, partial(_with_layout, name=name))
    for name, keys in wanted.get("approvers", {}).items():
        for key in keys:
            editor.edit(CONFIG_FILE, partial(with_approver, name=name, key=key))
    return read_config(editor.plan.read(CONFIG_FILE) or b"")


def _by_hand(key: str, wanted: Any, present: Any) -> list[str]:
    if isinstance(wanted, list | dict):
        return [f"add {item} to `{key}` in {CONFIG_FILE}" for item in wanted if item not in (present or ())]
    return [] if wanted == present else [f"set `{key}: {wanted}` in {CONFIG_FILE}"]


def _with_layout(text: str, name: str) -> str:
    top = yaml.compose(text, yaml.BaseLoader)
    assert top
    layouts = next(value for key, value in top.value if key.value == "use-layouts")
    if any(item.value.lower() == name.lower() for item in layouts.value):
        return text
    return put_first(text, layouts, _as_yaml(name))


def _with_settings(text: str, settings: Mapping[str, Any]) -> str:
    top = yaml.compose(text, yaml.BaseLoader)
    if isinstance(top, yaml.MappingNode) and not _is_open_ended(text, top):
        lines = [f"{key}: {_as_yaml(value)}" for key, value in settings.items()]
        separator = ", " if top.flow_style else "\n" + " " * top.start_mark.column
        return put_first(text, top, separator.join(lines)) if lines else text
    return _with_settings_appended(text, settings)


def _is_open_ended(text: str, top: yaml.MappingNode) -> bool:
    """Whether a line at the end of the file would be one more key."""
    return not top.flow_style and top.start_mark.column == 0 and not re.search(r"(?m)^\.\.\.", text)


def _with_settings_appended(text: str, settings: Mapping[str, Any]) -> str:
    keys = list(settings)
    if not text.strip():
        text, keys = _HEADER, list({**_EXPLAINED, **settings})
    for key in keys:
        comment, example = _EXPLAINED.get(key, ("", ""))
        lines = [f"# {comment}"] if comment else []
        if key == "approvers" and key in settings:
            lines += yaml.safe_dump({key: settings[key]}, allow_unicode=True, width=10_000).splitlines()
        elif key in settings:
            lines.append(f"{key}: {_as_yaml(settings[key])}")
        else:
            lines.append(f"# {key}: {example}")
        text = appended(text, "".join(f"{line}\n" for line in lines))
    return text


def _as_yaml(value: Any) -> str:
    is_word = isinstance(value, str) and value.isalpha()
    return value if is_word else json.dumps(value, ensure_ascii=False)
