"""The choices that `init` offers."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from recursive_gate.author import waivers
from recursive_gate.files import CONFIG_FILE
from recursive_gate.runs.layouts import BUILT_IN
from recursive_gate.setup import agents
from recursive_gate.setup.approvers import read_approver
from recursive_gate.setup.configuration import existing_settings
from recursive_gate.setup.editor import Editor
from recursive_gate.setup.options import InitConsole, InitOptions
from recursive_gate.store.workflows import workflows_among
from recursive_gate.views.workspace import Workspace
from recursive_gate.wording import count


class Questionnaire:
    """Takes each choice from its option, or else asks. A choice nobody made becomes a next step."""

    def __init__(self, editor: Editor, options: InitOptions, console: InitConsole) -> None:
        self._editor = editor
        self._options = options
        self._console = console
        self._existing = existing_settings(editor)

    def choose_settings(self) -> dict[str, Any]:
        """Return the settings to add to the configuration, under the file's own keys."""
        settings = {
            "require-run": self._choose_required_paths(),
            "preset": self._choose_preset(),
            "use-layouts": self._choose_layouts(),
            "approvers": self._read_approvers(),
            "require-approval": list(self._options.approval_roles),
        }
        self._suggest_approval_steps()
        return {key: value for key, value in settings.items() if value}

    def choose_agents(self) -> tuple[str, ...]:
        """Return the names of the coding agents that get hooks."""
        names = list(self._options.agents)
        if self._options.guard:
            names.append("claude")
        if names or self._options.guard is not None:
            return tuple(dict.fromkeys(names))

        detected = agents.detect(self._editor)
        candidates = [name for name in detected if not agents.has_hooks(self._editor, name)]
        if self._console.is_interactive:
            for name in candidates:
                question = (
                    f"Have {agents.AGENTS[name].title} ask the gate before each edit or command, "
                    "and before it finishes?"
                )
                if self._console.confirm(question, True):
                    names.append(name)
        elif candidates:
            flags = " ".join(f"--agent {name}" for name in candidates)
            self._suggest(
                f"to have your agents ask the gate as they work, run: recursive-gate init {flags}"
            )
        return tuple(names)

    def offer_baseline(self) -> None:
        """Plan to waive the errors that are already there, if the user wants that."""
        # Check with the configuration as it will be, since a new layout or preset finds more.
        workspace = self._editor.workspace
        new_configuration = self._editor.plan.contents.get(CONFIG_FILE)
        if new_configuration:
            workspace = workspace.with_files({CONFIG_FILE: new_configuration})
        report = workspace.report()

        old_count = sum(finding.inherited for finding in report.errors)
        if not old_count:
            return

        errors = f"the {count(old_count, 'error')} already here"
        should_waive = self._options.baseline
        if should_waive is None and self._console.is_interactive:
            should_waive = self._console.confirm(f"Waive {errors}?", True)
        if should_waive:
            waivers.baseline(self._editor.plan, report)
        else:
            self._suggest(f"to accept {errors}, run: recursive-gate baseline")

    def _choose_required_paths(self) -> list[str]:
        patterns = list(self._options.require_run)
        if patterns or self._existing.get("require-run"):
            return patterns

        if self._console.is_interactive:
            question = "Which paths may only change within a run? (such as src/**; empty for none)"
            patterns = self._console.prompt(question).split()
        if not patterns:
            self._suggest(
                f"code with no run is only a warning until you set `require-run` in {CONFIG_FILE}"
            )
        return patterns

    def _choose_preset(self) -> str | None:
        if self._options.preset is not None or "preset" in self._existing:
            return self._options.preset

        if not self._console.is_interactive:
            self._suggest(
                "to also fail code before its plan and vague file lists, "
                "run: recursive-gate init --preset strict"
            )
            return None

        question = (
            "Use the strict preset, which also fails code before its plan and vague file lists?"
        )
        if self._console.confirm(question, False):
            return "strict"
        return None

    def _choose_layouts(self) -> list[str]:
        """Return the new value of `use-layouts`, or an empty list to leave it as it is."""
        names = list(self._options.layouts) or self._offer_unchecked_workflows()
        if not names:
            return []
        # The setting switches off every layout that it omits, so it must name those in use too.
        return list(dict.fromkeys([*_layouts_in_use(self._editor), *names]))

    def _offer_unchecked_workflows(self) -> list[str]:
        """Return the workflows that the project uses, and that the user now wants checked."""
        workspace = self._editor.workspace
        settings = workspace.policy.config.settings
        candidates = workflows_among(workspace.session, _paths_in_no_layout(workspace), settings)

        accepted = []
        if self._console.is_interactive:
            for name in candidates:
                if self._console.confirm(f"Check the {name} documents that are here?", True):
                    accepted.append(name)
        elif candidates:
            flags = " ".join(f"--layout {name}" for name in candidates)
            self._suggest(
                f"to check the other workflows that are here, run: recursive-gate init {flags}"
            )
        return accepted

    def _read_approvers(self) -> dict[str, list[str]]:
        """Return the public keys given with --approver, by their owner's name."""
        keys_by_name: dict[str, list[str]] = {}
        for argument in self._options.approvers:
            name, key = read_approver(argument, self._options.directory)
            keys_by_name.setdefault(name, []).append(key)
        return keys_by_name

    def _suggest_approval_steps(self) -> None:
        if self._options.approvers:
            self._suggest(
                f"land {CONFIG_FILE} on the default branch first: "
                "a change cannot bring its own approver"
            )
            if not self._options.approval_roles and not self._existing.get("require-approval"):
                self._suggest(
                    "to have every plan signed, run: recursive-gate init --require-approval plan"
                )
        elif self._options.approval_roles and not self._existing.get("approvers"):
            self._suggest(
                "nobody can approve yet; run: recursive-gate init --approver NAME=KEY.pub"
            )

    def _suggest(self, step: str) -> None:
        self._editor.next_steps.append(step)


def _paths_in_no_layout(workspace: Workspace) -> Iterator[str]:
    for path, _ in workspace.snapshot.files_under(""):
        if workspace.store.locator.locate(path) is None:
            yield path


def _layouts_in_use(editor: Editor) -> list[str]:
    """Return the names of the enabled layouts, without the defaults if nothing uses those."""
    layouts = editor.workspace.policy.config.settings.layouts
    if editor.plan.exists(".recursive") or _has_run_with_lock_headers(editor.workspace):
        return [layout.name for layout in layouts]
    return [layout.name for layout in layouts if layout not in BUILT_IN]


def _has_run_with_lock_headers(workspace: Workspace) -> bool:
    return any(run.sealing.has_lock_header for run in workspace.store.runs(workspace.record))
