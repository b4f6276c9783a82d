"""`init`, `baseline` and `waive`."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from typing import Any

import click

from recursive_gate.author import waivers
from recursive_gate.author.disk import Plan, one_at_a_time
from recursive_gate.author.setup import git_hooks, source
from recursive_gate.author.setup.project import Choices, Setup
from recursive_gate.cli.boundary import tell
from recursive_gate.cli.options import completing, in_directory, with_base
from recursive_gate.gate.audit import Request, audit_in
from recursive_gate.gate.result import Report
from recursive_gate.gate.session import Session, with_session
from recursive_gate.gate.workspace import Workspace, from_top
from recursive_gate.policy.verdict import has_passed
from recursive_gate.policy.waivers_file import parse_day
from recursive_gate.repo.snapshot import require_work_tree
from recursive_gate.rules.catalog import RULES, require_rule
from recursive_gate.rules.wording import count


def _day(ctx: click.Context, param: click.Parameter, value: str | None) -> str:
    try:
        day = parse_day(value) if value else ""
    except ValueError:
        raise click.BadParameter("write it as YYYY-MM-DD") from None
    if has_passed(day):
        raise click.BadParameter("that day has passed, so the waiver would cover nothing")
    return day


def _reason(ctx: click.Context, param: click.Parameter, value: str) -> str:
    if not value.strip():
        raise click.BadParameter("say why, for whoever reviews the waiver")
    return value.strip()


_expires = click.option("--expires", metavar="DATE", callback=_day, help="The last day on which it holds (YYYY-MM-DD).")
_in_history = click.option(
    "--audit", "in_history", is_flag=True, help="Waive what `audit` finds, not what `check` does."
)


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
            patterns = tuple(
                click.prompt(
                    "Which paths may only change within a run? (such as src/**; empty for none)",
                    default="",
                    show_default=False,
                ).split()
            )
        wants_baseline = old and _decide(
            waive_old, asks, f"Waive the {count(old, 'error')} already in this repository?"
        )
        uses_claude = any(os.path.exists(os.path.join(repo.top, name)) for name in (".claude", "CLAUDE.md"))
        wants_guard = _decide(guard, asks and uses_claude, "Have Claude Code ask the gate before each edit?")

        plan = Plan(repo)
        setup = Setup(
            workspace,
            plan,
            Choices(hooks, ci, wants_guard, patterns, source.parse(origin) if origin else source.installed()),
        )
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
    verbs = {False: ("created", "would create"), True: ("updated", "would update")}
    lines = [
        f"{verbs[os.path.lexists(os.path.join(top, path))][dry_run]} {os.path.relpath(os.path.join(top, path), top)}"
        for path in plan.writes
    ]
    if not dry_run:
        lines += plan.carry_out(stage_too=False)
    if setup.framework:
        if not dry_run:
            git_hooks.install_framework(session.repo, setup.framework)
        lines.append(f"{'would install' if dry_run else 'installed'} the commit hooks with pre-commit")
    commit = ["commit these files"] if plan.writes and not dry_run else []
    tell(*(lines or ["no file needs to change"]), *(f"next: {step}" for step in (*setup.left, *commit)))


@click.command()
@click.option("--reason", default=waivers.BASELINE_REASON, callback=_reason, help="Why, for the file.")
@_expires
@_in_history
@with_base
@in_directory
def baseline(reason: str, expires: str, **where: Any) -> None:
    """Waive every present error that also holds at the base.

    \b
    Examples:
      recursive-gate baseline
      recursive-gate baseline --audit --reason "Reviewed in the March audit"
    """
    _waive(lambda session, plan, report: waivers.baseline(plan, report, reason, expires), merge=False, **where)


@click.command()
@click.argument("rule", shell_complete=completing(RULES))
@click.argument("path", type=click.Path(readable=False))
@click.option("--reason", required=True, callback=_reason, help="Why, for whoever reviews the waiver.")
@_expires
@_in_history
@with_base
@in_directory
def waive(rule: str, path: str, reason: str, expires: str, **where: Any) -> None:
    """Waive one finding as it stands in the working tree.

    A waiver for a new fault counts once it has landed on the default branch.

    \b
    Examples:
      recursive-gate waive locked-edited RUN/02-to-be-plan.md --reason "Removes a leaked token"
    """
    require_rule(rule)

    def work(session: Session, plan: Plan, report: Report) -> None:
        waivers.waive(plan, report, rule, from_top(session, where["directory"], path), reason, expires)

    _waive(work, merge=rule != "code-before-plan", **where)


def _waive(
    work: Callable[[Session, Plan, Report], None], merge: bool, in_history: bool, base: str | None, directory: str
) -> None:
    def in_session(session: Session) -> None:
        require_work_tree(session.repo)
        plan = Plan(session.repo)
        with one_at_a_time(session.repo):
            report = audit_in(session, Request()) if in_history else Workspace(session, base).report(merge=merge)
            work(session, plan, report)
            tell(*plan.carry_out())

    with_session(directory, in_session)
