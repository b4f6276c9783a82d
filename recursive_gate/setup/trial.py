"""Tries the commit hook: does it reach the gate, and does the gate's refusal stop the commit?"""

from __future__ import annotations

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from recursive_gate.repo.repository import Repository
from recursive_gate.setup import TRIAL, TRIAL_ANSWER, lefthook_config, managers
from recursive_gate.setup.managers import Manager
from recursive_gate.setup.texts import MARK

_SECONDS = 300  # A manager may first have to download and install the gate.
_SAID_LIMIT = 300


def trouble(repo: Repository, manager: Manager, hook_id: str) -> str | None:
    """Why the gate would not stop a commit; None if it would. It commits nothing and changes no file."""
    script = Path(repo.hooks_folder(), "pre-commit")
    if not script.is_file() or not os.access(script, os.X_OK):
        return f"git has no hook to run at {script}"
    if not managers.is_installed(manager, repo, "pre-commit"):
        return f"{script} does not call {manager.value}"
    if manager in (Manager.PLAIN, Manager.HUSKY):
        ours = managers.script_folder(manager, repo) / "pre-commit"
        if not ours.is_file() or MARK.encode() not in ours.read_bytes():
            return f"{ours} does not call it"
        return _tried(repo, [shutil.which("sh") or "sh", "-c", '"$0"', script.as_posix()], {})
    command = managers.command_of(manager, repo)
    if command is None:
        return f"{manager.value} is not on PATH"
    # Only the gate's own hook is asked for, since a project's formatters would rewrite files.
    if manager is not Manager.LEFTHOOK:
        return _tried(repo, [*command, "run", hook_id, "--all-files"], {})
    with tempfile.TemporaryDirectory() as folder:
        # With an empty index, lefthook finds no half-staged file to set aside.
        only_the_gate = ["run", "pre-commit", "--force", "--command", lefthook_config.COMMAND]
        return _tried(repo, [*command, *only_the_gate], {"GIT_INDEX_FILE": os.path.join(folder, "index")})


def _tried(repo: Repository, command: list[str], variables: dict[str, str]) -> str | None:
    try:
        done = subprocess.run(
            command,
            cwd=repo.top,
            env={**os.environ, **variables, TRIAL: "1", "NO_COLOR": "1"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
            timeout=_SECONDS,
            check=False,
        )
    except subprocess.TimeoutExpired:
        return f"the hook gave no answer in {_SECONDS} seconds"
    except OSError as error:
        return f"{command[0]} could not be started: {error.strerror}"
    if TRIAL_ANSWER in done.stdout:
        return None if done.returncode else "the hook runs it, but passes when it refuses"
    said = " ".join(done.stdout.split())[-_SAID_LIMIT:]
    return f"the hook said: {said}" if said else "the hook ended without calling it"
