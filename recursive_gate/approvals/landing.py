"""A landing: steps of one run, taken as one pull request."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from recursive_gate.approvals.code import uncovered
from recursive_gate.approvals.documents import examine, unsigned
from recursive_gate.approvals.statements import Covered, Statement
from recursive_gate.approvals.trust import Approvers
from recursive_gate.approvals.verifier import verifier_for
from recursive_gate.changes.steps import Step
from recursive_gate.errors import Unreadable
from recursive_gate.files import Delta, File, basename, net_change
from recursive_gate.model.approval import (
    CODE_ROLES,
    ApprovalState,
    DocumentApproval,
    is_agreed,
    role_of,
    signature_path,
    signed_digest,
)
from recursive_gate.model.change import FileStatus, Owned
from recursive_gate.runs.run import Member, Run
from recursive_gate.store.session import Session


class RunStep(NamedTuple):
    """What one step does to one run."""

    place: int
    step: Step
    run: Run  # As the step leaves it.
    roles: frozenset[str]  # Those that need approval by then.
    code: list[Delta]
    signatures: list[Delta]  # Of any run, so that a move shows both its ends.


class Landing:
    def __init__(
        self,
        session: Session,
        stages: Sequence[RunStep],
        approvers: Approvers,
        widened: Callable[[Delta], Sequence[Delta]],
        *,
        is_complete: bool,
    ) -> None:
        """`widened` gives a file's change, and then as a branch with other ends would have made it."""
        self._session = session
        self._stages = stages
        self._approvers = approvers
        self._widened = widened
        self._is_complete = is_complete
        self._base, self._head = stages[0].step.base, stages[-1].step.head
        self._run = stages[-1].run
        self._roles = _required_roles(self._run, stages[-1].roles)
        self._signatures = {delta.path: delta for delta in net_change(stage.signatures for stage in stages)}
        self.code = {delta.path: delta for delta in net_change(stage.code for stage in stages)}

    @property
    def passes(self) -> bool:
        return not any(approval.is_fault for approval in self.approvals)

    @cached_property
    def approvals(self) -> list[DocumentApproval]:
        """For each document that needs a signature, or comes with one."""
        examined = {approval.path: (approval, statement) for approval, statement in self._examined()}
        approvals = {path: approval for path, (approval, _) in examined.items()}
        for role in CODE_ROLES:
            phase = self._run.member_for(role)
            approval = approvals.get(phase.path) if phase else None
            if approval is None or approval.state is not ApprovalState.SIGNED:
                continue
            of_role = [(one, statement) for one, statement in examined.values() if one.role == role]
            statements = [statement for one, statement in of_role if statement and self._is_new(one, statement)]
            if code := self._unapproved_code(statements):
                approvals[approval.path] = approval._replace(state=ApprovalState.OUTDATED, code=tuple(code))
        return [*approvals.values(), *self._unwritten()]

    def _examined(self) -> Iterator[tuple[DocumentApproval, Statement | None]]:
        for member in filter(role_of, self._run.members):
            asked = unsigned(self._run, member)
            is_required = asked.role in self._roles and is_agreed(member) and (bool(self.code) or self._brings(member))
            is_offered = bool(self._approvers) and self._brings_signature(asked.signature)
            if not is_required and not is_offered:
                continue
            asked = asked._replace(is_required=is_required)
            delta = self._signatures.get(asked.signature)
            file = delta.new if delta else self._head.tree.file(asked.signature)
            approval, statement = asked, None
            if file:
                approval, statement = examine(self._session, asked, file, self._approvers, self._head.record)
            if approval.is_fault:
                # A waiver of this finding must not let other code in.
                approval = approval._replace(code=tuple(self.code.values()))
            yield approval, statement

    def _unwritten(self) -> Iterator[DocumentApproval]:
        if not self.code or not self._is_complete:
            return
        run, code = self._run, tuple(self.code.values())
        for phase in filter(None, map(run.phase_for, sorted(self._roles))):
            member = run.phases.get(phase.file)
            is_due = not is_agreed(member) if member and member.begun else run.requires(phase)
            if is_due and phase.role in self._roles:
                yield DocumentApproval(
                    run.path_of(phase), ApprovalState.UNWRITTEN, run, phase.role, is_required=True, code=code
                )

    def _brings(self, member: Member) -> bool:
        if member.form:
            # A ticked box or a move to the archive touches such a document, and brings nothing to approve.
            before = self._base.run(self._run.folder)
            earlier = before.member_at(member.path) if before else None
            if earlier is None:
                return not self._base.record.holds_text(member.version.digest)
            return not is_agreed(earlier) or signed_digest(earlier) != signed_digest(member)
        for stage in self._stages:
            brought = (other for run, other in stage.step.added_documents if run.folder == stage.run.folder)
            if any(other.name == member.name or other.version.digest == member.version.digest for other in brought):
                return True
        return False

    def _brings_signature(self, path: str) -> bool:
        """One that only moves with its run was judged where it landed."""
        delta = self._signatures.get(path)
        return bool(delta and delta.new and delta.new not in self._replaced(basename(path)))

    def _replaced(self, name: str) -> list[File]:
        return [delta.old for path, delta in self._signatures.items() if delta.old and basename(path) == name]

    def _is_new(self, approval: DocumentApproval, statement: Statement) -> bool:
        """An approval covers code only where it arrives, or the same lines could land twice."""
        delta = self._signatures.get(approval.signature)
        if delta is None or delta.new is None:
            return False
        name = basename(delta.path)
        earlier = self._replaced(name)
        if statement.run != self._run.folder and (left := self._base.tree.file(signature_path(statement.run, name))):
            earlier.append(left)
        return self._message_in(delta.new) not in map(self._message_in, earlier)

    def _message_in(self, file: File) -> str | None:
        try:
            return verifier_for(self._session).approval(file).message
        except Unreadable:
            return None

    def _unapproved_code(self, statements: list[Statement]) -> list[Delta]:
        code = list(self.code.values())
        left = [uncovered(self._session, self._approved(statement), code, self._readings) for statement in statements]
        return min(left, key=len, default=code)

    def _approved(self, statement: Statement) -> Mapping[str, Covered]:
        """Under the names that the base has given the files since they were signed."""
        if self.code.keys() <= statement.code.keys():
            return statement.code
        edited = [path for path, covered in statement.code.items() if covered.old and path not in self.code]
        names = {old: new for old, new in self._base.later_names(edited).items() if new not in statement.code}
        return {names.get(path, path): covered for path, covered in statement.code.items()}

    def _readings(self, path: str) -> Sequence[Delta]:
        if path in self.code:
            return self._widened(self.code[path])
        return self._widened(Delta(path, self._base.tree.file(path), self._head.tree.file(path)))


def code_of(files: Iterable[Owned]) -> list[Delta]:
    """A backport is left out. It was approved where it first landed."""
    return [file.delta for file in files if file.status is not FileStatus.BACKPORTED]


def _required_roles(run: Run, named: frozenset[str]) -> frozenset[str]:
    """In a layout with tests or QA but not both, one stands for the other. No run escapes by its layout."""
    present = {role for role in CODE_ROLES if run.phase_for(role)}
    if named.isdisjoint(CODE_ROLES) or not named.isdisjoint(present):
        return named
    return named | present
