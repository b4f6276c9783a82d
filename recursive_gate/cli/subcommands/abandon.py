"""The `abandon` command."""

from __future__ import annotations

import click

from recursive_gate.author.abandon import abandon as plan_abandon
from recursive_gate.author.disk import WritePlan
from recursive_gate.cli.options import base_option, directory_option
from recursive_gate.cli.writing import plan_and_write
from recursive_gate.gate.report import Report
from recursive_gate.views.workspace import Workspace


@click.command()
@click.argument("run")
@click.option("-m", "--message", required=True, help="Why the run will not be finished.")
@base_option
@directory_option
def abandon(run: str, message: str, base: str | None, directory: str) -> None:
    """Record that a run will not be finished.

    RUN is its id, its number or its folder. Its locks hold, it covers no more code, and it can be
    archived.

    \b
    Examples:
      recursive-gate abandon 07-login --message "The feature was cancelled."
    """
    if not message.strip():
        raise click.BadParameter("say why, for whoever reads the record", param_hint="--message")

    def planner(workspace: Workspace, plan: WritePlan, repo_path: str) -> Report | None:
        name = repo_path if workspace.runs_named(repo_path) else run
        return plan_abandon(workspace, plan, name, message.strip())

    plan_and_write(directory, base, run, planner)
