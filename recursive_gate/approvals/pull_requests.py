"""Decides what one pull request needs signed in one run, and whether it is signed."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from recursive_gate.approvals.approved_code import unapproved_changes
from recursive_gate.approvals.approvers import Approvers
from recursive_gate.approvals.document_signatures import (
    SignatureResult,
    check_signature,
    unsigned_approval,
)
from recursive_gate.approvals.statements import ApprovalStatement, ApprovedFile
from recursive_gate.approvals.verifier import verifier_for
from recursive_gate.changes.steps import Step
from recursive_gate.errors import Unreadable
from recursive_gate.files import Delta, File, basename, net_change
from recursive_gate.model.approval import (
    CODE_ROLES,
    ApprovalState,
    DocumentApproval,
    approval_role,
    signature_path,
    signed_digest,
)
from recursive_gate.model.change import FileStatus, OwnedFile
from recursive_gate.runs.run import Member, Run
from recursive_gate.store.session import Session


class RunStep(NamedTuple):
    """What one step does to one run. It implements `changes.grouping`'s `GroupableStep`."""

    step_index: int
    step: Step
    run: Run  # The run as the step leaves it.
    roles: frozenset[str]  # The roles that need approval at this step.
    code: list[Delta]
    signatures: list[Delta]  # Those of every run, so that both ends of a move are here.

    @property
    def is_merge(self) -> bool:
        return self.step.is_merge

    @property
    def changes_code(self) -> bool:
        return bool(self.code)

    @property
    def changes_signatures(self) -> bool:
        return bool(self.signatures)


