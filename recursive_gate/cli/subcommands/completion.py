"""`completion`."""

from __future__ import annotations

import click

from recursive_gate.cli.boundary import say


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
