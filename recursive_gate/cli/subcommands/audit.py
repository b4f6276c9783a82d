"""`audit`."""

from __future__ import annotations

from functools import partial
from typing import Any

import click

import recursive_gate
from recursive_gate.cli.options import progress_line, publish, with_format, with_rules
from recursive_gate.report import FORMATS_WITH_REVIEW
from recursive_gate.store import lookahead


@click.command()
@click.argument("revisions", metavar="[REV | A..B]", default="HEAD")
@click.option("--run", metavar="ID", help="Only findings about this run.")
@click.option("--since", metavar="DATE", help="Only findings brought on or after this day (YYYY-MM-DD).")
@with_format
@with_rules
def audit(directory: str, revisions: str, format_: str, output: str | None, verbose: bool, **options: Any) -> int:
    """Judge every commit of history, or of a range.

    \b
    Examples:
      recursive-gate audit
      recursive-gate audit v1.0..main --run 07-login
      recursive-gate audit --format html --output audit.html
    """
    lookahead.warm_up()
    with progress_line() as progress:
        stories, review = format_ == "html", format_ in FORMATS_WITH_REVIEW
        report = recursive_gate.audit(
            directory, revisions, stories=stories, review=review, progress=progress, **options
        )
    if not report.compared.runs:
        from recursive_gate.store.session import with_session
        from recursive_gate.store.workflows import note_on_an_empty_audit

        explain = partial(note_on_an_empty_audit, tip=report.compared.head_commit)
        report = report._replace(notes=(*report.notes, *with_session(directory, explain, cache=options["cache"])))
    return publish(report, format_, output, verbose)
