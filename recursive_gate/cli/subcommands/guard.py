"""The `guard` command, which agents call before they use a tool."""

from __future__ import annotations

import click

from recursive_gate.cli.options import directory_option


@click.command()
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=click.Path(readable=False))
@directory_option
def guard(paths: tuple[str, ...], directory: str) -> int:
    """Refuse an agent's edit of a locked document.

    With no PATH, reads the before-tool event of Claude Code, Codex, Cursor, Copilot or Gemini CLI on standard input,
    and also refuses a shell command that skips the hooks. Exit 2 means "refuse".

    \b
    Examples:
      recursive-gate guard .recursive/run/07-login/02-to-be-plan.md
      recursive-gate guard < event.json
    """  # noqa: E501
    # Imported here, so that `--help` and completion stay fast. The body is in a module of its own
    # because `__main__.py` calls it without loading click when there are no options.
    from recursive_gate.cli.guarding import guard_paths

    return guard_paths(paths, directory)
