"""The `explain` command."""

from __future__ import annotations

import click

from recursive_gate.cli.boundary import write_stdout
from recursive_gate.cli.options import complete_from
from recursive_gate.rules.catalog import RULES, require_rule


@click.command()
@click.argument("rule", required=False, shell_complete=complete_from(RULES))
def explain(rule: str | None) -> None:
    """Show a rule's manual page, or list the rules.

    \b
    Examples:
      recursive-gate explain
      recursive-gate explain locked-edited
    """
    # Imported here, so that `--help` and completion stay fast.
    from recursive_gate.rules import manual

    if rule:
        write_stdout(manual.page(require_rule(rule).id))
    else:
        write_stdout(manual.index())
