"""The `review` command."""

from __future__ import annotations

from typing import Any

import click

import recursive_gate
from recursive_gate.cli.output import write_report
from recursive_gate.cli.subcommands.check import check


@click.command(params=check.params)
def review(directory: str, format_: str, output: str | None, verbose: bool, **options: Any) -> int:
    """Show a reviewer what was asked, what was done, and what was not.

    It takes the options of check, and exits as check would.

    \b
    Examples:
      recursive-gate review
      recursive-gate review --base main --head HEAD --merge --format markdown
    """
    report = recursive_gate.check(directory, **options)
    # For this command, plain text means the brief for reviewers, not the list of findings.
    if format_ == "text":
        format_ = "brief"
    return write_report(report, format_, output, verbose)
