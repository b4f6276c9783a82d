"""`baseline`."""

from __future__ import annotations

import click

from recursive_gate.api.audit import AuditRequest, audit_in
from recursive_gate.author import waivers
from recursive_gate.author.disk import Plan, one_at_a_time
from recursive_gate.cli.boundary import tell
from recursive_gate.cli.options import in_directory, with_base
from recursive_gate.cli.waiving import require_reason, with_expiry, with_history
from recursive_gate.repo.snapshot import require_work_tree
from recursive_gate.store.session import Session, with_session
from recursive_gate.views.workspace import Workspace


@click.command()
@click.option("--reason", default=waivers.BASELINE_REASON, callback=require_reason, help="Why, for the file.")
@with_expiry
@with_history
@with_base
@in_directory
def baseline(reason: str, expires: str, in_history: bool, base: str | None, directory: str) -> None:
    """Waive every present error that also holds at the base.

    \b
    Examples:
      recursive-gate baseline
      recursive-gate baseline --audit --reason "Reviewed in the March audit"
    """

    def work(session: Session) -> None:
        require_work_tree(session.repo)
        plan = Plan(session.repo)
        with one_at_a_time(session.repo):
            report = audit_in(session, AuditRequest()) if in_history else Workspace(session, base).report()
            waivers.baseline(plan, report, reason, expires)
            tell(*plan.carry_out())

    with_session(directory, work)
