"""Checks that no known formatter can reach a locked document, whose hash it would break."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import Any

import yaml

from recursive_gate.errors import GateError
from recursive_gate.repo import tracked_files
from recursive_gate.setup import formatters, managers, pre_commit_config, prek_config
from recursive_gate.setup.doctor.result import Check, Status
from recursive_gate.setup.editor import Editor
from recursive_gate.setup.texts import INIT_COMMAND

# pre-commit's file types that a document has.
_DOCUMENT_TYPES = {"file", "text", "markdown", "non-executable"}
_SYNTAX_ERRORS = (yaml.YAMLError, ValueError, re.error)
# What a list of hooks raises if its values have unexpected types. Python's words would not help.
_STRUCTURE_ERRORS = (TypeError, AttributeError, RecursionError)


def check_formatters(editor: Editor) -> Iterator[Check]:
    """Check that each formatter's exclusions cover the path of an example document."""
    layouts = editor.workspace.policy.config.settings.layouts
    if not any(layout.sealing.has_lock_header for layout in layouts):
        yield Check("formatter", Status.OK, "a formatter cannot break this workflow's seals")
        return

    folders = formatters.hashed_folders(editor.workspace, layouts)
    # An archive that does not exist yet has nothing to protect.
    folders_in_use = [folder for folder in folders if editor.plan.exists(folder)] or folders
    samples = [f"{folder}/01-example/00-requirements.md" for folder in folders_in_use]

    problems = []
    if _prettier_reaches(editor, samples):
        problems.append(_problem("Prettier", f"run: {INIT_COMMAND}"))
    pattern = formatters.exclude_pattern(folders)
    for path in managers.HOOK_LIST_FILES:
        for hook_id in _reaching_hooks(path, editor.read(path), samples):
            fix = f"in {path}, add {pattern} to the `exclude` of the hook {hook_id}"
            problems.append(_problem(hook_id, fix))

    yield from problems
    if not problems:
        yield Check("formatter", Status.OK, "no known formatter can reach a locked document")


def _problem(formatter: str, fix: str) -> Check:
    message = f"{formatter} can rewrite locked documents, which breaks their hashes"
    return Check("formatter", Status.PROBLEM, message, fix)


def _prettier_reaches(editor: Editor, paths: list[str]) -> bool:
    if not formatters.uses_prettier(editor):
        return False
    ignored = tracked_files.ignored_by(editor.repo, formatters.PRETTIER_IGNORE_FILE, paths)
    return set(ignored) != set(paths)


def _reaching_hooks(file: str, text: str, paths: list[str]) -> list[str]:
    """Return the ids of the formatters in a list of hooks that would be given any of `paths`."""
    try:
        if file == prek_config.FILE:
            settings = tomllib.loads(text)
        else:
            settings = yaml.safe_load(text) or {}

        selected = [path for path in paths if _selects(settings, path)]
        ids = []
        for repository in settings.get("repos") or []:
            for hook in repository.get("hooks") or []:
                if _formats_documents(hook) and any(_selects(hook, path) for path in selected):
                    ids.append(hook["id"])
        return ids
    except _SYNTAX_ERRORS as error:
        reason = " ".join(str(error).split())
    except _STRUCTURE_ERRORS:
        reason = "it does not have the form `repos:`, with a list of `hooks:` in each"
    raise GateError(f"the formatters in {file} cannot be read: {reason}", f"correct {file}")


def _formats_documents(hook: dict[str, Any]) -> bool:
    """Return whether a hook is a known formatter, and its type filters let Markdown through."""
    if hook.get("id") not in pre_commit_config.FORMATTERS:
        return False
    matches_types = _DOCUMENT_TYPES.issuperset(hook.get("types", []))
    matches_types_or = not _DOCUMENT_TYPES.isdisjoint(hook.get("types_or") or _DOCUMENT_TYPES)
    if not matches_types or not matches_types_or:
        return False
    return _DOCUMENT_TYPES.isdisjoint(hook.get("exclude_types", []))


def _selects(settings: dict[str, Any], path: str) -> bool:
    """Return whether `files` and `exclude`, of one hook or of all, let a path through."""
    is_included = _matches(settings.get("files", ""), path)
    return is_included and not _matches(settings.get("exclude", "^$"), path)


def _matches(pattern: Any, path: str) -> bool:
    if isinstance(pattern, str):
        return re.search(pattern, path) is not None

    # prek also takes `{glob = "..."}`, with one glob or a list. There `**/` may match nothing.
    globs = pattern.get("glob", [])
    if isinstance(globs, str):
        globs = [globs]
    return any(fnmatchcase(path, glob.replace("**/", "*")) for glob in globs)
