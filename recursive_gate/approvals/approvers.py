"""Decides whose signatures count."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

from recursive_gate.approvals.ssh import lacks_touch
from recursive_gate.approvals.statements import SignedMessage
from recursive_gate.approvals.verifier import verifier_for
from recursive_gate.approvals.waivers import signed_waiver
from recursive_gate.changes.ranges import LoadedRange
from recursive_gate.errors import Unreadable
from recursive_gate.files import CONFIG_FILE, File
from recursive_gate.policy.config import Config, Waiver
from recursive_gate.repo.first_parent_log import first_parent_commits_changing
from recursive_gate.repo.snapshot import Snapshot
from recursive_gate.store.session import Session

NO_TOUCH = "the hardware token was not touched; to count that, set `require-touch: false`"


class Approvers(NamedTuple):
    """The keys whose signatures count."""

    names: Mapping[str, str]  # Each approver's name, by the fingerprint of their key.
    require_touch: bool


class ApproverLookup:
    """Looks up the approvers for the work in one range."""

    def __init__(self, loaded: LoadedRange, require_touch: bool) -> None:
        """Unlike the keys, `require_touch` holds for all of history, as a rule's severity does."""
        self._loaded = loaded
        self._require_touch = require_touch
        self._configs: dict[File | None, Config] = {}

    def config_in(self, snapshot: Snapshot) -> Config:
        """Return a snapshot's configuration. Each version of the file is read once."""
        file = snapshot.file(CONFIG_FILE)
        if file not in self._configs:
            self._configs[file] = self._loaded.session.lenient_policy(snapshot).config
        return self._configs[file]

    def approvers(self, base: Snapshot) -> Approvers:
        """Return the approvers for work that starts from `base`.

        They are read from the target branch, so that a change cannot add its own approver. Only
        in history that has landed are they read from `base` itself.
        """
        config = self.config_in(self._trusted_snapshot or base)
        return Approvers(dict(config.approvers), self._require_touch)

    def current_and_former_approvers(self) -> Approvers:
        """Return everyone who has ever been an approver on the target branch."""
        session = self._loaded.session
        tip = (self._trusted_snapshot or self._loaded.range.head).commit

        names: dict[str, str] = {}
        if tip:
            for commit in first_parent_commits_changing(session.repo, tip, CONFIG_FILE):
                names.update(self.config_in(session.commit_snapshot(commit)).approvers)
        return Approvers(names, self._require_touch)

    @cached_property
    def _trusted_snapshot(self) -> Snapshot | None:
        """The one commit whose approvers count for the whole range, if there is one."""
        session = self._loaded.session
        commit_range = self._loaded.range
        if commit_range.policy_from is not None:
            return session.commit_snapshot(session.repo.require_commit(commit_range.policy_from))
        if is_landed_history(self._loaded):
            return None
        if commit_range.landed:
            return session.commit_snapshot(commit_range.landed[0])
        return session.commit_snapshot(commit_range.fork.tip)


def is_landed_history(loaded: LoadedRange) -> bool:
    """Return whether the steps landed one after another, and are not a change about to land."""
    commit_range = loaded.range
    if not commit_range.steps:
        return False
    if commit_range.fork.tip is None:
        return True
    return commit_range.is_audit and loaded.has_landed


def identify_signer(session: Session, signed: SignedMessage, approvers: Approvers) -> str:
    """Return the name of the approver who made a signature. Raise Unreadable if none did."""
    key, error = verifier_for(session).verify_signature(signed)
    if error:
        raise Unreadable(error)
    if key not in approvers.names:
        raise Unreadable(f"its key, {key}, is not an approver's on the base branch")
    if approvers.require_touch and lacks_touch(signed):
        raise Unreadable(NO_TOUCH)
    return approvers.names[key]


def waiver_signature_error(session: Session, waiver: Waiver, approvers: Approvers) -> str:
    """Return why a waiver's signature does not count, or "" if it does."""
    try:
        identify_signer(session, signed_waiver(waiver), approvers)
    except Unreadable as error:
        return error.cause
    return ""
