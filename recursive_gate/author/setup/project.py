"""Plans the files that `init` adds to a project."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Callable
from typing import NamedTuple

from recursive_gate.author.disk import Plan, with_line_ends_of
from recursive_gate.author.setup import git_hooks, pre_commit_config, texts
from recursive_gate.author.setup.source import Source
from recursive_gate.changes.branches import usual_branch
from recursive_gate.commands.workspace import Workspace
from recursive_gate.documents.text import BOM, encoding_of, to_text
from recursive_gate.errors import GateError, Unreadable
from recursive_gate.files import CONFIG_FILE
from recursive_gate.policy.config_file import read_config

WORKFLOW_FILE = ".github/workflows/recursive-gate.yml"
CLAUDE_SETTINGS = ".claude/settings.json"
_GUARD = "recursive-gate guard"


class Choices(NamedTuple):
    hooks: str = "auto"  # Or pre-commit, plain, none.
    ci: bool = True
    guard: bool = False
    require_run: tuple[str, ...] = ()
    source: Source | None = None


class Setup:
    def __init__(self, workspace: Workspace, plan: Plan, choices: Choices) -> None:
        self._workspace = workspace
        self._repo = workspace.session.repo
        self._plan = plan
        self._choices = choices
        self.left: list[str] = []  # For the user to do.
        self.framework: list[str] | None = None  # The pre-commit command, if its hooks are still to be installed.
        self._hooks()
        self._edit(CONFIG_FILE, self._config)
        self._edit("AGENTS.md", _with_agent_note)
        if any(
            name.startswith((".prettierrc", "prettier.config.", ".prettierignore"))
            for name in os.listdir(self._repo.top)
        ):
            self._edit(".prettierignore", self._prettier_ignore)
        if choices.ci:
            self._edit(WORKFLOW_FILE, self._workflow)
        if choices.guard:
            self._edit(CLAUDE_SETTINGS, _with_guard)

    def _edit(self, path: str, change: Callable[[str], str]) -> None:
        real = os.path.relpath(os.path.realpath(os.path.join(self._repo.top, path)), self._repo.top)
        if real.startswith((f"..{os.sep}", f".git{os.sep}")):
            self.left.append(f"{path} is a link that leads out of the working tree, so it was left alone")
            return
        path = real.replace(os.sep, "/")
        data = self._plan.read(path)
        try:
            text = to_text(data or b"")
        except Unreadable as error:
            raise GateError(f"{path} cannot be read: {error.cause}", "save it as UTF-8") from None
        if (changed := change(text)) != text:
            mark, encoding = encoding_of(data or b"")
            content = with_line_ends_of(data, changed)
            self._plan.write(path, (BOM + content.decode()).encode(encoding) if mark else content)

    def _hooks(self) -> None:
        wanted = self._choices.hooks
        command = git_hooks.framework_command(self._repo)
        has_config = os.path.lexists(os.path.join(self._repo.top, pre_commit_config.FILE))
        if wanted == "pre-commit" and command is None:
            cause = "pre-commit is not installed, or core.hooksPath is set and it will not install hooks"
            raise GateError(cause, "install it with `pipx install pre-commit`, or pass --hooks plain")
        by_framework = wanted in ("auto", "pre-commit") and command is not None
        if by_framework or has_config:
            self._edit(pre_commit_config.FILE, lambda text: self._pre_commit(text, wanted in ("auto", "pre-commit")))
        if by_framework:
            self.framework = None if git_hooks.framework_is_installed(self._repo) else command
        elif wanted != "none":
            self.left += git_hooks.plan_plain_hooks(self._repo, self._plan)

    def _roots(self) -> list[str]:
        """The folders that hold runs. `rlm` is a common package name, so it counts only where it holds one."""
        runs = self._workspace.store.runs(self._workspace.record)
        layouts = self._workspace.policy.config.settings.layouts
        in_use = [run.site.root for run in runs if run.site]
        return sorted({".recursive/run", *in_use, *(layout.roots[0] for layout in layouts if not layout.built_in)})

    def _pre_commit(self, text: str, add_gate: bool) -> str:
        text = pre_commit_config.with_gate(text, self._choices.source) if add_gate else text
        pattern = f"(^|/)({'|'.join(re.escape(root) for root in self._roots())})/"
        text, by_hand = pre_commit_config.with_formatters_kept_off(text, pattern)
        self.left += [f"add {pattern} to the `exclude` of the hook {name}" for name in by_hand]
        return text

    def _prettier_ignore(self, text: str) -> str:
        lines = [f"**/{root}/" for root in self._roots() if f"**/{root}/" not in text.split("\n")]
        return (
            _appended(text, "\n".join(["# Locked documents must keep their exact text.", *lines, ""]))
            if lines
            else text
        )

    def _config(self, text: str) -> str:
        patterns = self._choices.require_run
        present = [pattern.text for pattern in self._workspace.policy.config.settings.require_run]
        if not text.strip():
            text = texts.config(patterns)
        elif re.search(r"(?m)^[\"']?require-run\b", text):
            self.left += [
                f"add {pattern} to `require-run` in {CONFIG_FILE}" for pattern in patterns if pattern not in present
            ]
        elif patterns:
            text = _appended(text, texts.require_run_line(patterns))
        read_config(text.encode())
        return text

    def _workflow(self, text: str) -> str:
        folder = os.path.join(self._repo.top, os.path.dirname(WORKFLOW_FILE))
        others = (
            (entry for entry in os.scandir(folder) if entry.is_file(follow_symlinks=False))
            if os.path.isdir(folder)
            else ()
        )
        if not text and not any(
            b"recursive-gate" in (self._plan.read(f".github/workflows/{entry.name}") or b"") for entry in others
        ):
            source, default = self._choices.source, usual_branch(self._repo)
            branch = self._workspace.policy.config.base or (default.name if default else self._repo.branch()) or "main"
            text = texts.workflow((source.action if source else None) or texts.UNKNOWN_ACTION, branch)
            self.left.append("make the job `recursive-gate` a required check in the branch's protection rules")
        if texts.UNKNOWN_ACTION in text:
            self.left.append(f"in {WORKFLOW_FILE}, replace OWNER with the GitHub account that hosts recursive-gate")
        return text


def _appended(text: str, addition: str) -> str:
    return f"{text.rstrip(chr(10))}\n\n{addition}" if text.strip() else addition


def _with_agent_note(text: str) -> str:
    return text if texts.AGENT_NOTE.partition("\n")[0] in text else _appended(text, texts.AGENT_NOTE)


def _with_guard(text: str) -> str:
    if _GUARD in text:
        return text
    entry = {"matcher": "Edit|MultiEdit|Write|NotebookEdit", "hooks": [{"type": "command", "command": _GUARD}]}
    try:
        settings = json.loads(text or "{}")
        settings.setdefault("hooks", {}).setdefault("PreToolUse", []).append(entry)
    except (ValueError, AttributeError, RecursionError) as error:
        raise GateError(
            f"{CLAUDE_SETTINGS} is not a settings file: {error}", "correct it, or pass --no-guard"
        ) from None
    return json.dumps(settings, indent=2, ensure_ascii=False) + "\n"
