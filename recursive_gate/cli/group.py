"""The top-level `recursive-gate` command, which finds and runs a subcommand."""

from __future__ import annotations

import os
from importlib import import_module

import click

from recursive_gate.cli.boundary import PASSED
from recursive_gate.version import __version__

_SUBCOMMANDS_FOLDER = os.path.join(os.path.dirname(__file__), "subcommands")
_MAX_SUMMARY_LENGTH = 100

# The sections of `--help`, with the everyday commands first.
COMMANDS_BY_TASK = {
    "Everyday work": ("status", "check", "lock", "addendum", "restore", "explain"),
    "Review and approve": ("review", "trace", "approve", "waive"),
    "Look back": ("why", "show", "log", "audit", "export"),
    "End a run": ("archive", "abandon"),
    "Set up": ("init", "doctor", "baseline", "completion"),
    "Called by hooks": ("hook", "guard"),
}


class _LazyGroup(click.Group):
    """A group that imports a subcommand only when it is used, so that the hooks start fast."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        names = []
        for filename in os.listdir(_SUBCOMMANDS_FOLDER):
            if not filename.startswith(("_", ".")):
                names.append(filename.removesuffix(".py"))
        return sorted(names)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        module = import_module(f"recursive_gate.cli.subcommands.{cmd_name}")
        command: click.Command = getattr(module, cmd_name)
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        name_width = max(map(len, self.list_commands(ctx)))
        for task, names in COMMANDS_BY_TASK.items():
            rows = []
            for name in names:
                command = self.get_command(ctx, name)
                assert command, f"there is no command {name}"
                rows.append(
                    (name.ljust(name_width), command.get_short_help_str(_MAX_SUMMARY_LENGTH))
                )
            with formatter.section(task):
                formatter.write_dl(rows)


@click.group(
    cls=_LazyGroup,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, prog_name="recursive-gate")
@click.option("-C", "directory", metavar="DIR", default=".", help="Run as if started in DIR.")
@click.pass_context
def cli(ctx: click.Context, directory: str) -> None:
    """Holds coding agents to a document-first workflow.

    Exit 0: passed. Exit 1: an error was found, or the command refused. Exit 2: it could not run.

    \b
    Examples:
      recursive-gate init
      recursive-gate check
      recursive-gate audit --format html --output audit.html
    """
    # A subcommand's own -C is relative to this one. See `options.py`.
    ctx.obj = directory


def dispatch() -> int:
    """Run the command that `sys.argv` names, and return its exit code."""
    # Outside standalone mode, click leaves exceptions and exiting to `boundary.py`.
    try:
        exit_code: int | None = cli.main(
            prog_name="recursive-gate", standalone_mode=False, windows_expand_args=False
        )
    except click.Abort:
        raise KeyboardInterrupt from None
    except click.ClickException as error:
        error.show()
        return error.exit_code
    return exit_code or PASSED
