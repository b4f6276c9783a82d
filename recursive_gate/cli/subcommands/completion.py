"""The `completion` command."""

from __future__ import annotations

import click

from recursive_gate.cli.boundary import write_stdout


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
    # Imported here, so that `--help` stays fast.
    from click.shell_completion import get_completion_class

    completion_class = get_completion_class(shell)
    assert completion_class
    root_command = ctx.find_root().command
    completer = completion_class(root_command, {}, "recursive-gate", "_RECURSIVE_GATE_COMPLETE")
    write_stdout(completer.source() + "\n")
