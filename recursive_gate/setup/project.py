"""Plans the files that `init` adds to a project."""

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
from recursive_gate.setup.editor import Editor, appended
from recursive_gate.setup.managers import Manager
from recursive_gate.setup.source import Source

WORKFLOWS = ".github/workflows"
WORKFLOW_FILE = f"{WORKFLOWS}/recursive-gate.yml"
_PRETTIER_SUFFIXES = ("json", "json5", "yaml", "yml", "toml", "js", "cjs", "mjs", "ts")
_PRETTIER_FILES = (
    ".prettierignore",
    ".prettierrc",
    *(f"{stem}.{suffix}" for stem in (".prettierrc", "prettier.config") for suffix in _PRETTIER_SUFFIXES),
)


class _HookList(Protocol):
    """A module that edits one syntax of the list of hooks."""

    def hook_ids(self, text: str) -> list[str]: ...

    def with_gate(self, text: str, source: Source | None) -> str: ...

    def with_formatters_kept_off(self, text: str, pattern: str) -> tuple[str, list[str]]: ...


class Choices(NamedTuple):
    manager: Manager | None  # None installs no git hooks.
    ci: bool
    agents: tuple[str, ...]  # Those that get hooks.
    settings: Mapping[str, Any]  # For the configuration, by its own keys.
    source: Source | None


class Setup:
    def __init__(self, editor: Editor, choices: Choices) -> None:
        self._editor = editor
        self._workspace = editor.workspace
        self._choices = choices
        self.hook_id = "recursive-gate"  # The gate's name to pre-commit or prek.
        self._layouts = self._workspace.policy.config.settings.layouts

    @property
    def _has_hashes(self) -> bool:
        """Only then does a formatter do harm."""
        return not all(layout.by_git for layout in self._layouts)

    def plan(self) -> None:
        editor, choices = self._editor, self._choices
        self._layouts = plan_configuration(editor, choices.settings).settings.layouts
        self._plan_git_hooks()
        agents.plan_notes(editor, [*choices.agents, *agents.in_use(editor)], texts.note_for(self._layouts))
        for name in choices.agents:
            agents.plan_hooks(editor, name)
        if self._has_hashes and editor.first_present(_PRETTIER_FILES):
            editor.edit(".prettierignore", self._with_prettier_kept_off)
        if choices.ci:
            editor.edit(WORKFLOW_FILE, self._workflow)

    def _plan_git_hooks(self) -> None:
        editor, manager = self._editor, self._choices.manager
        gate_goes_in = self._list_of_hooks()
        for path in (prek_config.FILE, pre_commit_config.FILE, pre_commit_config.OTHER_FILE):
            if path == gate_goes_in:
                editor.edit(path, partial(self._with_hooks_listed, path, add_gate=True))
            elif self._has_hashes and editor.plan.exists(path):
                self._keep_formatters_off(path)
        if manager is Manager.LEFTHOOK:
            path = editor.first_present(lefthook_config.FILES) or lefthook_config.FILES[0]
            editor.edit(path, partial(lefthook_config.with_gate, path))
        elif manager in (Manager.HUSKY, Manager.PLAIN):
            folder = managers.script_folder(manager, editor.repo)
            editor.left += git_hooks.plan_scripts(editor.repo, editor.plan, folder, is_husky=manager is Manager.HUSKY)

    def _keep_formatters_off(self, path: str) -> None:
        """The gate does not need this file, so a fault in it stops nothing."""
        try:
            self._editor.edit(path, partial(self._with_hooks_listed, path, add_gate=False))
        except GateError as error:
            self._editor.left.append(f"{error.cause}, so keep its formatters off the run folders yourself")

    def _list_of_hooks(self) -> str | None:
        """The file that pre-commit or prek will read, if one of them is to run the gate."""
        if self._choices.manager is Manager.PREK:
            by_rank = (prek_config.FILE, pre_commit_config.FILE, pre_commit_config.OTHER_FILE)
            return self._editor.first_present(by_rank) or pre_commit_config.FILE
        return pre_commit_config.FILE if self._choices.manager is Manager.PRE_COMMIT else None

    def _with_hooks_listed(self, path: str, text: str, add_gate: bool) -> str:
        syntax: _HookList = prek_config if path == prek_config.FILE else pre_commit_config
        if add_gate:
            text = syntax.with_gate(text, self._choices.source)
            self.hook_id = min(name for name in syntax.hook_ids(text) if name.startswith("recursive-gate"))
        if not self._has_hashes:
            return text
        pattern = f"(^|/)({'|'.join(map(re.escape, self._roots()))})/"
        text, by_hand = syntax.with_formatters_kept_off(text, pattern)
        self._editor.left += [f"add {pattern} to the `exclude` of the hook {name}" for name in by_hand]
        return text

    def _roots(self) -> list[str]:
        """The folders that hold hashed documents. `rlm` is a common package name, so it counts only with a run."""
        runs = self._workspace.store.runs(self._workspace.record)
        layouts = [layout for layout in self._layouts if not layout.by_git]
        roots = {".recursive/run", *(run.location.root for run in runs if run.location and not run.by_git)}
        roots.update(layout.roots[0] for layout in layouts if not layout.anywhere)
        archives = {layout.archive for layout in layouts if layout.archive and layout.roots[0] in roots}
        return sorted(roots | archives)

    def _with_prettier_kept_off(self, text: str) -> str:
        lines = [f"**/{root}/" for root in self._roots() if f"**/{root}/" not in text.split("\n")]
        if not lines:
            return text
        return appended(text, "\n".join(["# Locked documents must keep their exact text.", *lines, ""]))

    def _workflow(self, text: str) -> str:
        editor, source = self._editor, self._choices.source
        others = (editor.plan.read(path) or b"" for path in editor.plan.files_in(WORKFLOWS))
        if not text and not any(b"recursive-gate" in other for other in others):
            action = source.action if source else None
            text = texts.workflow(action or texts.UNKNOWN_ACTION, self._default_branch())
            editor.left.append("make the job `recursive-gate` a required check in the branch's protection rules")
        if texts.UNKNOWN_ACTION in text:
            editor.left.append(f"in {WORKFLOW_FILE}, replace OWNER with the GitHub account that hosts recursive-gate")
        return text

    def _default_branch(self) -> str:
        if configured := self._workspace.policy.config.base:
            return configured
        if usual := usual_branch(self._editor.repo):
            return usual.name
        return self._editor.repo.branch() or "main"
