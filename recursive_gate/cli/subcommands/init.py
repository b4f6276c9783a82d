"""The `init` command. Its questions and its work are in `recursive_gate.setup`."""

from __future__ import annotations

import sys

import click

from recursive_gate.cli.boundary import print_lines, print_to_stderr
from recursive_gate.cli.options import directory_option
from recursive_gate.cli.waiving import workflow_lint_notes
from recursive_gate.runs.layouts import ROLES
from recursive_gate.setup.agents import AGENTS
from recursive_gate.setup.command import run_init
from recursive_gate.setup.managers import Manager
from recursive_gate.setup.options import InitConsole, InitOptions
from recursive_gate.setup.source import find_source
from recursive_gate.store.session import Session, with_session


@click.command()
@click.option(
    "--hooks",
    type=click.Choice(("auto", *(manager.value for manager in Manager), "none")),
    default="auto",
    help=(
        "How to install the git hooks. "
        "Default: by the hook manager in use, else by pre-commit where that works."
    ),
)
@click.option("--ci/--no-ci", default=True, help="Write the GitHub workflow.")
@click.option(
    "--require-run",
    multiple=True,
    metavar="PATTERN",
    help="Code that may only change within a run.",
)
@click.option(
    "--preset",
    type=click.Choice(("default", "strict")),
    help="`strict` makes errors of more findings.",
)
@click.option(
    "--layout",
    "layouts",
    multiple=True,
    metavar="NAME",
    help="Also check this workflow, such as gsd or adr.",
)
@click.option(
    "--approver",
    "approvers",
    multiple=True,
    metavar="[NAME=]KEY.pub",
    help="Let this SSH key approve. Repeatable.",
)
@click.option(
    "--require-approval",
    "approval_roles",
    multiple=True,
    type=click.Choice(ROLES),
    metavar="ROLE",
    help="A phase that needs an approver's signature, such as plan or qa. Repeatable.",
)
@click.option(
    "--old-errors",
    type=click.Choice(("fail", "ignore")),
    help="`ignore` fails a change only for the errors that it brings.",
)
@click.option(
    "--baseline/--no-baseline", default=None, help="Waive the errors that are already there."
)
@click.option(
    "--agent",
    "agents",
    multiple=True,
    type=click.Choice(tuple(AGENTS)),
    help=(
        "Have this coding agent ask the gate before each edit or command, and before it finishes. "
        "Repeatable."
    ),
)
@click.option(
    "--guard/--no-guard",
    default=None,
    help="The same as --agent claude; or offer no agent's hooks.",
)
@click.option(
    "--source",
    metavar="URL@REV",
    help="The gate's repository, for pre-commit and CI. Default: where it was installed from.",
)
@click.option("--dry-run", is_flag=True, help="Show what would change, and write nothing.")
@directory_option
def init(
    hooks: str,
    ci: bool,
    require_run: tuple[str, ...],
    preset: str | None,
    layouts: tuple[str, ...],
    approvers: tuple[str, ...],
    approval_roles: tuple[str, ...],
    old_errors: str | None,
    baseline: bool | None,
    agents: tuple[str, ...],
    guard: bool | None,
    source: str | None,
    dry_run: bool,
    directory: str,
) -> None:
    """Set up hooks, CI, configuration and a note for agents.

    It keeps what those files hold, and can be run again. It asks questions only on a terminal.

    \b
    Examples:
      recursive-gate init --dry-run
      recursive-gate init --require-run 'src/**' --old-errors ignore --agent claude
    """
    options = InitOptions(
        hooks=hooks,
        ci=ci,
        require_run=require_run,
        preset=preset,
        layouts=layouts,
        approvers=approvers,
        approval_roles=approval_roles,
        baseline=baseline,
        old_errors=old_errors,
        agents=agents,
        guard=guard,
        source=find_source(source),
        dry_run=dry_run,
        directory=directory,
    )
    console = InitConsole(
        is_interactive=sys.stdin.isatty() and sys.stdout.isatty() and not dry_run,
        confirm=click.confirm,
        prompt=_prompt,
        tell=print_lines,
        warn=print_to_stderr,
    )

    def work(session: Session) -> None:
        run_init(session, options, console, workflow_lint_notes)

    with_session(directory, work, cache=False)


def _prompt(question: str) -> str:
    answer: str = click.prompt(question, default="", show_default=False)
    return answer
