"""`init`."""

from __future__ import annotations

import contextlib
import os
import shlex
import sys
from typing import Any

import click

from recursive_gate.author import waivers
from recursive_gate.author.disk import Plan, one_at_a_time
from recursive_gate.cli.boundary import tell, warn
from recursive_gate.cli.options import in_directory
from recursive_gate.cli.waiving import note_on_lint
from recursive_gate.files import CONFIG_FILE
from recursive_gate.runs.layouts import ROLES
from recursive_gate.setup import agents, managers, source, trial, workflows
from recursive_gate.setup.approvers import read_approver
from recursive_gate.setup.configuration import present_settings
from recursive_gate.setup.editor import Editor
from recursive_gate.setup.managers import Manager
from recursive_gate.setup.project import Choices, Setup
from recursive_gate.store.session import Session, with_session
from recursive_gate.views.workspace import Workspace
from recursive_gate.wording import count, some


@click.command()
@click.option(
    "--hooks",
    type=click.Choice(("auto", *(manager.value for manager in Manager), "none")),
    default="auto",
    help="How to install the git hooks. Default: by the hook manager in use, else by pre-commit where that works.",
)
@click.option("--ci/--no-ci", default=True, help="Write the GitHub workflow.")
@click.option("--require-run", multiple=True, metavar="PATTERN", help="Code that may only change within a run.")
@click.option("--preset", type=click.Choice(("default", "strict")), help="`strict` makes errors of more findings.")
@click.option(
    "--layout", "layouts", multiple=True, metavar="NAME", help="Also check this workflow, such as gsd or adr."
)
@click.option(
    "--approver", "approvers", multiple=True, metavar="[NAME=]KEY.pub", help="Let this SSH key approve. Repeatable."
)
@click.option(
    "--require-approval",
    "roles",
    multiple=True,
    type=click.Choice(ROLES),
    metavar="ROLE",
    help="A phase that needs an approver's signature, such as plan or qa. Repeatable.",
)
@click.option("--baseline/--no-baseline", "waive_old", default=None, help="Waive the faults that are already there.")
@click.option(
    "--agent",
    "named_agents",
    multiple=True,
    type=click.Choice(tuple(agents.AGENTS)),
    help="Have this coding agent ask the gate before each edit or command, and before it finishes. Repeatable.",
)
@click.option("--guard/--no-guard", default=None, help="The same as --agent claude; or offer no agent's hooks.")
@click.option(
    "--source",
    "origin",
    metavar="URL@REV",
    help="The gate's repository, for pre-commit and CI. Default: where it was installed from.",
)
@click.option("--dry-run", is_flag=True, help="Show what would change, and write nothing.")
@in_directory
def init(
    hooks: str,
    ci: bool,
    require_run: tuple[str, ...],
    preset: str | None,
    layouts: tuple[str, ...],
    approvers: tuple[str, ...],
    roles: tuple[str, ...],
    waive_old: bool | None,
    named_agents: tuple[str, ...],
    guard: bool | None,
    origin: str | None,
    dry_run: bool,
    directory: str,
) -> None:
    """Set up hooks, CI, configuration and a note for agents.

    It keeps what those files hold, and can be run again. It asks questions only on a terminal.

    \b
    Examples:
      recursive-gate init --dry-run
      recursive-gate init --require-run 'src/**' --baseline --agent claude --agent codex
    """
    asks = sys.stdin.isatty() and sys.stdout.isatty() and not dry_run
    gate = source.parse(origin) if origin else source.installed()

    def work(session: Session) -> None:
        editor = Editor(Workspace(session), Plan(session.repo))
        manager = None if hooks == "none" else managers.choose(editor, hooks)
        offers = _Offers(editor, asks)
        settings = offers.require_run(require_run)
        settings |= offers.preset(preset)
        settings |= offers.layouts(layouts)
        settings |= offers.approvals([read_approver(given, directory) for given in approvers], roles)
        setup = Setup(editor, Choices(manager, ci, offers.agents(named_agents, guard), settings, gate))
        setup.plan()
        offers.baseline(waive_old)

        said = _write_files(editor, dry_run)
        if manager:
            said += _install(editor, manager, dry_run)
        tell(*(said or ["no file needs to change"]))
        if manager and not dry_run:
            _try_the_hook(editor, manager, setup.hook_id)
        if editor.plan.writes and not dry_run:
            editor.left += _how_to_commit(editor)
        tell(*(f"next: {step}" for step in editor.left))

    def work_alone(session: Session) -> None:
        with contextlib.nullcontext() if dry_run else one_at_a_time(session.repo):
            work(session)

    with_session(directory, work_alone, cache=False)


