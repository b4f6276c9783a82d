"""Options and output that several commands share."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypeVar

import click

from recursive_gate.cli.boundary import FAILED, PASSED, say, wants_colour, warn
from recursive_gate.cli.output import output_file
from recursive_gate.report import FORMATS, Style, render
from recursive_gate.rules.catalog import GROUPS, RULES

if TYPE_CHECKING:
    from recursive_gate.gate.report import Report
    from recursive_gate.store.history import Progress

Command = TypeVar("Command", bound=Callable[..., Any])


def _together(*decorators: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def completing(choices: Iterable[str]) -> Callable[[click.Context, click.Parameter, str], list[str]]:
    return lambda ctx, param, typed: [choice for choice in choices if choice.startswith(typed)]


def _within_the_groups(ctx: click.Context, param: click.Parameter, directory: str | None) -> str:
    return os.path.join(ctx.obj or ".", directory) if directory else ctx.obj or "."


def _negated(ctx: click.Context, param: click.Parameter, given: bool) -> bool:
    """Versions of click disagree on what `flag_value=False` means."""
    return not given


in_directory = click.option(
    "-C", "directory", metavar="DIR", callback=_within_the_groups, help="Run as if started in DIR."
)
with_base = click.option(
    "--base", metavar="REV", help="Compare with the merge base of REV. Default: the default branch."
)
with_cache = click.option(
    "--no-cache", "cache", is_flag=True, callback=_negated, help="Neither read nor write the cache."
)
with_output = click.option("-o", "--output", type=click.Path(readable=False), metavar="FILE", help="Write to FILE.")
text_or_json = click.option(
    "--format", "format_", type=click.Choice(("text", "json")), default="text", help="The output's format."
)
_names = completing((*GROUPS, *RULES))
with_rules = _together(
    click.option("--strict", is_flag=True, help="Fail on warnings too."),
    click.option("--select", multiple=True, metavar="RULES", shell_complete=_names, help="Only these rules or groups."),
    click.option("--ignore", multiple=True, metavar="RULES", shell_complete=_names, help="Not these rules or groups."),
    click.option("--policy-from", metavar="REV", help="Trust the configuration and waivers of REV alone."),
    click.option("-v", "--verbose", is_flag=True, help="List every finding in full."),
    with_cache,
    in_directory,
)
with_format = _together(
    click.option("--format", "format_", type=click.Choice(FORMATS), default="text", help="The report's format."),
    with_output,
)


def publish(report: Report, format_: str = "text", output: str | None = None, verbose: bool = False) -> int:
    if output is None or output == "-":
        say(render(report, format_, Style(wants_colour(), verbose)))
    else:
        from recursive_gate.report.summary import headline

        rendered = render(report, format_, Style(verbose=verbose))
        with output_file(output) as file:
            file.write(rendered)
        warn(f"{headline(report)}; the report is in {output}")
    return PASSED if report.ok else FAILED


@contextmanager
def progress_line() -> Iterator[Progress | None]:
    """Shown on a terminal only, and wiped afterwards."""
    if not sys.stderr.isatty():
        yield None
        return
    shown = 0.0

    def show(stage: str, done: int, total: int) -> None:
        nonlocal shown
        if time.monotonic() - shown > 0.1:
            shown = time.monotonic()
            print(f"\r{stage}: {done:,} of {total:,}".ljust(50), end="", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        print("\r" + " " * 50 + "\r", end="", file=sys.stderr, flush=True)
