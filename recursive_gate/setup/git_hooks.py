"""Installs the gate as plain scripts, for git or for husky."""

from __future__ import annotations

import os
import re
from pathlib import Path

from recursive_gate.author.disk import Plan
from recursive_gate.repo.repository import Repository
from recursive_gate.setup.texts import COMMIT_HOOKS, MARK, hook_script

_SHELL = re.compile(rb"#!\s*(?:/usr/bin/env\s+|\S*/)(?:ba|da|z|k)?sh\b[^\n]*\n")
_KEPT = ".before-recursive-gate"


def plan_scripts(repo: Repository, plan: Plan, folder: Path, *, is_husky: bool) -> list[str]:
    """Returns what is left for the user to do."""
    folder = folder.resolve()
    in_git_dir = folder.is_relative_to(Path(repo.common_dir).resolve())
    if not in_git_dir and not folder.is_relative_to(repo.top):
        return [f"core.hooksPath is {folder}, outside this repository: add `{MARK} pre-commit` to its pre-commit hook"]
    left = []
    for name in (*COMMIT_HOOKS, "pre-push"):
        file = folder / name
        path = str(file) if in_git_dir else file.relative_to(repo.top).as_posix()
        existing = _linked_script(file) if file.is_symlink() else plan.read(path)
        if existing is not None and MARK.encode() in existing:
            continue
        if existing is None and not file.is_symlink():
            plan.write(path, hook_script(name).encode(), executable=True)
        elif name == "pre-push" or file.is_symlink() or existing is None:
            # Two programs cannot both read a push's refs, and a link's target may be shared.
            left.append(f"{path} is in use: have it run `{MARK} {name}` too")
        elif not is_husky and file.exists() and not os.access(file, os.X_OK):
            left.append(f"{path} is switched off: remove it or make it executable, and run init again")
        else:
            _join(plan, path, name, existing, is_husky)
    return left


def _linked_script(link: Path) -> bytes | None:
    return link.read_bytes() if link.is_file() else None


def _join(plan: Plan, path: str, name: str, existing: bytes, is_shell: bool) -> None:
    call = f"{MARK} {name} || exit $?\n".encode()
    shebang = _SHELL.match(existing)
    if shebang or (is_shell and not existing.startswith(b"#!")):
        start = shebang.end() if shebang else 0
        plan.write(path, existing[:start] + call + existing[start:], executable=True)
    else:
        plan.write(path + _KEPT, existing, executable=True)
        plan.write(path, b"#!/bin/sh\n" + call + f'exec "$0{_KEPT}" "$@"\n'.encode(), executable=True)
