"""The `baseline` command."""

from __future__ import annotations

import click

from recursive_gate.api.audit import AuditRequest, audit_in
from recursive_gate.author import waivers
from recursive_gate.author.disk import WritePlan, exclusive_writer
from recursive_gate.cli.boundary import print_lines
from recursive_gate.cli.options import base_option, directory_option
from recursive_gate.cli.waiving import audit_option, expires_option, validate_reason
from recursive_gate.repo.snapshot import require_work_tree
from recursive_gate.store.session import Session, with_session
from recursive_gate.views.workspace import Workspace


@click.command()
@click.option(
    "--reason", default=waivers.BASELINE_REASON, callback=validate_reason, help="Why, for the file."
)
@expires_option
@audit_option
@base_option
@directory_option
def baseline(reason: str, expires: str, in_history: bool, base: str | None, directory: str) -> None:
    """Waive the errors that were there before this change.

    \b
    Examples:
      recursive-gate baseline
      recursive-gate baseline --audit --reason "Reviewed in the March audit"
    """

    def write_waivers(session: Session) -> None:
        require_work_tree(session.repo)
        plan = WritePlan(session.repo)
        with exclusive_writer(session.repo):
            if in_history:
                report = audit_in(session, AuditRequest())
            else:
                report = Workspace(session, base).report()
            waivers.baseline(plan, report, reason, expires)
            print_lines(*plan.apply_writes())

    with_session(directory, write_waivers)
