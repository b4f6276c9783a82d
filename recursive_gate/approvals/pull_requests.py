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
from recursive_gate.approvals.earlier_signatures import EarlierSignatures
from recursive_gate.approvals.earlier_versions import earlier_version, was_finished
from recursive_gate.approvals.statements import ApprovalStatement, ApprovedFile
from recursive_gate.changes.steps import Step
from recursive_gate.files import Delta, File, basename, net_change
from recursive_gate.model.approval import (
    CODE_ROLES,
    ApprovalState,
    DocumentApproval,
    approval_role,
    signed_digest,
)
from recursive_gate.model.change import FileStatus, OwnedFile
from recursive_gate.runs.layouts import Phase
from recursive_gate.runs.locator import PathLocation
from recursive_gate.runs.member import Member
from recursive_gate.runs.run import Run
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
        earlier_signatures: EarlierSignatures,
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
        self._earlier_signatures = earlier_signatures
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
            of_role = [result for result in results.values() if result.approval.role == role]
            unapproved = self._unapproved_code(self._new_statements(of_role))
            if unapproved:
                outdated = approval._replace(state=ApprovalState.OUTDATED, code=tuple(unapproved))
                approvals[phase.path] = outdated

        follow_up = self._unapproved_follow_up(list(results.values()))
        if follow_up:
            approvals[follow_up.path] = follow_up

        return [*approvals.values(), *self._unwritten_phases()]

    def _unapproved_follow_up(self, results: list[SignatureResult]) -> DocumentApproval | None:
        """Return an outdated approval if a finished run brings more code on its old signatures."""
        required = [result for result in results if result.approval.is_required]
        if not self._code or not required or not was_finished(self._base, self._run):
            return None
        for approval, _ in required:
            # A faulty approval is reported already, and one of tests or QA checks the code itself.
            if approval.is_fault or approval.role in CODE_ROLES:
                return None

        statements = self._new_statements(required)
        # An amendment may be approved before its code is written, as a plan is.
        if any(not statement.code for statement in statements):
            return None
        unapproved = self._unapproved_code(statements)
        if not unapproved:
            return None
        approval = required[-1].approval
        return approval._replace(state=ApprovalState.OUTDATED, code=tuple(unapproved))

    def _check_document(self, member: Member) -> SignatureResult | None:
        """Check a document's signature. Return None if it neither needs one nor comes with one."""
        if not approval_role(member):
            return None

        document = unsigned_approval(self._run, member)
        is_required = self._needs_signature(member, document.role)
        is_offered = bool(self._approvers.names) and self._adds_signature(document.signature)
        if not is_required and not is_offered:
            return None

        document = document._replace(is_required=is_required)
        file = self._signature_file(document.signature)
        if file:
            record = self._head.record
            result = check_signature(self._session, document, file, self._approvers, record)
        else:
            result = SignatureResult(document, statement=None)

        # An older statement has only the digest, which some edits leave as it is.
        has_only_digest = result.statement is not None and not result.statement.meaning_hash
        is_new = self._adds_signature(document.signature)
        if has_only_digest and not is_new and self._is_reworded_under_same_digest(member):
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
        earlier = earlier_version(self._base, self._run, member)
        if earlier is None:
            return True
        _, old_member = earlier
        if not old_member.sealing.is_ready_to_sign(old_member):
            return True
        if signed_digest(old_member) != signed_digest(member):
            return True
        return self._is_reworded_under_same_digest(member)

    def _is_reworded_under_same_digest(self, member: Member) -> bool:
        """Return whether the document has its digest at the base, but says something else."""
        if member.form is None:
            return False
        earlier = earlier_version(self._base, self._run, member)
        if earlier is None:
            return False
        _, old_member = earlier
        if signed_digest(old_member) != signed_digest(member):
            return False
        location = PathLocation(self._run.folder, member.name, member.kind, form=member.form)
        texts = self._session.texts
        return not texts.compare(location, old_member.version.blob, member.version.file).keeps_seal

    def _signature_file(self, path: str) -> File | None:
        if path in self._signatures:
            return self._signatures[path].new
        return self._head.tree.file(path)

    def _adds_signature(self, path: str) -> bool:
        """Return whether a signature is new. One that moves with its run was checked before."""
        delta = self._signatures.get(path)
        if delta is None or delta.new is None:
            return False
        for other in self._signatures.values():
            if other.old == delta.new and basename(other.path) == basename(path):
                return False
        return True

    def _new_statements(self, results: Iterable[SignatureResult]) -> list[ApprovalStatement]:
        """Return the statements that land for the first time with this pull request.

        Only those cover its code. Otherwise the same lines could land twice on one signature.
        """
        index = self._run_steps[0].step_index
        statements = []
        for approval, statement in results:
            delta = self._signatures.get(approval.signature)
            if statement is None or delta is None or delta.new is None:
                continue
            name = basename(delta.path)
            if not self._earlier_signatures.has_landed(index, name, delta.new, statement):
                statements.append(statement)
        return statements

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
        phases = []
        for role in sorted(self._roles):
            phase = run.phase_for(role)
            if phase and phase.role in self._roles:
                phases.append(phase)

        # Leaving out an optional phase must not be a way to land code with no signature at all.
        may_skip_optional = any(run.requires(phase) for phase in phases)
        for phase in phases:
            if self._is_unwritten(phase, may_skip_optional):
                yield DocumentApproval(
                    run.path_of(phase),
                    ApprovalState.UNWRITTEN,
                    run,
                    phase.role,
                    is_required=True,
                    code=tuple(self._code.values()),
                )

    def _is_unwritten(self, phase: Phase, may_skip_optional: bool) -> bool:
        """Return whether a phase that needs a signature has no document that is ready for one."""
        member = self._run.phases.get(phase.file)
        if member and member.document and member.begun:
            return not member.sealing.is_ready_to_sign(member)
        return self._run.requires(phase) or not may_skip_optional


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
