"""Plans the files that `init` adds to a project, once every choice has been made."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import partial
from typing import Any, NamedTuple, Protocol

from recursive_gate.changes.branches import usual_branch
from recursive_gate.errors import GateError
from recursive_gate.setup import (
    agents,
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

WORKFLOWS_FOLDER = ".github/workflows"
WORKFLOW_FILE = f"{WORKFLOWS_FOLDER}/recursive-gate.yml"

# The files that list hooks for pre-commit or prek, in the order in which prek looks for them.
_HOOK_LIST_FILES = (prek_config.FILE, pre_commit_config.FILE, pre_commit_config.YML_FILE)

_PRETTIER_SUFFIXES = ("json", "json5", "yaml", "yml", "toml", "js", "cjs", "mjs", "ts")
# Any of these shows that a project uses Prettier.
_PRETTIER_FILES = (
    ".prettierignore",
    ".prettierrc",
    *(f".prettierrc.{suffix}" for suffix in _PRETTIER_SUFFIXES),
    *(f"prettier.config.{suffix}" for suffix in _PRETTIER_SUFFIXES),
)


class _HookListSyntax(Protocol):
    """What the modules `pre_commit_config` and `prek_config` have in common."""

    def gate_hook_ids(self, text: str) -> list[str]: ...

    def with_gate(self, text: str, source: Source | None) -> str: ...

    def exclude_from_formatters(self, text: str, pattern: str) -> tuple[str, list[str]]: ...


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

        # `plan` updates these two from the files as they will be.
        self.hook_id = "recursive-gate"  # The gate's id in pre-commit or prek.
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
        agents.plan_notes(editor, agents_to_instruct, texts.note_for(self._layouts))
        for name in choices.agents:
            agents.plan_hooks(editor, name)

        if self._has_hashed_documents() and editor.first_existing(_PRETTIER_FILES):
            editor.edit(".prettierignore", self._with_prettier_exclusions)
        if choices.ci:
            editor.edit(WORKFLOW_FILE, self._with_workflow)

    def _has_hashed_documents(self) -> bool:
        """Return whether any layout has lock headers. Only then does a formatter do harm."""
        return any(layout.sealing.has_lock_header for layout in self._layouts)

    def _plan_hook_lists(self) -> None:
        """Add the gate for pre-commit or prek, and keep their formatters off locked documents."""
        editor = self._editor
        file_for_gate = self._hook_list_for_gate()
        for path in _HOOK_LIST_FILES:
            if path == file_for_gate:
                editor.edit(path, partial(self._with_gate_listed, _syntax_of(path)))
            elif self._has_hashed_documents() and editor.plan.exists(path):
                try:
                    editor.edit(path, partial(self._with_formatter_exclusions, _syntax_of(path)))
                except GateError as error:
                    # The gate does not need this file, so a fault in it stops nothing.
                    editor.next_steps.append(
                        f"{error.cause}, so keep its formatters off the run folders yourself"
                    )

    def _hook_list_for_gate(self) -> str | None:
        """Return the file that pre-commit or prek will read, if one of them is to run the gate."""
        if self._choices.manager is Manager.PRE_COMMIT:
            return pre_commit_config.FILE
        if self._choices.manager is Manager.PREK:
            return self._editor.first_existing(_HOOK_LIST_FILES) or pre_commit_config.FILE
        return None

    def _plan_other_managers(self) -> None:
        editor = self._editor
        manager = self._choices.manager
        if manager is Manager.LEFTHOOK:
            path = editor.first_existing(lefthook_config.FILES) or lefthook_config.FILES[0]
            editor.edit(path, partial(lefthook_config.with_gate, path))
        elif manager in (Manager.HUSKY, Manager.PLAIN):
            folder = managers.script_folder(manager, editor.repo)
            git_hooks.plan_scripts(editor, folder, is_husky=manager is Manager.HUSKY)

    def _with_gate_listed(self, syntax: _HookListSyntax, text: str) -> str:
        text = syntax.with_gate(text, self._choices.source)
        self.hook_id = min(syntax.gate_hook_ids(text))
        if self._has_hashed_documents():
            text = self._with_formatter_exclusions(syntax, text)
        return text

    def _with_formatter_exclusions(self, syntax: _HookListSyntax, text: str) -> str:
        alternatives = "|".join(re.escape(folder) for folder in self._hashed_folders())
        pattern = f"(^|/)({alternatives})/"
        text, not_edited = syntax.exclude_from_formatters(text, pattern)
        for hook_id in not_edited:
            self._editor.next_steps.append(f"add {pattern} to the `exclude` of the hook {hook_id}")
        return text

    def _with_prettier_exclusions(self, text: str) -> str:
        existing_lines = text.split("\n")
        patterns = [f"**/{folder}/" for folder in self._hashed_folders()]
        missing = [pattern for pattern in patterns if pattern not in existing_lines]
        if not missing:
            return text
        lines = ["# Locked documents must keep their exact text.", *missing]
        return append_paragraph(text, "\n".join(lines) + "\n")

    def _hashed_folders(self) -> list[str]:
        """Return the folders that hold documents with lock headers, and their archives."""
        roots = {".recursive/run"}
        for run in self._workspace.store.runs(self._workspace.record):
            if run.location and run.sealing.has_lock_header:
                roots.add(run.location.root)

        # A root that may be anywhere counts only if it has a run: `rlm` is a common package name.
        layouts = [layout for layout in self._layouts if layout.sealing.has_lock_header]
        for layout in layouts:
            if not layout.anywhere:
                roots.add(layout.roots[0])

        archives = set()
        for layout in layouts:
            if layout.archive and layout.roots[0] in roots:
                archives.add(layout.archive)
        return sorted(roots | archives)

    def _with_workflow(self, text: str) -> str:
        """Return the GitHub workflow, which is new only if no workflow runs the gate yet."""
        next_steps = self._editor.next_steps
        if not text and not self._any_workflow_runs_gate():
            text = texts.workflow(self._action_reference(), self._default_branch())
            next_steps.append(
                "make the job `recursive-gate` a required check in the branch's protection rules"
            )
        if texts.UNKNOWN_ACTION in text:
            next_steps.append(
                f"in {WORKFLOW_FILE}, "
                "replace OWNER with the GitHub account that hosts recursive-gate"
            )
        return text

    def _any_workflow_runs_gate(self) -> bool:
        plan = self._editor.plan
        for path in plan.files_in(WORKFLOWS_FOLDER):
            content = plan.read(path)
            if content and b"recursive-gate" in content:
                return True
        return False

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
