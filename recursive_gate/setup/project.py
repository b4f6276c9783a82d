"""Plans the files that `init` adds to a project, once every choice has been made."""

from __future__ import annotations

import contextlib
from collections.abc import Mapping
from functools import partial
from typing import Any, NamedTuple, Protocol

from recursive_gate.changes.branches import usual_branch
from recursive_gate.errors import GateError
from recursive_gate.setup import (
    agents,
    ci_jobs,
    formatters,
    git_hooks,
    lefthook_config,
    managers,
    pre_commit_config,
    prek_config,
    texts,
)
from recursive_gate.setup.configuration import plan_configuration
from recursive_gate.setup.editor import Editor, append_paragraph
from recursive_gate.setup.managers import Manager
from recursive_gate.setup.source import Source
from recursive_gate.setup.workflows import layouts_for_agents


class _HookListSyntax(Protocol):
    """What the modules `pre_commit_config` and `prek_config` have in common."""

    def with_gate(self, text: str, source: Source | None) -> str: ...

    def with_merge_hook(self, text: str, installed: list[str]) -> str: ...

    def exclude_from_formatters(self, text: str, pattern: str) -> str: ...


class ProjectChoices(NamedTuple):
    """What to set up, as decided by the options and the user's answers."""

    manager: Manager | None  # None installs no git hooks.
    ci: bool
    agents: tuple[str, ...]  # The coding agents that get hooks.
    settings: Mapping[str, Any]  # For the configuration file, under its own keys.
    source: Source | None


class ProjectPlanner:
    """Adds the edits for a set of choices to an editor."""

    def __init__(self, editor: Editor, choices: ProjectChoices) -> None:
        self._editor = editor
        self._workspace = editor.workspace
        self._choices = choices

        # `plan` updates this from the configuration as it will be.
        self._layouts = self._workspace.policy.config.settings.layouts

    def plan(self) -> None:
        """Plan the configuration, git hooks, agents' files, formatter exclusions and CI."""
        editor = self._editor
        choices = self._choices

        config = plan_configuration(editor, choices.settings)
        self._layouts = config.settings.layouts

        self._plan_hook_lists()
        self._plan_other_managers()

        agents_to_instruct = [*choices.agents, *agents.detect(editor)]
        note = texts.note_for(layouts_for_agents(editor, self._layouts))
        agents.plan_notes(editor, agents_to_instruct, note)
        for name in choices.agents:
            agents.plan_hooks(editor, name)

        if self._has_hashed_documents() and formatters.uses_prettier(editor):
            editor.edit(formatters.PRETTIER_IGNORE_FILE, self._with_prettier_exclusions)
        if choices.ci:
            editor.edit(ci_jobs.WORKFLOW_FILE, self._with_workflow)

    def _has_hashed_documents(self) -> bool:
        """Return whether any layout has lock headers. Only then does a formatter do harm."""
        return any(layout.sealing.has_lock_header for layout in self._layouts)

    def _plan_hook_lists(self) -> None:
        """Add the gate for pre-commit or prek, and keep their formatters off locked documents."""
        editor = self._editor
        file_for_gate = managers.hook_list_file(editor, self._choices.manager)
        for path in managers.HOOK_LIST_FILES:
            if path == file_for_gate:
                editor.edit(path, partial(self._with_gate_listed, _syntax_of(path)))
            elif self._has_hashed_documents() and editor.plan.exists(path):
                # The gate does not need this file, so a fault in it is left for `doctor` to name.
                with contextlib.suppress(GateError):
                    editor.edit(path, partial(self._with_formatter_exclusions, _syntax_of(path)))

    def _plan_other_managers(self) -> None:
        editor = self._editor
        manager = self._choices.manager
        if manager is Manager.LEFTHOOK:
            path = editor.first_existing(lefthook_config.FILES) or lefthook_config.FILES[0]
            editor.edit(path, partial(self._with_gate_for_lefthook, path))
        elif manager in (Manager.HUSKY, Manager.PLAIN):
            folder = managers.script_folder(manager, editor.repo)
            git_hooks.plan_scripts(editor, folder, is_husky=manager is Manager.HUSKY)

    def _with_gate_for_lefthook(self, path: str, text: str) -> str:
        editor = self._editor
        text = lefthook_config.with_gate(path, text, managers.lefthook_settings(editor.repo))
        for hook, script in lefthook_config.script_paths(path, text).items():
            if not editor.plan.exists(script):
                editor.plan.write(script, texts.hook_script(hook).encode(), executable=True)
        return text

    def _with_gate_listed(self, syntax: _HookListSyntax, text: str) -> str:
        text = syntax.with_gate(text, self._choices.source)
        text = syntax.with_merge_hook(text, managers.installed_hook_types(self._editor.repo))
        if self._has_hashed_documents():
            text = self._with_formatter_exclusions(syntax, text)
        return text

    def _with_formatter_exclusions(self, syntax: _HookListSyntax, text: str) -> str:
        pattern = formatters.exclude_pattern(self._hashed_folders())
        return syntax.exclude_from_formatters(text, pattern)

    def _with_prettier_exclusions(self, text: str) -> str:
        existing_lines = text.split("\n")
        patterns = [f"**/{folder}/" for folder in self._hashed_folders()]
        missing = [pattern for pattern in patterns if pattern not in existing_lines]
        if not missing:
            return text
        lines = ["# Locked documents must keep their exact text.", *missing]
        return append_paragraph(text, "\n".join(lines) + "\n")

    def _hashed_folders(self) -> list[str]:
        return formatters.hashed_folders(self._workspace, self._layouts)

    def _with_workflow(self, text: str) -> str:
        """Return the GitHub workflow, which is new only if no workflow runs the gate yet."""
        if text or self._any_workflow_runs_gate():
            return text
        self._editor.steps_after_commit.append(
            "make the job `recursive-gate` a required check in the branch's protection rules"
        )
        return texts.workflow(self._action_reference(), self._default_branch())

    def _any_workflow_runs_gate(self) -> bool:
        paths = self._editor.plan.files_in(ci_jobs.WORKFLOWS_FOLDER)
        return any(ci_jobs.calls_gate(self._editor.read(path)) for path in paths)

    def _action_reference(self) -> str:
        source = self._choices.source
        if source and source.action:
            return source.action
        return texts.UNKNOWN_ACTION

    def _default_branch(self) -> str:
        configured = self._workspace.policy.config.base
        if configured:
            return configured
        usual = usual_branch(self._editor.repo)
        if usual:
            return usual.name
        return self._editor.repo.branch() or "main"


def _syntax_of(path: str) -> _HookListSyntax:
    if path == prek_config.FILE:
        return prek_config
    return pre_commit_config
