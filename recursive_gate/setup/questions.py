"""The choices that `init` offers."""

from __future__ import annotations

from typing import Any

from recursive_gate.author import waivers
from recursive_gate.files import CONFIG_FILE
from recursive_gate.policy.layouts import bundled_layouts
from recursive_gate.setup import agents
from recursive_gate.setup.approvers import read_approver
from recursive_gate.setup.configuration import existing_settings, plan_configuration
from recursive_gate.setup.editor import Editor
from recursive_gate.setup.options import InitConsole, InitOptions
from recursive_gate.setup.workflows import layouts_in_use, unchecked_workflows
from recursive_gate.wording import count, list_first_few, quote


class Questionnaire:
    """Takes each choice from its option, or asks for it, or else suggests it as a next step."""

    def __init__(self, editor: Editor, options: InitOptions, console: InitConsole) -> None:
        self._editor = editor
        self._options = options
        self._console = console
        self._existing = existing_settings(editor)

    def choose_settings(self) -> dict[str, Any]:
        """Return the settings to add to the configuration, under the file's own keys."""
        required_paths = self._choose_required_paths()
        preset = self._choose_preset()
        layout_names = self._choose_layouts()
        settings = {
            "require-run": required_paths,
            "preset": preset,
            "use-layouts": layout_names,
            "seal-at": self._choose_sealing_moment(layout_names),
            "old-errors": self._options.old_errors,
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
            again = self._init_command(flags)
            self._suggest(f"to have your agents ask the gate as they work, run: {again}")
        return tuple(names)

    def settle_old_errors(self) -> None:
        """Plan to ignore or waive the errors that are already there, or else recommend that."""
        editor = self._editor
        baseline = self._options.baseline
        setting = self._options.old_errors or self._existing.get("old-errors")
        if setting == "ignore" and not baseline:
            return

        # Check with the configuration as it will be, since a new layout or preset finds more.
        workspace = editor.workspace
        new_configuration = editor.plan.contents.get(CONFIG_FILE)
        if new_configuration:
            workspace = workspace.with_files({CONFIG_FILE: new_configuration})
        report = workspace.report()
        old_count = sum(finding.inherited for finding in report.errors)
        if not old_count:
            return

        errors = f"the {count(old_count, 'error')} already here"
        if baseline is None and self._console.is_interactive:
            question = f"Ignore {errors}, and fail a change only for new ones?"
            if not setting and self._console.confirm(question, True):
                plan_configuration(editor, {"old-errors": "ignore"})
                return
            baseline = self._console.confirm(f"Waive {errors}?", True)
        if baseline:
            waivers.baseline(editor.plan, report)
            return

        # This comes before all else, because even the commit of these files would be refused.
        step = f"{errors} will refuse every commit; to "
        if setting:
            editor.first_steps.insert(0, f"{step}waive them, run: recursive-gate baseline")
        else:
            again = self._init_command("--old-errors ignore")
            editor.first_steps.insert(0, f"{step}fail only for new ones, run: {again}")
            self._suggest("to waive each old error by name instead, run: recursive-gate baseline")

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
                f"run: {self._init_command('--preset strict')}"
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
        in_use = layouts_in_use(self._editor, self._editor.workspace.policy.config.settings.layouts)
        return list(dict.fromkeys([*(layout.name for layout in in_use), *names]))

    def _choose_sealing_moment(self, layout_names: list[str]) -> str | None:
        """Return "merge" for a new configuration whose workflows have no lock headers.

        Their documents are often marked as agreed before review, which may still change them.
        """
        if self._existing or not layout_names:
            return None
        headerless = {one.name for one in bundled_layouts() if not one.sealing.has_lock_header}
        if headerless.issuperset(name.lower() for name in layout_names):
            return "merge"
        return None

    def _offer_unchecked_workflows(self) -> list[str]:
        """Return the workflows that the project uses, and that the user now wants checked."""
        candidates = unchecked_workflows(self._editor.workspace)
        accepted = []
        if self._console.is_interactive:
            for name in candidates:
                if self._console.confirm(f"This project uses {name}. Check its documents?", True):
                    accepted.append(name)
        elif candidates:
            flags = " ".join(f"--layout {name}" for name in candidates)
            step = f"to check {list_first_few(candidates)}, run: {self._init_command(flags)}"
            layouts = self._editor.workspace.policy.config.settings.layouts
            if layouts_in_use(self._editor, layouts):
                self._suggest(step)
            else:
                self._editor.first_steps.append(f"no workflow of yours is checked yet; {step}")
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
            self._editor.steps_after_commit.append(
                f"land {CONFIG_FILE} on the default branch first: "
                "a change cannot bring its own approver"
            )
            if not self._options.approval_roles and not self._existing.get("require-approval"):
                again = self._init_command("--require-approval plan")
                self._suggest(f"to have every plan signed, run: {again}")
        elif self._options.approval_roles and not self._existing.get("approvers"):
            again = self._init_command("--approver NAME=KEY.pub")
            self._editor.next_steps.append(f"nobody can approve yet; run: {again}")

    def _suggest(self, step: str) -> None:
        self._editor.optional_steps.append(step)

    def _init_command(self, flags: str) -> str:
        """Return a call of `init` that adds these flags, and installs nothing that was declined."""
        words = ["recursive-gate init", flags]
        if self._options.dry_run:
            words += [f"--layout {quote(name)}" for name in self._options.layouts]
        if self._options.hooks != "auto":
            words.append(f"--hooks {self._options.hooks}")
        if not self._options.ci:
            words.append("--no-ci")
        return " ".join(words)
