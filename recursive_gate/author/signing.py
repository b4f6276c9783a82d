"""Signs with the key that the user names, or with the one that git would use."""

from __future__ import annotations

import os
from pathlib import Path

from recursive_gate.approvals import ssh
from recursive_gate.approvals.approvers import NO_TOUCH, ApproverLookup
from recursive_gate.approvals.ssh import SigningKey
from recursive_gate.approvals.statements import Purpose, SignedMessage
from recursive_gate.approvals.verifier import verifier_for
from recursive_gate.changes.ranges import LoadedRange
from recursive_gate.errors import GateError, Refusal
from recursive_gate.files import CONFIG_FILE
from recursive_gate.repo import signing_config
from recursive_gate.repo.repository import Repository
from recursive_gate.views.workspace import Workspace

# In git's user.signingKey, this marks a public key that is written out, as opposed to a file name.
_LITERAL_PREFIX = "key::"
_ADD_APPROVER_COMMAND = "recursive-gate init --approver NAME=KEY.pub"


class Signer:
    """Signs approvals and waivers with one SSH key, which must be an approver's."""

    def __init__(self, workspace: Workspace, key_file: str, directory: str) -> None:
        """`key_file` is relative to `directory`. If it is empty, git's own key is used."""
        self._session = workspace.session
        loaded_range = LoadedRange(workspace.session, workspace.range)
        self._require_touch = workspace.policy.config.settings.require_touch
        approver_lookup = ApproverLookup(loaded_range, self._require_touch)
        self._landed_approvers = approver_lookup.approvers(workspace.snapshot).names
        self._approvers = dict(workspace.policy.config.approvers) | dict(self._landed_approvers)
        if not self._approvers:
            raise Refusal(
                f"{CONFIG_FILE} names no approvers, so no signature would count",
                f"add one: {_ADD_APPROVER_COMMAND}",
            )
        self._key = _signing_key(self._session.repo, key_file, directory)

        # These two are known only once something has been signed.
        self.name = ""
        self._key_has_landed = False

    def sign(self, purpose: Purpose, message: str) -> SignedMessage:
        """Return the signed message, after checking that the signature is an approver's."""
        signed = ssh.sign(purpose, message, self._key)
        public_key, fault = verifier_for(self._session).verify_signature(signed)
        if fault:
            raise GateError(
                f"{self._key.program} made a signature that fails: {fault}",
                "try again, or another key",
            )
        if public_key not in self._approvers:
            raise Refusal(
                f"the key {public_key} is not an approver's, so nothing was written",
                "name your own key with --key; "
                f"or land this one first, in a change of its own: {_ADD_APPROVER_COMMAND}",
            )
        if self._require_touch and ssh.lacks_touch(signed):
            raise Refusal(
                f"nothing was written: {NO_TOUCH}",
                "use a key that was made without `-O no-touch-required`",
            )

        self.name = self._approvers[public_key]
        self._key_has_landed = public_key in self._landed_approvers
        return signed

    def caveats(self) -> list[str]:
        """Return a warning if the base branch does not know the key that signed."""
        if self._key_has_landed:
            return []
        return [
            f"it counts only once the key of {self.name} is on the default branch: "
            f"land {CONFIG_FILE} first, alone"
        ]


def _signing_key(repo: Repository, key_file: str, directory: str) -> SigningKey:
    program = signing_config.ssh_program(repo) or ssh.SSH_KEYGEN
    if not key_file:
        return _git_signing_key(repo, program)

    path = os.path.normpath(os.path.join(directory, os.path.expanduser(key_file)))
    if not os.path.isfile(path):
        raise GateError(
            f"--key {path} is not a file",
            "name a private key, or the .pub file of one in ssh-agent",
        )

    # A program such as a password vault's signs only with its own keys, named by their public half.
    if b"PRIVATE KEY-----" in Path(path).read_bytes():
        return SigningKey(path)
    return SigningKey(path, program=program)


def _git_signing_key(repo: Repository, program: str) -> SigningKey:
    configured = signing_config.configured_key(repo)
    if not configured:
        raise GateError(
            "there is no key to sign with", "pass --key FILE, or set git's user.signingKey"
        )
    if configured.startswith((_LITERAL_PREFIX, "ssh-")):
        public_key = configured.removeprefix(_LITERAL_PREFIX)
        return SigningKey(public_key, is_literal=True, program=program)

    path = os.path.join(repo.top, os.path.expanduser(configured))
    if not os.path.isfile(path):
        raise GateError(
            f"git's user.signingKey, {configured}, is not the file of an SSH key", "pass --key FILE"
        )
    return SigningKey(path, program=program)
