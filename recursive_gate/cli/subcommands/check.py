"""The `check` command."""

from __future__ import annotations

from typing import Any

import click

import recursive_gate
from recursive_gate.cli.options import base_option, report_options, verdict_options
from recursive_gate.cli.output import write_report
from recursive_gate.report import FORMATS_WITH_REVIEW


@click.command()
@click.option("--staged", is_flag=True, help="Check the staged changes, as the commit hook does.")
@base_option
@click.option("--head", metavar="REV", help="Check this commit, not the working tree.")
@click.option("--merge", is_flag=True, help="Check it as a merge: only locked file lists count.")
@click.option("--steps", is_flag=True, help="Check each first-parent commit by itself.")
@report_options
@verdict_options
def check(directory: str, format_: str, output: str | None, verbose: bool, **options: Any) -> int:
    """Check the working tree, the staged changes or a commit.

    \b
    Examples:
      recursive-gate check
      recursive-gate check --staged
      recursive-gate check --base main --head HEAD --merge
      recursive-gate check --base main --head develop --merge --steps
    """
    if not options["cache"]:
        # Without the cache every document must be parsed, so start the second process early.
        # It is imported here, since a check with the cache seldom needs it.
        from recursive_gate.store import lookahead

        lookahead.warm_up()

    # The remaining options have the names of the Python API's keyword arguments.
    report = recursive_gate.check(directory, review=format_ in FORMATS_WITH_REVIEW, **options)
    return write_report(report, format_, output, verbose)
