"""The `waive` command."""

from __future__ import annotations

import click

from recursive_gate.api.audit import AuditRequest, audit_in
from recursive_gate.author import waivers
from recursive_gate.author.disk import WritePlan, exclusive_writer
from recursive_gate.author.signing import Signer
from recursive_gate.author.waiver_branch import commit_waivers_to_branch
from recursive_gate.cli.boundary import print_lines
from recursive_gate.cli.options import base_option, complete_from, directory_option, paths_argument
from recursive_gate.cli.waiving import (
    audit_option,
    expires_option,
    validate_reason,
    workflow_lint_notes,
)
from recursive_gate.policy.config import Waiver
from recursive_gate.repo.snapshot import require_work_tree
from recursive_gate.rules.catalog import RULES, require_rule
from recursive_gate.rules.finding import Finding
from recursive_gate.store.session import Session, with_session
from recursive_gate.views.approvals import unlanded_workspace
from recursive_gate.views.workspace import Workspace, to_repo_path


@click.command()
@click.argument("rule", shell_complete=complete_from(RULES))
@paths_argument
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
@directory_option
def waive(
    rule: str,
    paths: tuple[str, ...],
    reason: str,
    expires: str,
    key: str | None,
    branch: str | None,
    in_history: bool,
    base: str | None,
    directory: str,
) -> None:
    """Accept a rule's findings for some files, as those files are now.

    A waiver for a new error counts once it has landed on the default branch, or at once if an approver signs it.

    \b
    Examples:
      recursive-gate waive locked-edited RUN/02-to-be-plan.md --reason "Removes a leaked token" --branch redact
      recursive-gate waive diff-no-run src/app.py src/db.py --reason "Hotfix for the outage" --key ~/.ssh/approver
    """  # noqa: E501
    require_rule(rule)

    def write_waivers(session: Session) -> None:
        require_work_tree(session.repo)
        with exclusive_writer(session.repo):
            # A signature and a new branch both depend on the branch that the change will land on.
            if key is None and branch is None:
                workspace = Workspace(session, base)
            else:
                workspace = unlanded_workspace(session, base)

            if in_history:
                report = audit_in(session, AuditRequest())
            else:
                report = workspace.report(merge=True)
            findings = []
            for path in dict.fromkeys(to_repo_path(session, directory, path) for path in paths):
                findings += waivers.findings_to_waive(report, rule, path)
            new_waivers = waivers.waivers_for(findings, reason, expires)

            if key is not None:
                signer = Signer(workspace, key, directory)
                new_waivers = _signed(workspace, new_waivers, findings, signer, in_history)
                print_lines(f"signed by {signer.name}", *signer.caveats())

            if branch is None:
                plan = WritePlan(session.repo)
                base_policy = session.lenient_policy(
                    session.commit_snapshot(workspace.range.fork.tip)
                )
                waivers.waive(plan, report, findings, new_waivers, base_policy.waivers)
                print_lines(*plan.apply_writes(), *workflow_lint_notes(workspace))
            else:
                print_lines(
                    *commit_waivers_to_branch(session, workspace.range.fork, branch, new_waivers)
                )

    with_session(directory, write_waivers)


def _signed(
    workspace: Workspace,
    unsigned: list[Waiver],
    findings: list[Finding],
    signer: Signer,
    in_history: bool,
) -> list[Waiver]:
    """Return the waivers with signatures. Each is for the finding at the same index."""
    signed = []
    for waiver, finding in zip(unsigned, findings, strict=True):
        base = workspace.range.fork.tip
        if in_history and finding.commit:
            base = workspace.session.repo.objects.commit(finding.commit).first_parent
        signed.append(waivers.with_signature(waiver, finding, base, signer))
    return signed
