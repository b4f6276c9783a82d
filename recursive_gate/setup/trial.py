"""Tries the commit hook, to see that it reaches the gate and that a refusal stops the commit.

With the variable `TRIAL` set, the gate checks nothing. It prints `TRIAL_ANSWER` and fails.
"""

from __future__ import annotations

import os
import shlex
import shutil
import subprocess
from pathlib import Path
from typing import NamedTuple

from recursive_gate.repo import hook_scripts
from recursive_gate.repo.repository import Repository
from recursive_gate.setup import TRIAL, TRIAL_ANSWER, git_hooks, lefthook_config, managers
from recursive_gate.setup.managers import Manager
from recursive_gate.setup.texts import HOOK_COMMAND, INIT_COMMAND

# A manager may first have to download and install the gate.
_TIMEOUT_SECONDS = 300
# How many characters to quote from the end of a hook's output.
_QUOTED_OUTPUT_LENGTH = 300


class HookProblem(NamedTuple):
    """Why a hook would not stop a commit, and what to do about it."""

    cause: str
    fix: str = f"run: {INIT_COMMAND}"


def find_hook_problem(repo: Repository, manager: Manager, hook_id: str) -> HookProblem | None:
    """Return why the gate would not stop a commit, or None if it would.

    This commits nothing and changes no file.
    """
    problem = find_missing_link(repo, manager, "pre-commit")
    if problem:
        return problem
    if manager not in (Manager.PLAIN, Manager.HUSKY):
        return _try_manager(repo, manager, hook_id)

    script = hook_scripts.script_path(repo, "pre-commit")
    project_script = managers.script_folder(manager, repo) / "pre-commit"
    fix = f"have {project_script} begin with `{HOOK_COMMAND} pre-commit || exit $?`"
    return _try_command(repo, hook_scripts.script_command(script), {}, fix)


def find_missing_link(repo: Repository, manager: Manager, hook: str) -> HookProblem | None:
    """Return what is missing between git's hook of this name and the gate, or None."""
    name = managers.name_in_git_settings(manager, repo, hook)
    if name and hook_scripts.configured_hooks(repo, hook)[name]:
        return None
    if name:
        fix = f"run: git config hook.{name}.enabled true && git config hook.{hook}.enabled true"
        return HookProblem(f"git's settings switch off the hook {name}", fix)

    script = hook_scripts.script_path(repo, hook)
    if script.is_file() and not os.access(script, os.X_OK):
        fix = f"run: chmod +x {shlex.quote(str(script))}"
        return HookProblem(f"{script} is not executable", fix)

    if manager is not Manager.PLAIN and not managers.is_installed(manager, repo, hook):
        cause = f"{script} does not call {manager.value}"
        if not script.exists():
            cause = f"git has no hook to run at {script}"
        if managers.find_command(manager, repo):
            return HookProblem(cause)
        return HookProblem(cause, managers.install_step(manager, repo))

    if manager in (Manager.PLAIN, Manager.HUSKY):
        project_script = managers.script_folder(manager, repo) / hook
        if not git_hooks.calls_gate(project_script):
            return _missing_call(repo, project_script)
    if not script.is_file():
        return HookProblem(f"git has no hook to run at {script}")
    return None


def _missing_call(repo: Repository, script: Path) -> HookProblem:
    cause = f"{script} does not call it"
    if not script.exists():
        cause = f"there is no {script}"
    if script.is_symlink() or not git_hooks.belongs_to(repo, script.parent):
        # `init` does not edit a script that other repositories may share.
        return HookProblem(cause, f"have {script} run `{HOOK_COMMAND} {script.name} || exit $?`")
    return HookProblem(cause)


def _try_manager(repo: Repository, manager: Manager, hook_id: str) -> HookProblem | None:
    """Have the manager run only the gate's hook, since a project's formatters rewrite files."""
    command = managers.find_command(manager, repo)
    if command is None:
        return HookProblem(f"{manager.value} is not on PATH", f"install {manager.value}")

    fix = f"remove whatever makes {manager.value} skip or fail the gate, and run: {INIT_COMMAND}"
    if manager is not Manager.LEFTHOOK:
        return _try_command(repo, [*command, "run", hook_id, "--all-files"], {}, fix)

    # The trial has to force the hook to run, which would hide this.
    settings = managers.lefthook_settings(repo)
    if lefthook_config.may_skip_gate(settings, "pre-commit"):
        return HookProblem("lefthook skips it when `exclude` or `files` leaves no staged file")

    # With an empty index, lefthook finds no partly staged file to set aside.
    arguments = ["run", "pre-commit", "--force"]
    arguments += lefthook_config.gate_selector(settings, "pre-commit")
    with hook_scripts.empty_index() as env:
        return _try_command(repo, [*command, *arguments], env, fix)


def _try_command(
    repo: Repository, command: list[str], env: dict[str, str], fix: str
) -> HookProblem | None:
    """Run a hook, and return a problem with this `fix` unless the gate's refusal comes through."""
    env = {**env, TRIAL: "1", "NO_COLOR": "1"}
    try:
        result = hook_scripts.run_as_hook(repo, command, env, _TIMEOUT_SECONDS)
    except subprocess.TimeoutExpired:
        return HookProblem(f"the hook gave no answer in {_TIMEOUT_SECONDS} seconds", fix)
    except OSError as error:
        return HookProblem(f"{command[0]} could not be started: {error.strerror}", fix)

    if TRIAL_ANSWER in result.stdout:
        if result.returncode == 0:
            return HookProblem("the hook runs it, but passes when it refuses", fix)
        return None

    output = " ".join(result.stdout.split())
    if not output:
        return HookProblem("the hook ended without calling it", fix)
    if not shutil.which("recursive-gate"):
        fix = "put recursive-gate on PATH"
    return HookProblem(f"the hook said: {output[-_QUOTED_OUTPUT_LENGTH:]}", fix)
