"""The command group."""

from __future__ import annotations

import os
from importlib import import_module

import click

from recursive_gate.cli.boundary import PASSED
from recursive_gate.version import __version__

_FOLDER = os.path.join(os.path.dirname(__file__), "subcommands")


class _Commands(click.Group):
    """Imports a command only when it is used."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(file.removesuffix(".py") for file in os.listdir(_FOLDER) if not file.startswith(("_", ".")))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = getattr(import_module(f"recursive_gate.cli.subcommands.{cmd_name}"), cmd_name)
        return command


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__, prog_name="recursive-gate")
@click.option("-C", "directory", metavar="DIR", default=".", help="Run as if started in DIR.")
@click.pass_context
def cli(ctx: click.Context, directory: str) -> None:
    """Holds coding agents to a document-first workflow.

    Exit 0: no error. Exit 1: an error, or a refusal. Exit 2: no verdict.

    \b
    Examples:
      recursive-gate init
      recursive-gate check
      recursive-gate audit --format html --output audit.html
    """
    ctx.obj = directory


def dispatch() -> int:
    try:
        code: int | None = cli.main(prog_name="recursive-gate", standalone_mode=False, windows_expand_args=False)
    except click.Abort:
        raise KeyboardInterrupt from None
    except click.ClickException as error:
        error.show()
        return error.exit_code
    return code or PASSED