class PullRequestCheck:
    """Checks the approvals of consecutive steps of one run, taken as one pull request."""

    def __init__(
        self,
        session: Session,
        run_steps: Sequence[RunStep],
        approvers: Approvers,
        candidate_diffs: Callable[[Delta], Sequence[Delta]],
        *,
        must_be_complete: bool,
    ) -> None:
        """`candidate_diffs` takes a file's net change, and returns the diffs that may be signed.

        `must_be_complete` says that the pull request is landing, so no phase can still follow.
        """
        self._session = session
        self._run_steps = run_steps
        self._approvers = approvers
        self._candidate_diffs = candidate_diffs
        self._must_be_complete = must_be_complete

        last = run_steps[-1]
        self._base = run_steps[0].step.base
        self._head = last.step.head
        self._run = last.run
        self._roles = _required_roles(last.run, last.roles)
        self._signatures = _net_change_by_path(run_step.signatures for run_step in run_steps)
        self._code = _net_change_by_path(run_step.code for run_step in run_steps)

    @property
    def passes(self) -> bool:
        """Whether no signature is missing or invalid."""
        return not any(approval.is_fault for approval in self.approvals)

    @cached_property
    def approvals(self) -> list[DocumentApproval]:
        """The state of each document that needs a signature, or comes with one."""
        results = {}
        for member in self._run.members:
            result = self._check_document(member)
            if result:
                results[result.approval.path] = result
        approvals = {path: result.approval for path, result in results.items()}

        # A signature on the tests or on QA must also cover the code.
        for role in CODE_ROLES:
            phase = self._run.member_for(role)
            if phase is None or phase.path not in approvals:
                continue
            approval = approvals[phase.path]
            if approval.state is not ApprovalState.SIGNED:
                continue
            unapproved = self._unapproved_code(self._new_statements(results.values(), role))
            if unapproved:
                outdated = approval._replace(state=ApprovalState.OUTDATED, code=tuple(unapproved))
                approvals[phase.path] = outdated

        return [*approvals.values(), *self._unwritten_phases()]

    def _check_document(self, member: Member) -> SignatureResult | None:
        """Check a document's signature. Return None if it neither needs one nor comes with one."""
        if not approval_role(member):
            return None

        document = unsigned_approval(self._run, member)
        is_required = self._needs_signature(member, document.role)
        is_offered = bool(self._approvers) and self._adds_signature(document.signature)
        if not is_required and not is_offered:
            return None

        document = document._replace(is_required=is_required)
        file = self._signature_file(document.signature)
        if file:
            record = self._head.record
            result = check_signature(self._session, document, file, self._approvers, record)
        else:
            result = SignatureResult(document, statement=None)

        if result.approval.is_fault:
            # Bind the finding to the code, so that a waiver of it does not let other code in.
            approval = result.approval._replace(code=tuple(self._code.values()))
            return result._replace(approval=approval)
        return result

    def _needs_signature(self, member: Member, role: str) -> bool:
        if role not in self._roles or not member.sealing.is_ready_to_sign(member):
            return False
        if self._code:
            return True
        if member.sealing.has_lock_header:
            return self._adds_document(member)
        return self._changes_agreed_text(member)

    def _adds_document(self, member: Member) -> bool:
        """Return whether a step adds the document, under this name or with this text."""
        for run_step in self._run_steps:
            for run, added in run_step.step.added_documents:
                if run.folder != run_step.run.folder:
                    continue
                if added.name == member.name or added.version.digest == member.version.digest:
                    return True
        return False

    def _changes_agreed_text(self, member: Member) -> bool:
        """Return whether a document without a lock header has something new to approve.

        Ticking a box or moving it to the archive touches such a document, but adds nothing.
        """
        old_member = None
        old_run = self._base.run(self._run.folder)
        if old_run:
            old_member = old_run.member_at(member.path)

        if old_member is None:
            return not self._base.record.has_digest(member.version.digest)
        if not old_member.sealing.is_ready_to_sign(old_member):
            return True
        return signed_digest(old_member) != signed_digest(member)

    def _signature_file(self, path: str) -> File | None:
        if path in self._signatures:
            return self._signatures[path].new
        return self._head.tree.file(path)

    def _adds_signature(self, path: str) -> bool:
        """Return whether a signature is new. One that moves with its run was checked before."""
        delta = self._signatures.get(path)
        if delta is None or delta.new is None:
            return False
        return delta.new not in self._replaced_signatures(basename(path))

    def _replaced_signatures(self, name: str) -> list[File]:
        """Return the signature files with this name that the steps overwrite or remove."""
        replaced = []
        for path, delta in self._signatures.items():
            if delta.old and basename(path) == name:
                replaced.append(delta.old)
        return replaced

    def _new_statements(
        self, results: Iterable[SignatureResult], role: str
    ) -> list[ApprovalStatement]:
        """Return the statements for `role` that arrive with this pull request.

        Only those cover its code. Otherwise the same lines could land twice on one signature.
        """
        statements = []
        for approval, statement in results:
            if approval.role == role and statement and self._is_new(approval.signature, statement):
                statements.append(statement)
        return statements

    def _is_new(self, path: str, statement: ApprovalStatement) -> bool:
        """Return whether the signature at `path` signs a message that the base did not have."""
        delta = self._signatures.get(path)
        if delta is None or delta.new is None:
            return False

        name = basename(delta.path)
        old_files = self._replaced_signatures(name)
        if statement.run != self._run.folder:
            left_behind = self._base.tree.file(signature_path(statement.run, name))
            if left_behind:
                old_files.append(left_behind)

        message = self._signed_message(delta.new)
        return all(self._signed_message(old_file) != message for old_file in old_files)

    def _signed_message(self, file: File) -> str | None:
        try:
            return verifier_for(self._session).read(file).message
        except Unreadable:
            return None

    def _unapproved_code(self, statements: list[ApprovalStatement]) -> list[Delta]:
        """Return the code that is left uncovered by the statement which covers the most."""
        code = list(self._code.values())
        remainders = []
        for statement in statements:
            approved = self._approved_files(statement)
            remainders.append(unapproved_changes(self._session, approved, code, self._diffs_of))
        return min(remainders, key=len, default=code)

    def _approved_files(self, statement: ApprovalStatement) -> Mapping[str, ApprovedFile]:
        """Return a statement's files, under any new names that the base has given them since."""
        if self._code.keys() <= statement.code.keys():
            return statement.code

        missing_paths = []
        for path, approved_file in statement.code.items():
            if approved_file.old and path not in self._code:
                missing_paths.append(path)
        new_paths = self._base.later_names(missing_paths)

        approved = {}
        for path, approved_file in statement.code.items():
            if path in new_paths and new_paths[path] not in statement.code:
                path = new_paths[path]
            approved[path] = approved_file
        return approved

    def _diffs_of(self, path: str) -> Sequence[Delta]:
        delta = self._code.get(path)
        if delta is None:
            delta = Delta(path, self._base.tree.file(path), self._head.tree.file(path))
        return self._candidate_diffs(delta)

    def _unwritten_phases(self) -> Iterator[DocumentApproval]:
        """Yield a result for each phase that the code needs signed, but that is not ready to be."""
        if not self._code or not self._must_be_complete:
            return

        run = self._run
        for role in sorted(self._roles):
            phase = run.phase_for(role)
            if phase is None or phase.role not in self._roles:
                continue

            member = run.phases.get(phase.file)
            if member and member.begun:
                is_unwritten = not member.sealing.is_ready_to_sign(member)
            else:
                is_unwritten = run.requires(phase)
            if is_unwritten:
                yield DocumentApproval(
                    run.path_of(phase),
                    ApprovalState.UNWRITTEN,
                    run,
                    phase.role,
                    is_required=True,
                    code=tuple(self._code.values()),
                )


def code_needing_approval(files: Iterable[OwnedFile]) -> list[Delta]:
    """Return the changes that need approval. A backport was approved where it first landed."""
    return [file.delta for file in files if file.status is not FileStatus.BACKPORTED]


def _net_change_by_path(steps: Iterable[list[Delta]]) -> dict[str, Delta]:
    return {delta.path: delta for delta in net_change(steps)}


def _required_roles(run: Run, configured: frozenset[str]) -> frozenset[str]:
    """Return the roles that need approval in this run.

    In a layout that has tests or QA but not both, one stands in for the other. This keeps a run
    from avoiding approval by its choice of layout.
    """
    if configured.isdisjoint(CODE_ROLES):
        return configured
    available = {role for role in CODE_ROLES if run.phase_for(role)}
    if configured.isdisjoint(available):
        return configured | available
    return configured
