"""Whose signatures count."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property

from recursive_gate.approvals.statements import Signed
from recursive_gate.approvals.verifier import verifier_for
from recursive_gate.approvals.waivers import signed_waiver
from recursive_gate.changes.ranges import LoadedRange
from recursive_gate.errors import Unreadable
from recursive_gate.files import CONFIG_FILE, File
from recursive_gate.policy.config import Config, Waiver
from recursive_gate.repo.snapshot import Snapshot
from recursive_gate.store.session import Session

# Each approver's name, by the fingerprint of a key.
Approvers = Mapping[str, str]


class Trust:
    def __init__(self, loaded: LoadedRange) -> None:
        self._loaded = loaded
        self._configs: dict[File | None, Config] = {}

    def config_in(self, snapshot: Snapshot) -> Config:
        file = snapshot.file(CONFIG_FILE)
        if file not in self._configs:
            self._configs[file] = self._loaded.session.lenient_policy(snapshot).config
        return self._configs[file]

    def approvers(self, base: Snapshot) -> Approvers:
        """For work that starts from `base`. Only in history is that its own: no change can bring its approver."""
        return dict(self.config_in(self._authority or base).approvers)

    def all_there_have_been(self) -> Approvers:
        """With those that the default branch has retired."""
        session, commit_range = self._loaded.session, self._loaded.range
        tip = self._authority.commit if self._authority else commit_range.head.commit
        walk = ("rev-list", "--first-parent", "--reverse")
        commits = session.repo.git.run(*walk, tip, "--", CONFIG_FILE).split() if tip else []
        configs = (self.config_in(session.commit(commit)) for commit in commits)
        return {key: name for config in configs for key, name in config.approvers}

    @cached_property
    def _authority(self) -> Snapshot | None:
        """The one commit whose approvers count for the whole range, if there is one."""
        session, commit_range = self._loaded.session, self._loaded.range
        if commit_range.policy_from is not None:
            return session.commit(session.repo.require(commit_range.policy_from))
        if is_history(self._loaded):
            return None
        return session.commit(commit_range.landed[0] if commit_range.landed else commit_range.fork.tip)


def is_history(loaded: LoadedRange) -> bool:
    """Whether its steps have landed one after another, and are not one change that is about to."""
    commit_range = loaded.range
    return commit_range.steps and (commit_range.fork.tip is None or (commit_range.is_audit and loaded.has_landed))


def signer(session: Session, signed: Signed, approvers: Approvers) -> str:
    """The approver who made a signature. Raises Unreadable, with the cause, if none did."""
    key, fault = verifier_for(session).outcome(signed)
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
