"""Reads and runs a repository's git hooks."""

from __future__ import annotations

import contextlib
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path

from recursive_gate.repo.repository import Repository


def script_path(repo: Repository, name: str) -> Path:
    """Return where git looks for the hook with this name."""
    return Path(repo.hooks_folder(), name)


def read_script(repo: Repository, name: str) -> bytes:
    """Return the content of a file in the hooks folder, which is empty if there is none."""
    path = script_path(repo, name)
    if not path.is_file():
        return b""
    return path.read_bytes()


def configured_hooks(repo: Repository, event: str) -> dict[str, bool]:
    """Return the name of each `hook.NAME.command` setting for an event, with whether it is on.

    git before 2.54 runs none, and has no command to list them.
    """
    output = repo.git.run("hook", "list", "-z", event, accept=(0, 1, 129))
    hooks = {}
    for entry in filter(None, output.split("\0")):
        # One that is switched off is listed as "disabled<tab>NAME".
        state, _, name = entry.rpartition("\t")
        hooks[name] = not state
    return hooks


def has_custom_folder(repo: Repository) -> bool:
    """Return whether core.hooksPath is set."""
    return "core.hookspath" in repo.settings


def script_command(script: Path) -> list[str]:
    """Return a command that runs a hook script through the shell, which works on Windows too."""
    return [shutil.which("sh") or "sh", "-c", '"$0"', script.as_posix()]


def run_as_hook(
    repo: Repository, command: list[str], env: Mapping[str, str], timeout: int
) -> subprocess.CompletedProcess[str]:
    """Run a command as git runs a hook: at the top, with no input, and with one output stream."""
    return subprocess.run(
        command,
        cwd=repo.top,
        env={**os.environ, **env},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
        timeout=timeout,
        check=False,
    )


@contextlib.contextmanager
def empty_index() -> Iterator[dict[str, str]]:
    """Yield the environment variables that make git use an empty, temporary index."""
    with tempfile.TemporaryDirectory() as folder:
        yield {"GIT_INDEX_FILE": os.path.join(folder, "index")}
