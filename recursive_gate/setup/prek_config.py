"""Edits `prek.toml`, which holds the same settings as `.pre-commit-config.yaml`."""

from __future__ import annotations

from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import Array

from recursive_gate.errors import GateError
from recursive_gate.setup.pre_commit_config import FORMATTERS, gate_repository, merge_hook_settings
from recursive_gate.setup.source import Source
from recursive_gate.setup.texts import COMMIT_HOOKS

FILE = "prek.toml"


def gate_hook_ids(text: str) -> list[str]:
    """Return the ids of the configured hooks that run the gate."""
    ids = [str(hook.get("id")) for hook in _hooks(_parse(text))]
    return [hook_id for hook_id in ids if hook_id.startswith("recursive-gate")]


def with_gate(text: str, source: Source | None) -> str:
    """Return the configuration with the gate in it. Without a source, it is a local hook."""
    if gate_hook_ids(text):
        return text

    document = _parse(text)
    repos = document.get("repos")
    if isinstance(repos, Array) and repos:
        # The list is written inline, as "repos = [...]".
        repos.append(gate_repository(source))
        return tomlkit.dumps(document)

    # Add a [[repos]] table at the end. TOML does not allow that after "repos = []".
    if not repos:
        document.pop("repos", None)
    existing = tomlkit.dumps(document).rstrip("\n")
    addition = tomlkit.dumps({"repos": [gate_repository(source)]})
    return f"{existing}\n\n{addition}".lstrip("\n")


def with_merge_hook(text: str, installed: list[str]) -> str:
    """Return the configuration with the settings of `merge_hook_settings`."""
    document = _parse(text)
    needed = merge_hook_settings(document, installed)
    document.update(needed)
    if "default_stages" in needed:
        # The default would now keep a hand-written entry for the gate off merges too.
        for hook in _hooks(document):
            if str(hook.get("id")).startswith("recursive-gate") and "entry" in hook:
                hook.setdefault("stages", list(COMMIT_HOOKS))
    return tomlkit.dumps(document)


def exclude_from_formatters(text: str, pattern: str) -> str:
    """Add `pattern` to the `exclude` of each formatter. Other hooks still see every file.

    A formatter that cannot safely be edited is left as it is, for `doctor` to name.
    """
    document = _parse(text)
    for hook in _hooks(document):
        exclude = hook.get("exclude", "")
        if hook.get("id") not in FORMATTERS or pattern in exclude:
            continue
        # It may be a glob, which cannot be combined with a regular expression.
        if isinstance(exclude, str):
            hook["exclude"] = f"{exclude}|{pattern}".lstrip("|")
    return tomlkit.dumps(document)


def _parse(text: str) -> tomlkit.TOMLDocument:
    try:
        return tomlkit.parse(text)
    except (TOMLKitError, RecursionError) as error:
        raise GateError(f"{FILE} is not valid TOML: {error}", "correct it first") from None


def _hooks(document: tomlkit.TOMLDocument) -> list[Any]:
    hooks = []
    for repo in _tables(document, "repos"):
        hooks.extend(_tables(repo, "hooks"))
    return hooks


def _tables(parent: Any, key: str) -> list[Any]:
    tables = parent.get(key, [])
    if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise GateError(f"`{key}` in {FILE} is not a list of tables", "correct it first")
    return tables
