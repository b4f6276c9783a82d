"""The `export` command."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click

from recursive_gate.cli.boundary import print_to_stderr, write_stdout
from recursive_gate.cli.options import cache_option, directory_option, output_option
from recursive_gate.cli.output import output_file, progress_line
from recursive_gate.store.session import Session, with_session
from recursive_gate.wording import count


@click.command()
@click.argument("revision", metavar="[REV]", default="HEAD")
@click.option("--run", metavar="ID", help="Only this run.")
@click.option("--include-waived", is_flag=True, help="Also runs whose only errors are waived.")
@output_option
@cache_option
@directory_option
def export(
    revision: str,
    run: str | None,
    include_waived: bool,
    output: str | None,
    cache: bool,
    directory: str,
) -> None:
    """Write a JSON line for each finished run that has no error.

    \b
    Examples:
      recursive-gate export > runs.jsonl
      recursive-gate export v1.0 --run 07-login
    """
    # Imported here, so that `--help` and completion stay fast.
    from recursive_gate.api.audit import AuditRequest, audit_in
    from recursive_gate.views.export import SkippedRun, export_runs

    if ".." in revision:
        raise click.UsageError(
            "export vouches for a run's whole history, so it takes one revision, not a range"
        )

    def write_runs(session: Session) -> None:
        with progress_line() as progress:
            request = AuditRequest(
                revision, run=run, stories=True, progress=progress, runs_only=True
            )
            report = audit_in(session, request)

        exported = 0
        with _open_output(output) as write:
            for item in export_runs(session, report, revision, include_waived=include_waived):
                if isinstance(item, SkippedRun):
                    print_to_stderr(f"left out {item.run}: {item.reason}")
                    continue
                if not write(json.dumps(item) + "\n"):
                    return
                exported += 1
        print_to_stderr(f"exported {exported} of {count(len(report.stories), 'run')}")

    with_session(directory, write_runs, cache=cache)


@contextmanager
def _open_output(output: str | None) -> Iterator[Callable[[str], int]]:
    """Yield a function that writes a line, and returns a false value once the reader has gone."""
    if not output or output == "-":
        yield write_stdout
    else:
        with output_file(output) as file:
            yield file.write
