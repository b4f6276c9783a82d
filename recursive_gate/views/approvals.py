"""What waits for an approver, and what one is asked to sign."""

from __future__ import annotations

from typing import NamedTuple

from recursive_gate.approvals.code import covering
from recursive_gate.approvals.documents import unsigned
from recursive_gate.approvals.landing import code_of
from recursive_gate.approvals.statements import Statement
from recursive_gate.changes.branches import find_branch
from recursive_gate.errors import Refusal
from recursive_gate.files import Delta, File, net_change
from recursive_gate.gate.judge import Judgement, Options, judge
from recursive_gate.model.approval import CODE_ROLES, DocumentApproval, is_agreed, role_of
from recursive_gate.model.change import Owned
from recursive_gate.runs.run import Member, Run
from recursive_gate.store.patches import hunks
from recursive_gate.store.session import Session
from recursive_gate.views.workspace import Workspace
from recursive_gate.wording import command


class ApprovalRequest(NamedTuple):
    path: str
    signature: str  # Where it goes.
    statement: Statement
    covers_code: bool
    code: tuple[Delta, ...]
    uncommitted: tuple[str, ...]  # Those files of `code` that no commit holds as they are.
    base: str  # What the code is compared with.


class Exhibits(NamedTuple):
    """What an approver reads before signing."""

    document: str
    addenda: dict[str, str]
    patches: list[list[str] | None]  # For each file of the request's code. None where it is not text.


def about_to_land(session: Session, base: str | None) -> Workspace:
    """On the default branch itself, that is all that has not been pushed."""
    workspace = Workspace(session, base)
    branch = session.repo.branch()
    if base is not None or branch is None or workspace.range.fork.label != "HEAD":
        return workspace
    published = [label for label in find_branch(session.repo, branch).copies if label != branch]
    return Workspace(session, published[0], workspace.snapshot) if published else workspace


def waiting(workspace: Workspace) -> list[DocumentApproval]:
    """The documents that keep this change from landing, in the order of their runs."""
    judgement = _as_it_lands(workspace)
    waived = {(found.path, found.files) for found in judgement.report.waived}
    faults = (approval for approval in judgement.changes[0].approvals if approval.is_fault and approval.run)
    return [approval for approval in faults if (approval.path, approval.files) not in waived]


def request_for(workspace: Workspace, path: str) -> ApprovalRequest:
    run, member = workspace.find(path)
    _require_ready(workspace, member)
    asked = unsigned(run, member)
    covers_code = asked.role in CODE_ROLES
    code = _code(workspace, run) if covers_code else []
    fork = workspace.range.fork
    covered = covering(workspace.session, code)
    statement = Statement(run.folder, member.label, asked.role, asked.digest, covered, fork.base or "")
    uncommitted = tuple(delta.path for delta in code if delta.path in workspace.snapshot.uncommitted)
    return ApprovalRequest(member.path, asked.signature, statement, covers_code, tuple(code), uncommitted, fork.label)


def exhibits(workspace: Workspace, request: ApprovalRequest) -> Exhibits:
    def text(member: Member) -> str:
        return workspace.session.texts.text(File(member.version.mode, member.version.blob))

    run, member = workspace.find(request.path)
    addenda = [] if member in run.addenda else [one for one in run.addenda if role_of(one) == role_of(member)]
    patches = hunks(workspace.session.repo, request.code)
    return Exhibits(text(member), {addendum.path: text(addendum) for addendum in addenda}, patches)


def _as_it_lands(workspace: Workspace) -> Judgement:
    return judge(workspace.session, workspace.range._replace(merge=True), Options())


def _code(workspace: Workspace, run: Run) -> list[Delta]:
    """What the run lands, without what merely lies about in the approver's working tree."""
    (change,) = _as_it_lands(workspace).changes

    def lies_about(file: Owned) -> bool:
        is_untracked = file.delta.new is not None and workspace.index.file(file.path) is None
        return file.status.is_fault and is_untracked

    code = net_change([code_of(file for file in change.files_of(run) if not lies_about(file))])
    # A list also answers for what others did to its files while the run was under way. Those lines are not the run's.
    own = {delta.path: delta for delta in workspace.snapshot.changes_since(workspace.range.fork.base)}
    return [own.get(delta.path, delta) for delta in code]


def _require_ready(workspace: Workspace, member: Member) -> None:
    path = member.path
    is_waived = any(waiver.path == path for waiver in workspace.policy.waivers)
    if member.document is None or (member.altered and not is_waived):
        raise Refusal(f"{path} does not hold its sealed text", f"run: {command('restore', path)}")
    if role_of(member) is None:
        raise Refusal(f"{path} is neither a phase of a run nor an addendum about one", "see `recursive-gate approve`")
    if member.form and not is_agreed(member):
        remedy = "give it the sections and the status under which its workflow takes it as agreed"
        raise Refusal(f"{path} is not ready to be approved", remedy)
    if not member.form and member.seal is None:
        raise Refusal(f"{path} has no good lock, and a signature is for one text", f"run: {command('lock', path)}")
