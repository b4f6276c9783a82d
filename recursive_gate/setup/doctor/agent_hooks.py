"""Checks which coding agents ask the gate, and names what each needs before it loads its hooks."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterator

from recursive_gate.errors import GateError
from recursive_gate.repo.linked_worktrees import main_worktree
from recursive_gate.setup import agents
from recursive_gate.setup.agents import AGENTS
from recursive_gate.setup.doctor.result import Check, Status
from recursive_gate.setup.editor import Editor
from recursive_gate.setup.texts import INIT_COMMAND


def check_agents(editor: Editor) -> Iterator[Check]:
    """Check each agent that the project has files for."""
    names = agents.detect(editor)
    if not names:
        yield Check("agent", Status.NOTE, "no coding agent has the gate's hooks")
    for name in names:
        try:
            yield from _check_agent(editor, name)
        except GateError as error:
            yield Check("agent", Status.PROBLEM, error.cause, error.remedy)


def _check_agent(editor: Editor, name: str) -> Iterator[Check]:
    agent = AGENTS[name]
    text = editor.read(agent.settings_file)
    if not agents.calls_gate(text):
        # Agents' hooks are optional, so this is no problem.
        fix = f"run: {INIT_COMMAND} --agent {name}"
        yield Check("agent", Status.NOTE, f"{agent.title} is not guarded", fix)
        return

    problem = _find_problem(editor, name, text)
    if problem:
        yield problem
    else:
        yield Check("agent", Status.OK, f"{agent.title} is guarded, by {agent.settings_file}")

    if agent.trust_step:
        yield Check("trust", Status.NOTE, agent.trust_step)
    if agent.local_settings_file and not _main_worktree_has(editor, agent.local_settings_file):
        yield Check(
            "trust",
            Status.NOTE,
            f"{agent.title} runs no hooks if it is started in a subfolder",
            f"in the main checkout, run: {INIT_COMMAND} --agent {name}",
        )


def _find_problem(editor: Editor, name: str, text: str) -> Check | None:
    """Return why the hooks in the agent's settings would not do their job, or None."""
    agent = AGENTS[name]
    path = agent.settings_file

    def problem(cause: str, fix: str) -> Check:
        return Check("agent", Status.PROBLEM, f"{agent.title} is not fully guarded: {cause}", fix)

    for file in filter(None, (path, agent.local_settings_file)):
        setting = agents.find_off_switch(agent._replace(settings_file=file), editor.read(file))
        if setting:
            return problem(f"`{setting}` switches its hooks off", f"remove it from {file}")
    if not agents.has_current_hooks(agent, text):
        cause = f"{path} lacks a hook, or misses some of its tools"
        return problem(cause, f"run: {INIT_COMMAND} --agent {name}")
    if not shutil.which("recursive-gate"):
        cause = "recursive-gate is not on PATH, so its hooks let everything through"
        return problem(cause, "put recursive-gate on the PATH with which the agent starts")
    if agent.reads_main_worktree and not _main_worktree_has(editor, path):
        cause = f"in a linked worktree it reads the main checkout's {path}, which has no such hooks"
        return problem(cause, f"in the main checkout, run: {INIT_COMMAND} --agent {name}")
    return None


def _main_worktree_has(editor: Editor, path: str) -> bool:
    """Return whether this settings file calls the gate in the repository's first working tree."""
    return agents.calls_gate(editor.read(os.path.join(main_worktree(editor.repo), path)))
