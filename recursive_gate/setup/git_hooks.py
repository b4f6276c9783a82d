"""Installs the gate as plain hook scripts, for git or for husky."""

from __future__ import annotations

import os
import re
from pathlib import Path

from recursive_gate.author.disk import WritePlan
from recursive_gate.repo.repository import Repository
from recursive_gate.setup.editor import Editor
from recursive_gate.setup.texts import COMMIT_HOOKS, HOOK_COMMAND, hook_script

# The first line of a shell script, such as "#!/bin/sh" or "#!/usr/bin/env bash".
_SHELL_SHEBANG = re.compile(rb"#!\s*(?:/usr/bin/env\s+|\S*/)(?:ba|da|z|k)?sh\b[^\n]*\n")
# An existing hook that is not a shell script is kept under its name with this suffix.
_ORIGINAL_SUFFIX = ".before-recursive-gate"


def plan_scripts(editor: Editor, folder: Path, *, is_husky: bool) -> None:
    """Plan to make the commit and push hooks in `folder` run the gate."""
    repo = editor.repo
    folder = folder.resolve()
    is_in_git_dir = folder.is_relative_to(Path(repo.common_dir).resolve())
    if not belongs_to(repo, folder):
        editor.next_steps.append(
            f"core.hooksPath is {folder}, outside this repository: "
            f"add `{HOOK_COMMAND} pre-commit` to its pre-commit hook"
        )
        return

    for name in (*COMMIT_HOOKS, "pre-push"):
        file = folder / name
        path = str(file)
        if not is_in_git_dir:
            path = file.relative_to(repo.top).as_posix()
        _plan_script(editor, file, path, is_husky)


def belongs_to(repo: Repository, folder: Path) -> bool:
    """Return whether a hooks folder is in the working tree or the git directory."""
    homes = (Path(repo.top), Path(repo.common_dir).resolve())
    return any(folder.resolve().is_relative_to(home) for home in homes)


def _plan_script(editor: Editor, file: Path, path: str, is_husky: bool) -> None:
    """Plan one hook. `path` is how the plan names `file`."""
    hook = file.name
    in_use_step = f"{path} is in use: have it run `{HOOK_COMMAND} {hook}` too"

    if file.is_symlink():
        # A link's target may be shared, so it is never edited.
        if not calls_gate(file):
            editor.next_steps.append(in_use_step)
        return

    existing = editor.plan.read(path)
    if existing is None:
        editor.plan.write(path, hook_script(hook).encode(), executable=True)
    elif HOOK_COMMAND.encode() in existing:
        return
    elif hook == "pre-push":
        # The pushed refs arrive on standard input, and two programs cannot both read that.
        editor.next_steps.append(in_use_step)
    elif not is_husky and file.exists() and not os.access(file, os.X_OK):
        editor.next_steps.append(
            f"{path} is switched off: remove it or make it executable, and run init again"
        )
    else:
        _add_to_script(editor.plan, path, hook, existing, is_husky)


def calls_gate(script: Path) -> bool:
    """Return whether the script exists and runs the gate."""
    return script.is_file() and HOOK_COMMAND.encode() in script.read_bytes()


def _add_to_script(plan: WritePlan, path: str, hook: str, existing: bytes, is_husky: bool) -> None:
    """Plan to make an existing hook run the gate before whatever it does now."""
    call = f"{HOOK_COMMAND} {hook} || exit $?\n".encode()
    shebang = _SHELL_SHEBANG.match(existing)
    if shebang:
        content = shebang[0] + call + existing[shebang.end() :]
    elif is_husky and not existing.startswith(b"#!"):
        # husky runs its scripts with sh, so they need no shebang.
        content = call + existing
    else:
        plan.write(path + _ORIGINAL_SUFFIX, existing, executable=True)
        run_original = f'exec "$0{_ORIGINAL_SUFFIX}" "$@"\n'.encode()
        content = b"#!/bin/sh\n" + call + run_original
    plan.write(path, content, executable=True)