class _Offers:
    """Each choice comes from its option, or else from a question. One that nobody made is left as a next step."""

    def __init__(self, editor: Editor, asks: bool) -> None:
        self._editor = editor
        self._asks = asks
        self._present = present_settings(editor)

    def require_run(self, given: tuple[str, ...]) -> dict[str, Any]:
        patterns = list(given)
        if not patterns and not self._present.get("require-run"):
            if self._asks:
                question = "Which paths may only change within a run? (such as src/**; empty for none)"
                patterns = click.prompt(question, default="", show_default=False).split()
            if not patterns:
                step = f"code with no run is only a warning until you set `require-run` in {CONFIG_FILE}"
                self._editor.left.append(step)
        return {"require-run": patterns} if patterns else {}

    def preset(self, given: str | None) -> dict[str, Any]:
        if given is None and "preset" not in self._present:
            question = "Use the strict preset, which also fails code before its plan and vague file lists?"
            if not self._asks:
                self._editor.left.append(
                    "to also fail code before its plan and vague file lists, run: recursive-gate init --preset strict"
                )
            elif click.confirm(question, default=False):
                given = "strict"
        return {"preset": given} if given else {}

    def layouts(self, given: tuple[str, ...]) -> dict[str, Any]:
        chosen = list(given)
        found = [] if chosen else workflows.unchecked(self._editor)
        if self._asks:
            chosen += [name for name in found if click.confirm(f"Check the {name} documents that are here?", True)]
        elif found:
            options = " ".join(f"--layout {name}" for name in found)
            self._editor.left.append(f"to check the other workflows that are here, run: recursive-gate init {options}")
        return {"use-layouts": workflows.layouts_with(self._editor, chosen)} if chosen else {}

    def approvals(self, approvers: list[tuple[str, str]], roles: tuple[str, ...]) -> dict[str, Any]:
        settings: dict[str, Any] = {}
        for name, key in approvers:
            settings.setdefault("approvers", {}).setdefault(name, []).append(key)
        if roles:
            settings["require-approval"] = list(roles)
        left = self._editor.left
        if approvers:
            left.append(f"land {CONFIG_FILE} on the default branch first: a change cannot bring its own approver")
        if approvers and not roles and not self._present.get("require-approval"):
            left.append("to have every plan signed, run: recursive-gate init --require-approval plan")
        if roles and not approvers and not self._present.get("approvers"):
            left.append("nobody can approve yet; run: recursive-gate init --approver NAME=KEY.pub")
        return settings

    def baseline(self, wanted: bool | None) -> None:
        """Under the configuration as it will be, since a new layout or preset finds more."""
        workspace = self._editor.workspace
        if configuration := self._editor.plan.contents.get(CONFIG_FILE):
            workspace = workspace.holding({CONFIG_FILE: configuration})
        report = workspace.report()
        old = sum(found.inherited for found in report.errors)
        if not old:
            return
        errors = f"the {count(old, 'error')} already here"
        if wanted is None and self._asks:
            wanted = click.confirm(f"Waive {errors}?", default=True)
        if wanted:
            waivers.baseline(self._editor.plan, report)
        else:
            self._editor.left.append(f"to accept {errors}, run: recursive-gate baseline")

    def agents(self, named: tuple[str, ...], guard: bool | None) -> tuple[str, ...]:
        chosen = [*named, "claude"] if guard else list(named)
        if chosen or guard is not None:
            return tuple(dict.fromkeys(chosen))
        found = [name for name in agents.in_use(self._editor) if not agents.is_hooked(self._editor, name)]
        if self._asks:
            question = "Have {} ask the gate before each edit or command, and before it finishes?"
            return tuple(name for name in found if click.confirm(question.format(agents.AGENTS[name].title), True))
        if found:
            options = " ".join(f"--agent {name}" for name in found)
            self._editor.left.append(
                f"to have your agents ask the gate as they work, run: recursive-gate init {options}"
            )
        return ()


def _write_files(editor: Editor, dry_run: bool) -> list[str]:
    before = Plan(editor.repo)
    said = []
    for path in editor.plan.writes:
        verb = "update" if before.exists(path) else "create"
        shown = os.path.relpath(os.path.join(editor.repo.top, path), editor.repo.top)
        said.append(f"would {verb} {shown}" if dry_run else f"{verb}d {shown}")
    if not dry_run:
        said += editor.plan.carry_out(stage_too=False)
    return said


def _how_to_commit(editor: Editor) -> list[str]:
    in_tree = [path for path in editor.plan.writes if not os.path.isabs(path)]
    if not in_tree:
        return []
    steps = ["commit these files", *note_on_lint(editor.workspace)]
    if ignored := _ignored(editor, in_tree):
        steps.append(f"git ignores {some(ignored)}, so teammates get none of that unless you add it with --force")
    return steps


def _ignored(editor: Editor, paths: list[str]) -> list[str]:
    listed = editor.repo.git.run("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--", *paths)
    return [path for path in listed.split("\0") if path]


def _install(editor: Editor, manager: Manager, dry_run: bool) -> list[str]:
    repo = editor.repo
    if not managers.needs_installing(manager, repo):
        return []
    command = managers.command_of(manager, repo)
    if command is None:
        calls = (shlex.join([manager.value, *arguments]) for arguments in managers.install_steps(manager, repo))
        editor.left.append(f"install {manager.value}, and run: {' && '.join(calls)}")
        return []
    if dry_run:
        return [f"would install the commit hooks with {manager.value}"]
    managers.install(manager, repo, command)
    return [f"installed the commit hooks with {manager.value}"]


def _try_the_hook(editor: Editor, manager: Manager, hook_id: str) -> None:
    if trouble := trial.trouble(editor.repo, manager, hook_id):
        warn(f"warning: the commit hook does not run the gate yet: {trouble}")
        editor.left.append("put the commit hook right, and run init again to try it")
    else:
        tell("tried the commit hook: it runs the gate")
