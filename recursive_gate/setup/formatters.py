"""Finds the folders that formatters must stay out of, and whether a project uses Prettier."""

from __future__ import annotations

import re
from collections.abc import Sequence

from recursive_gate.runs.layouts import Layout
from recursive_gate.setup.editor import Editor
from recursive_gate.views.workspace import Workspace

PRETTIER_IGNORE_FILE = ".prettierignore"

_PRETTIER_SUFFIXES = ("json", "json5", "yaml", "yml", "toml", "js", "cjs", "mjs", "ts")
# Any of these shows that a project uses Prettier.
_PRETTIER_FILES = (
    PRETTIER_IGNORE_FILE,
    ".prettierrc",
    *(f".prettierrc.{suffix}" for suffix in _PRETTIER_SUFFIXES),
    *(f"prettier.config.{suffix}" for suffix in _PRETTIER_SUFFIXES),
)
_FILES_THAT_RUN_PRETTIER = (
    "package.json",
    ".lintstagedrc",
    *(f".lintstagedrc.{suffix}" for suffix in _PRETTIER_SUFFIXES),
    *(f"lint-staged.config.{suffix}" for suffix in _PRETTIER_SUFFIXES),
)


def uses_prettier(editor: Editor) -> bool:
    """Return whether the project has Prettier's files, or names it where it is run from."""
    if editor.first_existing(_PRETTIER_FILES):
        return True
    return any("prettier" in editor.read(path) for path in _FILES_THAT_RUN_PRETTIER)


def hashed_folders(workspace: Workspace, layouts: Sequence[Layout]) -> list[str]:
    """Return the folders that hold documents with lock headers, and their archives."""
    roots = {".recursive/run"}
    for run in workspace.store.runs(workspace.record):
        if run.location and run.sealing.has_lock_header:
            roots.add(run.location.root)

    # A root that may be anywhere counts only if it has a run: `rlm` is a common package name.
    hashed_layouts = [layout for layout in layouts if layout.sealing.has_lock_header]
    for layout in hashed_layouts:
        if not layout.anywhere:
            roots.add(layout.roots[0])

    archives = set()
    for layout in hashed_layouts:
        if layout.archive and layout.roots[0] in roots:
            archives.add(layout.archive)
    return sorted(roots | archives)


def exclude_pattern(folders: Sequence[str]) -> str:
    """Return the regular expression that keeps a pre-commit or prek hook out of these folders."""
    alternatives = "|".join(re.escape(folder) for folder in folders)
    return f"(^|/)({alternatives})/"
