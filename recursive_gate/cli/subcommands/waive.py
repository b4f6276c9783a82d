"""`waive`."""

from __future__ import annotations

import click

from recursive_gate.api.audit import AuditRequest, audit_in
from recursive_gate.author import waivers
from recursive_gate.author.disk import Plan, one_at_a_time
from recursive_gate.author.signing import Signer
from recursive_gate.author.waiver_branch import commit_apart
from recursive_gate.cli.boundary import tell
from recursive_gate.cli.options import completing, in_directory, with_base
from recursive_gate.cli.waiving import note_on_lint, require_reason, with_expiry, with_history
from recursive_gate.repo.snapshot import require_work_tree
from recursive_gate.rules.catalog import RULES, require_rule
from recursive_gate.store.session import Session, with_session
from recursive_gate.views.approvals import about_to_land
from recursive_gate.views.workspace import Workspace, from_top


@click.command()
@click.argument("rule", shell_complete=completing(RULES))
@click.argument("path", type=click.Path(readable=False))
@click.option("--reason", required=True, callback=require_reason, help="Why, for whoever reviews the waiver.")
@with_expiry
@click.option(
    "--key",
    metavar="[FILE]",
    is_flag=False,
    flag_value="",
    help="Sign it as an approver, with this SSH key or with git's user.signingKey.",
)
@click.option("--branch", metavar="NAME", help="Commit it alone to this new branch, which starts from the base.")
@with_history
@with_base
@in_directory
def waive(
    rule: str,
    path: str,
    reason: str,
    expires: str,
    key: str | None,
    branch: str | None,
    in_history: bool,
    base: str | None,
    directory: str,
) -> None:
    """Waive one finding as it stands in the working tree.

    A waiver for a new fault counts once it has landed on the default branch, or at once if an approver signs it.

    \b
    Examples:
      recursive-gate waive locked-edited RUN/02-to-be-plan.md --reason "Removes a leaked token" --branch redact
      recursive-gate waive diff-no-run src/app.py --reason "Hotfix for the outage" --key ~/.ssh/approver
    """
    require_rule(rule)

    def work(session: Session) -> None:
        require_work_tree(session.repo)
        with one_at_a_time(session.repo):
            workspace = Workspace(session, base) if key is None and branch is None else about_to_land(session, base)
            report = audit_in(session, AuditRequest()) if in_history else workspace.report(merge=True)
            findings = waivers.findings_on(report, rule, from_top(session, directory, path))
            new = waivers.waivers_for(findings, reason, expires)
            if key is not None:
                signer = Signer(workspace, key, directory)
                new = [waivers.signed(waiver, signer) for waiver in new]
                tell(f"signed by {signer.name}", *signer.caveats())
            if branch is None:
                plan = Plan(session.repo)
                waivers.waive(plan, report, findings, new)
                tell(*plan.carry_out(), *note_on_lint(workspace))
            else:
                tell(*commit_apart(session, workspace.range.fork, branch, new))

    with_session(directory, work)
