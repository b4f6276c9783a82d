"""Whose signatures count."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property

from recursive_gate.changes.ranges import Span
from recursive_gate.errors import Unreadable
from recursive_gate.files import CONFIG_FILE, File
from recursive_gate.policy.config import Config, Waiver
from recursive_gate.policy.waivers_file import signed_waiver
from recursive_gate.repo.snapshot import Snapshot
from recursive_gate.signing.statements import Signed
from recursive_gate.store.session import Session

# Each approver's name, by the fingerprint of a key.
Approvers = Mapping[str, str]


class Trust:
    def __init__(self, span: Span) -> None:
        self._span = span
        self._configs: dict[File | None, Config] = {}

    def config_in(self, snapshot: Snapshot) -> Config:
        file = snapshot.file(CONFIG_FILE)
        if file not in self._configs:
            self._configs[file] = self._span.session.lenient_policy(snapshot).config
        return self._configs[file]

    def approvers(self, base: Snapshot) -> Approvers:
        """For work that starts from `base`. Only in history is that its own: no change can bring its approver."""
        return dict(self.config_in(self._authority or base).approvers)

    def all_there_have_been(self) -> Approvers:
        """With those that the default branch has retired."""
        session, asked = self._span.session, self._span.range
        tip = self._authority.commit if self._authority else asked.head.commit
        walk = ("rev-list", "--first-parent", "--reverse")
        commits = session.repo.git.run(*walk, tip, "--", CONFIG_FILE).split() if tip else []
        configs = (self.config_in(session.commit(commit)) for commit in commits)
        return {key: name for config in configs for key, name in config.approvers}

    @cached_property
    def _authority(self) -> Snapshot | None:
        """The one commit whose approvers count for the whole range, if there is one."""
        session, asked = self._span.session, self._span.range
        if asked.policy_from is not None:
            return session.commit(session.repo.require(asked.policy_from))
        if is_history(self._span):
            return None
        return session.commit(asked.landed[0] if asked.landed else asked.fork.tip)


def is_history(span: Span) -> bool:
    """Whether its steps have landed one after another, and are not one change that is about to."""
    asked = span.range
    return asked.steps and (asked.fork.tip is None or (asked.is_audit and span.has_landed))


def signer(session: Session, signed: Signed, approvers: Approvers) -> str:
    """The approver who made a signature. Raises Unreadable, with the cause, if none did."""
    key, fault = session.signatures.outcome(signed)
    if fault:
        raise Unreadable(fault)
    if key not in approvers:
        raise Unreadable(f"its key, {key}, is not an approver's on the base branch")
    return approvers[key]


def fault_of(session: Session, waiver: Waiver, approvers: Approvers) -> str:
    """Why a waiver's signature does not count. Empty if it does."""
    try:
        signer(session, signed_waiver(waiver), approvers)
    except Unreadable as error:
        return error.cause
    return ""
