"""`init`."""

from __future__ import annotations

import os
import sys

import click

from recursive_gate.author import waivers
from recursive_gate.author.disk import Plan
from recursive_gate.author.setup import git_hooks, source
from recursive_gate.author.setup.project import Choices, Setup
from recursive_gate.cli.boundary import tell
from recursive_gate.cli.options import in_directory
from recursive_gate.commands.workspace import Workspace
from recursive_gate.store.session import Session, with_session
from recursive_gate.wording import count


@click.command()
@click.option(
    "--hooks",
    type=click.Choice(("auto", "pre-commit", "plain", "none")),
    default="auto",
    help="How to install the git hooks. Default: by pre-commit where that works.",
)
@click.option("--ci/--no-ci", default=True, help="Write the GitHub workflow.")
@click.option("--require-run", multiple=True, metavar="PATTERN", help="Code that may only change within a run.")
@click.option("--baseline/--no-baseline", "waive_old", default=None, help="Waive the faults that are already there.")
@click.option("--guard/--no-guard", default=None, help="Have Claude Code ask the gate before each edit.")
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
    waive_old: bool | None,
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
      recursive-gate init --require-run 'src/**' --baseline --guard
    """
    asks = sys.stdin.isatty() and sys.stdout.isatty() and not dry_run

    def work(session: Session) -> None:
        repo, workspace = session.repo, Workspace(session)
        report = workspace.report()
        old = sum(found.inherited for found in report.errors)
        patterns = require_run
        is_open = not patterns and not workspace.policy.config.settings.require_run
        if asks and is_open:
            question = "Which paths may only change within a run? (such as src/**; empty for none)"
            patterns = tuple(click.prompt(question, default="", show_default=False).split())
        wants_baseline = old and _decide(waive_old, asks, f"Waive the {count(old, 'error')} already here?")
        uses_claude = any(os.path.exists(os.path.join(repo.top, name)) for name in (".claude", "CLAUDE.md"))
        wants_guard = _decide(guard, asks and uses_claude, "Have Claude Code ask the gate before each edit?")

        plan = Plan(repo)
        gate = source.parse(origin) if origin else source.installed()
        setup = Setup(workspace, plan, Choices(hooks, ci, wants_guard, patterns, gate))
        if wants_baseline:
            waivers.baseline(plan, report)
        elif old:
            setup.left.append(f"to accept the {count(old, 'error')} already here, run: recursive-gate baseline")
        if is_open and not patterns:
            setup.left.append("code with no run is only a warning until you set `require-run` in .recursive-gate.yaml")
        _carry_out(session, plan, setup, dry_run)

    with_session(directory, work, cache=False)


def _decide(given: bool | None, asks: bool, question: str) -> bool:
    return given if given is not None else asks and click.confirm(question, default=True)


def _carry_out(session: Session, plan: Plan, setup: Setup, dry_run: bool) -> None:
    top = session.repo.top
    lines = []
    for file in (os.path.join(top, path) for path in plan.writes):
        verb = "update" if os.path.lexists(file) else "create"
        lines.append(f"{f'would {verb}' if dry_run else f'{verb}d'} {os.path.relpath(file, top)}")
    if not dry_run:
        lines += plan.carry_out(stage_too=False)
    if setup.framework:
        if not dry_run:
            git_hooks.install_framework(session.repo, setup.framework)
        lines.append(f"{'would install' if dry_run else 'installed'} the commit hooks with pre-commit")
    commit = ["commit these files"] if plan.writes and not dry_run else []
    tell(*(lines or ["no file needs to change"]), *(f"next: {step}" for step in (*setup.left, *commit)))
