"""The `audit` command."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

import click

import recursive_gate
from recursive_gate.cli.options import report_options, verdict_options
from recursive_gate.cli.output import progress_line, write_report
from recursive_gate.report import FORMATS_WITH_REVIEW
from recursive_gate.store import lookahead

if TYPE_CHECKING:
    from recursive_gate.gate.report import Report


@click.command()
@click.argument("revisions", metavar="[REV | A..B]", default="HEAD")
@click.option("--run", metavar="ID", help="Only findings about this run.")
@click.option(
    "--since", metavar="DATE", help="Only findings introduced on or after this day (YYYY-MM-DD)."
)
@report_options
@verdict_options
def audit(
    directory: str, revisions: str, format_: str, output: str | None, verbose: bool, **options: Any
) -> int:
    """Check every commit in history, or in a range.

    \b
    Examples:
      recursive-gate audit
      recursive-gate audit v1.0..main --run 07-login
      recursive-gate audit --format html --output audit.html
    """
    # Start the second process first, so that it loads while this one imports the rest.
    lookahead.warm_up()

    with progress_line() as progress:
        report = recursive_gate.audit(
            directory,
            revisions,
            stories=format_ == "html",
            review=format_ in FORMATS_WITH_REVIEW,
            progress=progress,
            **options,
        )
    if not report.compared.runs:
        report = _explain_why_no_runs(report, directory, cache=options["cache"])
    return write_report(report, format_, output, verbose)


def _explain_why_no_runs(report: Report, directory: str, cache: bool) -> Report:
    """Return the report with notes on why the audit may have found no run."""
    # Imported here, so that they load after the second process has started.
    from recursive_gate.store.session import with_session
    from recursive_gate.store.workflows import empty_audit_notes

    find_notes = partial(empty_audit_notes, tip=report.compared.head_commit)
    notes = with_session(directory, find_notes, cache=cache)
    return report._replace(notes=(*report.notes, *notes))
