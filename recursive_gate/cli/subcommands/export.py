"""`export`."""

from __future__ import annotations

import json
from contextlib import nullcontext

import click

from recursive_gate.cli.boundary import say, warn
from recursive_gate.cli.options import in_directory, progress_line, with_cache, with_output
from recursive_gate.cli.output import output_file
from recursive_gate.store.session import Session, with_session
from recursive_gate.wording import count


@click.command()
@click.argument("revision", metavar="[REV]", default="HEAD")
@click.option("--run", metavar="ID", help="Only this run.")
@click.option("--include-waived", is_flag=True, help="Also runs whose only errors are waived.")
@with_output
@with_cache
@in_directory
def export(
    revision: str, run: str | None, include_waived: bool, output: str | None, cache: bool, directory: str
) -> None:
    """Write a JSON line for each finished run that has no error.

    \b
    Examples:
      recursive-gate export > runs.jsonl
      recursive-gate export v1.0 --run 07-login
    """
    from recursive_gate.api.audit import AuditRequest, audit_in
    from recursive_gate.views.export import LeftOut
    from recursive_gate.views.export import export as lines_of

    if ".." in revision:
        raise click.UsageError("export vouches for a run's whole history, so it takes one revision, not a range")

    def work(session: Session) -> None:
        with progress_line() as progress:
            report = audit_in(session, AuditRequest(revision, run=run, stories=True, progress=progress, runs_only=True))
        written = 0
        with output_file(output) if output and output != "-" else nullcontext() as file:
            for line in lines_of(session, report, include_waived=include_waived):
                if isinstance(line, LeftOut):
                    warn(f"left out {line.run}: {line.why}")
                elif (file.write if file else say)(json.dumps(line) + "\n"):
                    written += 1
                else:
                    return
        warn(f"exported {written} of {count(len(report.stories), 'run')}")

    with_session(directory, work, cache=cache)
