"""Checks that a commit, and a merge, reach the gate."""

from __future__ import annotations

from collections.abc import Iterator

from recursive_gate.repo import hook_scripts
from recursive_gate.setup import git_hooks, managers, pre_commit_config, prek_config, trial
from recursive_gate.setup.doctor.result import Check, Status
from recursive_gate.setup.editor import Editor
from recursive_gate.setup.managers import Manager


def check_commit_hook(editor: Editor, option: str) -> Iterator[Check]:
    """Try the commit hook. `option` is a hook manager's name, or "auto"."""
    manager = _manager_in_use(editor, option)
    problem = trial.find_hook_problem(editor.repo, manager, _gate_hook_id(editor, manager))
    if problem:
        message = f"the commit hook does not run the gate: {problem.cause}"
        yield Check("hook", Status.PROBLEM, message, problem.fix)
        return
    yield Check("hook", Status.OK, "tried the commit hook: it runs the gate")

    problem = trial.find_missing_link(editor.repo, manager, "pre-merge-commit")
    if problem:
        yield Check("hook", Status.PROBLEM, f"a merge is not checked: {problem.cause}", problem.fix)


def _manager_in_use(editor: Editor, option: str) -> Manager:
    # A script that calls the gate itself needs no manager, whatever else is configured.
    script = hook_scripts.script_path(editor.repo, "pre-commit")
    if option == "auto" and git_hooks.calls_gate(script):
        return Manager.PLAIN
    return managers.choose(editor, option) or Manager.PLAIN


def _gate_hook_id(editor: Editor, manager: Manager) -> str:
    """Return the id under which pre-commit or prek runs the gate."""
    path = managers.hook_list_file(editor, manager)
    ids = []
    if path == prek_config.FILE:
        ids = prek_config.gate_hook_ids(editor.read(path))
    elif path:
        ids = pre_commit_config.gate_hook_ids(editor.read(path))
    return min(ids, default="recursive-gate")
