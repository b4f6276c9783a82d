"""Installs the gate as plain hook scripts, for git or for husky."""

from __future__ import annotations

import os
import re
import shlex
from pathlib import Path

from recursive_gate.author.disk import WritePlan
from recursive_gate.repo.repository import Repository
from recursive_gate.setup.editor import Editor
from recursive_gate.setup.texts import COMMIT_HOOKS, HOOK_COMMAND, hook_script

# The first line of a shell script, such as "#!/bin/sh" or "#!/usr/bin/env bash".
_SHELL_SHEBANG = re.compile(rb"#!\s*(?:/usr/bin/env\s+|\S*/)(?:ba|da|z|k)?sh\b[^\n]*\n")
# An existing hook that is not a shell script is kept under its name with this suffix.
_ORIGINAL_SUFFIX = ".before-recursive-gate"

# Follows the gate's call in a script that does more. A trap runs wherever the script ends.
_CHECK_AGAIN = """\
# Check again at the end if a formatter, such as lint-staged, has changed what is staged.
gate_tree=$(git write-tree)
trap '[ $? != 0 ] || [ "$(git write-tree)" = "$gate_tree" ] || {command} || exit $?' EXIT
"""
# git runs this hook from the old working tree, with the new one as the current folder.
_COPY_HUSKY_FOLDER = """\
# For recursive-gate: a new worktree lacks husky's ignored folder, so no hook would run there.
if [ -d {folder} ] && [ ! -e {folder}/_ ]; then cp -R "$(dirname "$0")/_" {folder}/_; fi
"""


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
    if is_husky and not is_in_git_dir:
        _plan_hooks_for_worktrees(editor, folder)


def _plan_hooks_for_worktrees(editor: Editor, folder: Path) -> None:
    """Plan a husky script that gives each new worktree husky's hooks."""
    relative_folder = folder.relative_to(editor.repo.top).as_posix()
    path = f"{relative_folder}/post-checkout"
    lines = _COPY_HUSKY_FOLDER.format(folder=shlex.quote(relative_folder)).encode()
    if (folder / "post-checkout").is_symlink():
        return

    existing = editor.plan.read(path) or b"#!/bin/sh\n"
    if b"recursive-gate" not in existing:
        _add_to_script(editor.plan, path, lines, existing, is_husky=True)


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
        # Earlier releases wrote the call without the second check.
        if _call(hook) in existing and b"gate_tree" not in existing and hook in COMMIT_HOOKS:
            _add_second_check(editor.plan, path, hook, existing)
    elif hook == "pre-push":
        # The pushed refs arrive on standard input, and two programs cannot both read that.
        editor.next_steps.append(in_use_step)
    elif not is_husky and file.exists() and not os.access(file, os.X_OK):
        editor.next_steps.append(
            f"{path} is switched off: remove it or make it executable, and run init again"
        )
    else:
        lines = _call(hook) + _second_check(hook)
        _add_to_script(editor.plan, path, lines, existing, is_husky)


def _call(hook: str) -> bytes:
    return f"{HOOK_COMMAND} {hook} || exit $?\n".encode()


def _second_check(hook: str) -> bytes:
    return _CHECK_AGAIN.format(command=f"{HOOK_COMMAND} {hook}").encode()


def _add_second_check(plan: WritePlan, path: str, hook: str, existing: bytes) -> None:
    """Plan to add `_CHECK_AGAIN` after the gate's call, if the script does more after that."""
    before, call, after = existing.partition(_call(hook))
    # A trap of the script's own must not be replaced.
    if after.strip() and b"trap " not in before:
        plan.write(path, before + call + _second_check(hook) + after, executable=True)


def calls_gate(script: Path) -> bool:
    """Return whether the script exists and runs the gate."""
    return script.is_file() and HOOK_COMMAND.encode() in script.read_bytes()


def _add_to_script(
    plan: WritePlan, path: str, call: bytes, existing: bytes, is_husky: bool
) -> None:
    """Plan to make an existing hook run `call` before whatever it does now."""
    shebang = _SHELL_SHEBANG.match(existing)
    if shebang:
        content = shebang[0] + call + existing[shebang.end() :]
    elif is_husky and not existing.startswith(b"#!"):
        # husky runs its scripts with sh, so they need no shebang.
        content = call + existing
    else:
        plan.write(path + _ORIGINAL_SUFFIX, existing, executable=True)
        run_original = f'"$0{_ORIGINAL_SUFFIX}" "$@"\n'.encode()
        content = b"#!/bin/sh\n" + call + run_original
    plan.write(path, content, executable=True)
