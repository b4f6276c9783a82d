"""The `waive` command."""

from __future__ import annotations

import click

from recursive_gate.api.audit import AuditRequest, audit_in
from recursive_gate.author import waivers
from recursive_gate.author.disk import Plan, one_at_a_time
from recursive_gate.author.signing import Signer
from recursive_gate.author.waiver_branch import commit_apart
from recursive_gate.cli.boundary import tell
from recursive_gate.cli.options import base_option, complete_from, in_directory, path_argument
from recursive_gate.cli.waiving import audit_option, expires_option, note_on_lint, validate_reason
from recursive_gate.repo.snapshot import require_work_tree
from recursive_gate.rules.catalog import RULES, require_rule
from recursive_gate.store.session import Session, with_session
from recursive_gate.views.approvals import about_to_land
from recursive_gate.views.workspace import Workspace, from_top


@click.command()
@click.argument("rule", shell_complete=complete_from(RULES))
@path_argument
@click.option(
    "--reason", required=True, callback=validate_reason, help="Why, for whoever reviews the waiver."
)
@expires_option
@click.option(
    "--key",
    metavar="[FILE]",
    # The value is optional: None without the option, and "" for a bare `--key`.
    is_flag=False,
    flag_value="",
    help="Sign it as an approver, with this SSH key or with git's user.signingKey.",
)
@click.option(
    "--branch",
    metavar="NAME",
    help="Commit it alone to this new branch, which starts from the base.",
)
@audit_option
@base_option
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
    """  # noqa: E501
    require_rule(rule)

    def write_waivers(session: Session) -> None:
        require_work_tree(session.repo)
        with one_at_a_time(session.repo):
            # A signature and a new branch both depend on the branch that the change will land on.
            if key is None and branch is None:
                workspace = Workspace(session, base)
            else:
                workspace = about_to_land(session, base)

            if in_history:
                report = audit_in(session, AuditRequest())
            else:
                report = workspace.report(merge=True)
            findings = waivers.findings_on(report, rule, from_top(session, directory, path))
            new_waivers = waivers.waivers_for(findings, reason, expires)

            if key is not None:
                signer = Signer(workspace, key, directory)
                new_waivers = [waivers.signed(waiver, signer) for waiver in new_waivers]
                tell(f"signed by {signer.name}", *signer.caveats())

            if branch is None:
                plan = Plan(session.repo)
                waivers.waive(plan, report, findings, new_waivers)
                tell(*plan.carry_out(), *note_on_lint(workspace))
            else:
                tell(*commit_apart(session, workspace.range.fork, branch, new_waivers))

    with_session(directory, write_waivers)
