"""The `approve` command."""

from __future__ import annotations

import click

from recursive_gate.author.approve import approve as plan_approval
from recursive_gate.author.disk import WritePlan, exclusive_writer
from recursive_gate.author.signing import Signer
from recursive_gate.cli.boundary import is_interactive, print_lines, wants_colour, write_stdout
from recursive_gate.cli.options import base_option, directory_option
from recursive_gate.errors import Refusal
from recursive_gate.model.approval import ApprovalState
from recursive_gate.report import approval_prompt
from recursive_gate.report.terminal import Palette
from recursive_gate.store.session import Session, with_session
from recursive_gate.views import approvals
from recursive_gate.views.approvals import ApprovalRequest
from recursive_gate.views.workspace import Workspace, to_repo_path


@click.command()
@click.argument("paths", metavar="[PATH|RUN]...", nargs=-1, type=click.Path(readable=False))
@click.option(
    "--key",
    metavar="FILE",
    type=click.Path(readable=False),
    help=(
        "A private SSH key, or the public half of one in ssh-agent. Default: git's user.signingKey."
    ),
)
@base_option
@directory_option
def approve(paths: tuple[str, ...], key: str | None, base: str | None, directory: str) -> None:
    """Sign documents as an approver. With no PATH, list what waits for that.

    A run's id or folder stands for all that waits in it. On a terminal it shows each document
    and, for tests and QA, the run's code, and then asks.

    \b
    Examples:
      recursive-gate approve
      recursive-gate approve RUN/02-to-be-plan.md --key ~/.ssh/approver
      recursive-gate approve 07-login --key ~/.ssh/approver
    """

    def sign_or_list(session: Session) -> None:
        workspace = approvals.unlanded_workspace(session, base)
        if not paths:
            _list_pending_approvals(workspace)
            return

        documents = []
        for path in paths:
            documents += _documents_to_sign(workspace, to_repo_path(session, directory, path), path)
        if not documents:
            return

        requests = []
        for document in dict.fromkeys(documents):
            requests.append(approvals.build_approval_request(workspace, document))
        signer = Signer(workspace, key or "", directory)
        for request in requests:
            _show_and_confirm(workspace, request)

        plan = WritePlan(session.repo)
        plan_approval(plan, requests, signer)
        with exclusive_writer(session.repo):
            print_lines(*plan.apply_writes())

    with_session(directory, sign_or_list)


def _documents_to_sign(workspace: Workspace, repo_path: str, as_typed: str) -> list[str]:
    """Return the document that an argument names, or those that wait in the run that it names."""
    if workspace.store.locator.locate(repo_path):
        return [repo_path]
    name = repo_path if workspace.runs_named(repo_path) else as_typed
    if not workspace.runs_named(name):
        return [repo_path]  # Building its request says what is wrong with it.

    run = workspace.find_run(name)
    pending = approvals.pending_approvals_in(workspace, run)
    if not pending:
        print_lines(f"nothing waits for approval in {run.id}, against {workspace.range.fork.label}")

    documents = []
    for approval in pending:
        if approval.state is ApprovalState.UNWRITTEN:
            print_lines(f"{approval.path} needs approval too, and is not ready to be signed")
        else:
            documents.append(approval.path)
    return documents


def _list_pending_approvals(workspace: Workspace) -> None:
    pending = approvals.pending_approvals(workspace)
    if pending:
        print_lines(*approval_prompt.pending_approval_lines(pending))
    elif workspace.policy.config.settings.require_approval:
        print_lines(
            f"nothing waits for approval in this change, against {workspace.range.fork.label}"
        )
    else:
        print_lines("nothing waits for approval: the configuration has no `require-approval`")


def _show_and_confirm(workspace: Workspace, request: ApprovalRequest) -> None:
    """Print what is about to be signed. On a terminal, show all of it, and raise on a "no"."""
    if not is_interactive():
        print_lines(*approval_prompt.request_summary_lines(request))
        return

    exhibits = approvals.read_approval_contents(workspace, request)
    lines = approval_prompt.request_contents_lines(request, exhibits, Palette(wants_colour()))
    write_stdout("".join(f"{line}\n" for line in lines))
    print_lines(*approval_prompt.request_summary_lines(request))
    if not click.confirm("Approve?"):
        raise Refusal("nothing was signed")
