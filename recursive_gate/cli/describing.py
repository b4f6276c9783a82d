"""`status`, `log`, `export`, `explain` and `completion`."""

from __future__ import annotations

import json
from contextlib import nullcontext

import click

from recursive_gate.cli.boundary import say, wants_colour, warn
from recursive_gate.cli.options import completing, in_directory, progress_line, text_or_json, with_cache, with_output
from recursive_gate.gate.session import Session, with_session
from recursive_gate.report import Style
from recursive_gate.rules.catalog import RULES, require_rule
from recursive_gate.rules.wording import count


@click.command()
@click.argument("run", required=False)
@click.option("-a", "--all", "everything", is_flag=True, help="List every run, however many there are.")
@text_or_json
@with_cache
@in_directory
def status(run: str | None, everything: bool, format_: str, cache: bool, directory: str) -> None:
    """Show the runs by phase, each with its next step.

    \b
    Examples:
      recursive-gate status
      recursive-gate status 07-login
    """
    from recursive_gate.gate.status import status as standings
    from recursive_gate.report import board

    runs = with_session(directory, lambda session: standings(session, run), cache=cache)
    style = Style(wants_colour(), everything)
    say(board.render_json(runs) if format_ == "json" else board.render_text(runs, style, detailed=run is not None))


@click.command()
@click.argument("path", type=click.Path(readable=False))
@text_or_json
@in_directory
def log(path: str, format_: str, directory: str) -> None:
    """Show one document's chain of custody.

    \b
    Examples:
      recursive-gate log .recursive/run/07-login/02-to-be-plan.md
    """
    from recursive_gate.gate.custody import custody
    from recursive_gate.gate.workspace import from_top
    from recursive_gate.report import chain

    found = with_session(directory, lambda session: custody(session, from_top(session, directory, path)))
    say(chain.render_json(found) if format_ == "json" else chain.render_text(found, Style(wants_colour())))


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
    from recursive_gate.gate.audit import Request, audit_in
    from recursive_gate.gate.export import LeftOut
    from recursive_gate.gate.export import export as lines_of

    if ".." in revision:
        raise click.UsageError("export vouches for a run's whole history, so it takes one revision, not a range")

    def work(session: Session) -> None:
        with progress_line() as progress:
            report = audit_in(session, Request(revision, run=run, stories=True, progress=progress))
        written = 0
        with open(output, "w", encoding="ascii") if output and output != "-" else nullcontext() as file:
            for line in lines_of(session, report, include_waived=include_waived):
                if isinstance(line, LeftOut):
                    warn(f"left out {line.run}: {line.why}")
                elif (file.write if file else say)(json.dumps(line) + "\n"):
                    written += 1
                else:
                    return
        warn(f"exported {written} of {count(len(report.stories), 'run')}")

    with_session(directory, work, cache=cache)


@click.command()
@click.argument("rule", required=False, shell_complete=completing(RULES))
def explain(rule: str | None) -> None:
    """Show a rule's manual page, or list the rules.

    \b
    Examples:
      recursive-gate explain
      recursive-gate explain locked-edited
    """
    from recursive_gate.rules import manual

    say(manual.page(require_rule(rule).id) if rule else manual.index())


@click.command()
@click.argument("shell", type=click.Choice(("bash", "zsh", "fish")))
@click.pass_context
def completion(ctx: click.Context, shell: str) -> None:
    """Print the script for shell completion.

    \b
    Examples:
      eval "$(recursive-gate completion bash)"
      recursive-gate completion fish > ~/.config/fish/completions/recursive-gate.fish
    """
    from click.shell_completion import get_completion_class

    script = get_completion_class(shell)
    assert script
    say(script(ctx.find_root().command, {}, "recursive-gate", "_RECURSIVE_GATE_COMPLETE").source() + "\n")
