"""The `trace` command."""

from __future__ import annotations

import click

from recursive_gate.cli.boundary import wants_colour, write_stdout
from recursive_gate.cli.options import cache_option, directory_option, output_option
from recursive_gate.cli.output import output_file
from recursive_gate.report import Style
from recursive_gate.store.session import with_session


@click.command()
@click.argument("run", required=False)
@click.option("--head", metavar="REV", help="Read this commit, and not the working tree.")
@click.option(
    "--format",
    "format_",
    type=click.Choice(("text", "json", "markdown")),
    default="text",
    help="The output's format.",
)
@click.option("-v", "--verbose", is_flag=True, help="Give every title, reason and path in full.")
@output_option
@cache_option
@directory_option
def trace(
    run: str | None,
    head: str | None,
    format_: str,
    verbose: bool,
    output: str | None,
    cache: bool,
    directory: str,
) -> None:
    """Show what became of each requirement, with its code and evidence.

    \b
    Examples:
      recursive-gate trace 07-login
      recursive-gate trace --head v1.0 --format markdown -o requirements.md
    """
    # Imported here, so that `--help` and completion stay fast.
    from recursive_gate.report.trace import render_json, render_markdown, render_text
    from recursive_gate.views.trace import trace_runs

    result = with_session(directory, lambda session: trace_runs(session, run, head), cache=cache)
    to_stdout = output is None or output == "-"
    if format_ == "json":
        rendered = render_json(result)
    elif format_ == "markdown":
        rendered = render_markdown(result)
    else:
        rendered = render_text(result, Style(to_stdout and wants_colour(), verbose))

    if to_stdout:
        write_stdout(rendered)
    else:
        with output_file(str(output)) as file:
            file.write(rendered)
