"""Edits `prek.toml`, which holds what `.pre-commit-config.yaml` would."""

from __future__ import annotations

from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import Array

from recursive_gate.errors import GateError
from recursive_gate.setup.pre_commit_config import FORMATTERS, gate_repository
from recursive_gate.setup.source import Source

FILE = "prek.toml"


def hook_ids(text: str) -> list[str]:
    return [str(hook.get("id")) for hook in _hooks(_parse(text))]


def with_gate(text: str, source: Source | None) -> str:
    if any(name.startswith("recursive-gate") for name in hook_ids(text)):
        return text
    document = _parse(text)
    repos = document.get("repos")
    if isinstance(repos, Array) and repos:
        repos.append(gate_repository(source))
        return tomlkit.dumps(document)
    if not repos:
        document.pop("repos", None)
    kept = tomlkit.dumps(document).rstrip("\n")
    addition = tomlkit.dumps({"repos": [gate_repository(source)]})
    return f"{kept}\n\n{addition}".lstrip("\n")


def with_formatters_kept_off(text: str, pattern: str) -> tuple[str, list[str]]:
    """Also returns the formatters whose `exclude` must be edited by hand."""
    document = _parse(text)
    by_hand = []
    for hook in _hooks(document):
        exclude = hook.get("exclude", "")
        if hook.get("id") not in FORMATTERS or pattern in exclude:
            continue
        if isinstance(exclude, str):
            hook["exclude"] = f"{exclude}|{pattern}".lstrip("|")
        else:
            by_hand.append(str(hook["id"]))  # A glob.
    return tomlkit.dumps(document), by_hand


def _parse(text: str) -> tomlkit.TOMLDocument:
    try:
        return tomlkit.parse(text)
    except (TOMLKitError, RecursionError) as error:
        raise GateError(f"{FILE} is not valid TOML: {error}", "correct it first") from None


def _hooks(document: tomlkit.TOMLDocument) -> list[Any]:
    return [hook for repo in _tables(document, "repos") for hook in _tables(repo, "hooks")]


def _tables(parent: Any, key: str) -> list[Any]:
    tables = parent.get(key, [])
    if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise GateError(f"`{key}` in {FILE} is not a list of tables", "correct it first")
    return tables
