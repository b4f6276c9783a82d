"""`explain`."""

from __future__ import annotations

import click

from recursive_gate.cli.boundary import say
from recursive_gate.cli.options import completing
from recursive_gate.rules.catalog import RULES, require_rule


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
