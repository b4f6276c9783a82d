"""The click options and arguments that several commands share."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import click

from recursive_gate.report import FORMATS
from recursive_gate.rules.catalog import GROUPS, RULES

_CommandFunction = TypeVar("_CommandFunction", bound=Callable[..., Any])
_Completer = Callable[[click.Context, click.Parameter, str], list[str]]


def _combine(*decorators: Callable[[Any], Any]) -> Callable[[_CommandFunction], _CommandFunction]:
    """Return one decorator that acts like `decorators` written one above the other."""

    def decorate(function: _CommandFunction) -> _CommandFunction:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return decorate


def complete_from(choices: Iterable[str]) -> _Completer:
    """Return a `shell_complete` callback that offers these choices."""

    def complete(ctx: click.Context, param: click.Parameter, prefix: str) -> list[str]:
        return [choice for choice in choices if choice.startswith(prefix)]

    return complete


def _resolve_directory(ctx: click.Context, param: click.Parameter, directory: str | None) -> str:
    """Join a subcommand's -C to the group's: `recursive-gate -C a check -C b` runs in a/b."""
    group_directory: str = ctx.obj or "."
    if not directory:
        return group_directory
    return os.path.join(group_directory, directory)


def _negate_flag(ctx: click.Context, param: click.Parameter, is_given: bool) -> bool:
    # `flag_value=False` should do this, but versions of click disagree on what it means.
    return not is_given


path_argument = click.argument("path", type=click.Path(readable=False))
paths_argument = click.argument(
    "paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(readable=False)
)

directory_option = click.option(
    "-C", "directory", metavar="DIR", callback=_resolve_directory, help="Run as if started in DIR."
)

base_option = click.option(
    "--base", metavar="REV", help="Compare with the merge base of REV. Default: the default branch."
)

cache_option = click.option(
    "--no-cache",
    "cache",
    is_flag=True,
    callback=_negate_flag,
    help="Neither read nor write the cache.",
)

output_option = click.option(
    "-o", "--output", type=click.Path(readable=False), metavar="FILE", help="Write to FILE."
)

text_or_json_option = click.option(
    "--format",
    "format_",
    type=click.Choice(("text", "json")),
    default="text",
    help="The output's format.",
)

_complete_rule_or_group = complete_from((*GROUPS, *RULES))

# The options of every command that applies the rules and gives a verdict.
verdict_options = _combine(
    click.option("--strict", is_flag=True, help="Fail on warnings too."),
    click.option(
        "--select",
        multiple=True,
        metavar="RULES",
        shell_complete=_complete_rule_or_group,
        help="Only these rules or groups.",
    ),
    click.option(
        "--ignore",
        multiple=True,
        metavar="RULES",
        shell_complete=_complete_rule_or_group,
        help="Not these rules or groups.",
    ),
    click.option(
        "--policy-from", metavar="REV", help="Trust the configuration and waivers of REV alone."
    ),
    click.option("-v", "--verbose", is_flag=True, help="List every finding in full."),
    cache_option,
    directory_option,
)

# The options that say in which format a report is written, and where.
report_options = _combine(
    click.option(
        "--format",
        "format_",
        type=click.Choice(FORMATS),
        default="text",
        help="The report's format.",
    ),
    output_option,
)
