"""The steps of `init`: choose, plan, write, install the hook, check, and say what is left."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Callable
from functools import partial

from recursive_gate.author.disk import WritePlan, exclusive_writer
from recursive_gate.repo import tracked_files
from recursive_gate.setup import agents, managers
from recursive_gate.setup.doctor.checks import run_checks
from recursive_gate.setup.doctor.result import Status
from recursive_gate.setup.editor import Editor
from recursive_gate.setup.managers import Manager
from recursive_gate.setup.options import InitConsole, InitOptions
from recursive_gate.setup.project import ProjectChoices, ProjectPlanner
from recursive_gate.setup.questions import Questionnaire
from recursive_gate.store.session import Session, with_session
from recursive_gate.views.workspace import Workspace
from recursive_gate.wording import list_first_few


def run_init(
    session: Session,
    options: InitOptions,
    console: InitConsole,
    commit_notes: Callable[[Workspace], list[str]],
) -> None:
    """Set up the repository. `commit_notes` returns further advice on committing the new files."""
    with contextlib.ExitStack() as stack:
        if not options.dry_run:
            stack.enter_context(exclusive_writer(session.repo))

        editor = Editor(Workspace(session), WritePlan(session.repo))
        manager = managers.choose(editor, options.hooks)
        _plan_files(editor, manager, options, console)

        messages = _write_files(editor, options.dry_run)
        if manager:
            messages += _install_hooks(editor, manager, options.dry_run)
        if not messages:
            messages = ["no file needs to change"]
        console.tell(*messages)

        if not options.dry_run:
            _check_result(editor, options, console)
            editor.next_steps += _commit_steps(editor, commit_notes)
        steps = [*editor.first_steps, *editor.next_steps, *editor.steps_after_commit]
        console.tell(*(f"next: {step}" for step in dict.fromkeys(steps)))
        console.tell(*(f"optional: {step}" for step in editor.optional_steps))


def _plan_files(
    editor: Editor, manager: Manager | None, options: InitOptions, console: InitConsole
) -> None:
    """Ask the questions and plan every edit."""
    questions = Questionnaire(editor, options, console)
    settings = questions.choose_settings()
    agent_names = questions.choose_agents()

    choices = ProjectChoices(manager, options.ci, agent_names, settings, options.source)
    ProjectPlanner(editor, choices).plan()

    # This comes last, because the new configuration decides which errors there are.
    questions.settle_old_errors()


def _write_files(editor: Editor, dry_run: bool) -> list[str]:
    """Write the planned files, unless this is a dry run. Return the messages to print."""
    top = editor.repo.top
    empty_plan = WritePlan(editor.repo)  # It sees the project without the planned files.

    messages = []
    for path in editor.plan.writes:
        verb = "update" if empty_plan.exists(path) else "create"
        relative_path = os.path.relpath(os.path.join(top, path), top)
        if dry_run:
            messages.append(f"would {verb} {relative_path}")
        else:
            messages.append(f"{verb}d {relative_path}")

    if not dry_run:
        messages += editor.plan.apply_writes(stage_too=False)
    return messages


def _install_hooks(editor: Editor, manager: Manager, dry_run: bool) -> list[str]:
    """Have the manager install its git hooks, if it has not yet. Return the messages to print."""
    repo = editor.repo
    if not managers.needs_installing(manager, repo):
        return []

    command = managers.find_command(manager, repo)
    if command is None:
        editor.first_steps.append(managers.install_step(manager, repo))
        return []

    if dry_run:
        return [f"would install the commit hooks with {manager.value}"]
    managers.install(manager, repo, command)
    return [f"installed the commit hooks with {manager.value}"]


def _check_result(editor: Editor, options: InitOptions, console: InitConsole) -> None:
    """Run `doctor`'s checks on what was asked for. Each fix becomes a next step."""
    # A new session, because this one has not seen the files and git settings that were written.
    check_all = partial(run_checks, hooks=options.hooks, ci=options.ci)
    for check in with_session(editor.repo.top, check_all, cache=False):
        if check.status is Status.OK:
            console.tell(check.message)
        elif check.status is Status.PROBLEM:
            console.warn(f"warning: {check.message}")
            steps = editor.first_steps if check.subject == "hook" else editor.next_steps
            steps.append(check.fix)
        elif check.subject in ("trust", "settings"):
            editor.steps_after_commit.append("; ".join(filter(None, (check.message, check.fix))))


def _commit_steps(editor: Editor, commit_notes: Callable[[Workspace], list[str]]) -> list[str]:
    """Return the next steps for the files that were written to the working tree."""
    paths = [path for path in editor.plan.writes if not os.path.isabs(path)]
    paths = [path for path in paths if path not in agents.LOCAL_SETTINGS_FILES]
    if not paths:
        return []

    steps = ["commit these files", *commit_notes(editor.workspace)]
    ignored = tracked_files.ignored_among(editor.repo, paths)
    if ignored:
        steps.append(
            f"git ignores {list_first_few(ignored)}, "
            "so teammates get none of that unless you add it with --force"
        )
    return steps
