"""The data behind `approve`: which documents need a signature, and what an approver signs."""

from __future__ import annotations

from typing import NamedTuple

from recursive_gate.approvals.approved_code import describe_code_for_statement
from recursive_gate.approvals.document_signatures import unsigned_approval, with_text_hashes
from recursive_gate.approvals.earlier_versions import was_finished
from recursive_gate.approvals.pull_requests import code_needing_approval
from recursive_gate.approvals.statements import ApprovalStatement
from recursive_gate.changes.branches import find_branch
from recursive_gate.errors import Refusal
from recursive_gate.files import Delta, net_change
from recursive_gate.gate.judge import Judgement, Options, judge
from recursive_gate.model.approval import CODE_ROLES, DocumentApproval, approval_role
from recursive_gate.runs.member import Member
from recursive_gate.runs.run import Run
from recursive_gate.store.patches import hunks
from recursive_gate.store.session import Session
from recursive_gate.views.members import read_text
from recursive_gate.views.workspace import Workspace
from recursive_gate.wording import command


class ApprovalRequest(NamedTuple):
    """What an approver is asked to sign for one document."""

    path: str
    signature: str  # The path of the signature file to write.
    statement: ApprovalStatement
    covers_code: bool  # Whether the signature also covers the run's code.
    code: tuple[Delta, ...]
    uncommitted: tuple[str, ...]  # The files of `code` that have uncommitted changes.
    base: str  # The name of the revision that the code is compared with.


class ApprovalContents(NamedTuple):
    """The texts that an approver reads before signing."""

    document: str
    addenda: dict[str, str]  # The text of each addendum, by path.
    patches: list[list[str] | None]  # One for each file of the request. None if it is not text.


def unlanded_workspace(session: Session, base: str | None) -> Workspace:
    """Return a workspace whose range is the work that has not landed yet.

    On the default branch itself, that is everything that has not been pushed.
    """
    workspace = Workspace(session, base)
    branch = session.repo.branch()
    if base is not None or branch is None or workspace.range.fork.label != "HEAD":
        return workspace

    for copy in find_branch(session.repo, branch).copies:
        if copy != branch:
            return Workspace(session, copy, workspace.snapshot)
    return workspace


def pending_approvals(workspace: Workspace) -> list[DocumentApproval]:
    """Return the missing approvals that block this change, in the order of their runs."""
    judgement = _judge_as_merge(workspace)
    waived = {(finding.path, finding.files) for finding in judgement.report.waived}

    pending = []
    for approval in judgement.changes[0].approvals:
        is_waived = (approval.path, approval.files) in waived
        if approval.is_fault and approval.run and not is_waived:
            pending.append(approval)
    return pending


def pending_approvals_in(workspace: Workspace, run: Run) -> list[DocumentApproval]:
    """Return the missing approvals of one run that block this change."""
    pending = pending_approvals(workspace)
    return [approval for approval in pending if approval.run and approval.run.folder == run.folder]


def build_approval_request(workspace: Workspace, path: str) -> ApprovalRequest:
    """Return the request to approve the document at `path`. Raise `Refusal` if it is not ready."""
    run, member = workspace.find(path)
    _require_ready_to_sign(workspace, member)

    approval = unsigned_approval(run, member)
    covers_code = approval.role in CODE_ROLES or was_finished(workspace.change.base, run)
    code = []
    if covers_code:
        code = _code_to_sign(workspace, run)

    fork = workspace.range.fork
    covered = describe_code_for_statement(workspace.session, code)
    statement = ApprovalStatement(
        run.folder, member.label, approval.role, approval.digest, covered, fork.base or ""
    )
    statement = with_text_hashes(workspace.session, statement, member)
    uncommitted = [delta.path for delta in code if delta.path in workspace.snapshot.uncommitted]
    return ApprovalRequest(
        path=member.path,
        signature=approval.signature,
        statement=statement,
        covers_code=covers_code,
        code=tuple(code),
        uncommitted=tuple(uncommitted),
        base=fork.label,
    )


def read_approval_contents(workspace: Workspace, request: ApprovalRequest) -> ApprovalContents:
    """Return the text of the request's document, of its addenda, and of its code changes."""
    session = workspace.session
    run, member = workspace.find(request.path)

    addenda = {}
    if member not in run.addenda:
        for addendum in run.addenda:
            if approval_role(addendum) == approval_role(member):
                addenda[addendum.path] = read_text(session, addendum)

    return ApprovalContents(read_text(session, member), addenda, hunks(session.repo, request.code))


def _judge_as_merge(workspace: Workspace) -> Judgement:
    return judge(workspace.session, workspace.range._replace(merge=True), Options())


def _code_to_sign(workspace: Workspace, run: Run) -> list[Delta]:
    """Return the code changes that land with the run."""
    judgement = _judge_as_merge(workspace)
    (change,) = judgement.changes

    files = []
    for file in change.files_of(run):
        is_untracked = file.delta.new is not None and workspace.index.file(file.path) is None
        # A file that is both untracked and unlisted is clutter in the approver's working tree.
        if not (is_untracked and file.status.is_fault):
            files.append(file)
    code = net_change([code_needing_approval(files)])

    # A file list also covers what others did to its files while the run was under way. Those
    # lines are not the run's work, so prefer the branch's own change to each file.
    judged_range = judgement.loaded.range
    branch_changes = judged_range.head.changes_since(judged_range.fork.base)
    by_path = {delta.path: delta for delta in branch_changes}
    return [by_path.get(delta.path, delta) for delta in code]


def _require_ready_to_sign(workspace: Workspace, member: Member) -> None:
    path = member.path
    is_waived = any(waiver.path == path for waiver in workspace.policy.waivers)
    if member.document is None or (member.altered and not is_waived):
        raise Refusal(f"{path} has changed since it was sealed", f"run: {command('restore', path)}")

    if approval_role(member) is None:
        raise Refusal(
            f"{path} is neither a phase of a run nor an addendum about one",
            "see `recursive-gate approve`",
        )

    if member.sealing.has_lock_header:
        if member.seal is None:
            raise Refusal(
                f"{path} has no valid lock, and only locked text can be signed",
                f"run: {command('lock', path)}",
            )
    elif not member.sealing.is_ready_to_sign(member):
        raise Refusal(
            f"{path} is not ready to be approved",
            "give it the sections and the status under which its workflow takes it as agreed",
        )
