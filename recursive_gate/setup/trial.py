"""Tries the commit hook, to see that it reaches the gate and that a refusal stops the commit.

With the variable `TRIAL` set, the gate checks nothing. It prints `TRIAL_ANSWER` and fails.
"""

from __future__ import annotations

import os
import subprocess

from recursive_gate.repo import hook_scripts
from recursive_gate.repo.repository import Repository
from recursive_gate.setup import TRIAL, TRIAL_ANSWER, git_hooks, lefthook_config, managers
from recursive_gate.setup.managers import Manager

# A manager may first have to download and install the gate.
_TIMEOUT_SECONDS = 300
# How many characters to quote from the end of a hook's output.
_QUOTED_OUTPUT_LENGTH = 300


def find_hook_problem(repo: Repository, manager: Manager, hook_id: str) -> str | None:
    """Return why the gate would not stop a commit, or None if it would.

    This commits nothing and changes no file.
    """
    script = hook_scripts.script_path(repo, "pre-commit")
    if not script.is_file() or not os.access(script, os.X_OK):
        return f"git has no hook to run at {script}"
    if not managers.is_installed(manager, repo, "pre-commit"):
        return f"{script} does not call {manager.value}"

    if manager not in (Manager.PLAIN, Manager.HUSKY):
        return _try_manager(repo, manager, hook_id)

    project_script = managers.script_folder(manager, repo) / "pre-commit"
    if not git_hooks.calls_gate(project_script):
        return f"{project_script} does not call it"
    return _try_command(repo, hook_scripts.script_command(script), {})


def _try_manager(repo: Repository, manager: Manager, hook_id: str) -> str | None:
    """Have the manager run only the gate's hook, since a project's formatters rewrite files."""
    command = managers.find_command(manager, repo)
    if command is None:
        return f"{manager.value} is not on PATH"
    if manager is not Manager.LEFTHOOK:
        return _try_command(repo, [*command, "run", hook_id, "--all-files"], {})

    # With an empty index, lefthook finds no partly staged file to set aside.
    arguments = ["run", "pre-commit", "--force", "--command", lefthook_config.COMMAND_NAME]
    with hook_scripts.empty_index() as env:
        return _try_command(repo, [*command, *arguments], env)


def _try_command(repo: Repository, command: list[str], env: dict[str, str]) -> str | None:
    env = {**env, TRIAL: "1", "NO_COLOR": "1"}
    try:
        result = hook_scripts.run_as_hook(repo, command, env, _TIMEOUT_SECONDS)
    except subprocess.TimeoutExpired:
        return f"the hook gave no answer in {_TIMEOUT_SECONDS} seconds"
    except OSError as error:
        return f"{command[0]} could not be started: {error.strerror}"

    if TRIAL_ANSWER in result.stdout:
        if result.returncode == 0:
            return "the hook runs it, but passes when it refuses"
        return None

    output = " ".join(result.stdout.split())
    if not output:
        return "the hook ended without calling it"
    return f"the hook said: {output[-_QUOTED_OUTPUT_LENGTH:]}"
