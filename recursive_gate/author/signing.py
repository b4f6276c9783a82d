"""Signs with the key that a person names, or with the one that git would use."""

from __future__ import annotations

import os
import shlex
import subprocess

from recursive_gate.approvals import ssh
from recursive_gate.approvals.ssh import SigningKey
from recursive_gate.approvals.statements import Purpose, Signed
from recursive_gate.approvals.trust import Trust
from recursive_gate.approvals.verifier import verifier_for
from recursive_gate.changes.ranges import LoadedRange
from recursive_gate.errors import GateError, Refusal
from recursive_gate.files import CONFIG_FILE
from recursive_gate.repo.repository import Repository
from recursive_gate.views.workspace import Workspace

_LITERAL = "key::"
_ADD_ONE = "recursive-gate init --approver NAME=KEY.pub"


class Signer:
    def __init__(self, workspace: Workspace, key_file: str, directory: str) -> None:
        """`key_file` is as it was typed in `directory`, and empty for git's own key."""
        span = LoadedRange(workspace.session, workspace.range)
        self._session = workspace.session
        self._landed = Trust(span).approvers(workspace.snapshot)
        self._approvers = dict(workspace.policy.config.approvers) | dict(self._landed)
        if not self._approvers:
            raise Refusal(f"{CONFIG_FILE} names no approvers, so no signature would count", f"add one: {_ADD_ONE}")
        self._key = _signing_key(self._session.repo, key_file, directory)
        self.name = ""  # Known once something is signed.
        self.has_landed = False  # Whether the base branch knows the key.

    def sign(self, purpose: Purpose, message: str) -> Signed:
        signed = ssh.sign(purpose, message, self._key)
        key, fault = verifier_for(self._session).outcome(signed)
        if fault:
            raise GateError(f"{self._key.program} made a signature that fails: {fault}", "try again, or another key")
        if key not in self._approvers:
            remedy = f"name your own key with --key; or land this one first, in a change of its own: {_ADD_ONE}"
            raise Refusal(f"the key {key} is no approver's, so nothing was written", remedy)
        self.name, self.has_landed = self._approvers[key], key in self._landed
        return signed

    def caveats(self) -> list[str]:
        if self.has_landed:
            return []
        return [f"it counts only once the key of {self.name} is on the default branch: land {CONFIG_FILE} first, alone"]


def _signing_key(repo: Repository, file: str, directory: str) -> SigningKey:
    program = _setting(repo, "gpg.ssh.program", "--type=path") or ssh.SSH_KEYGEN
    if file:
        file = os.path.normpath(os.path.join(directory, os.path.expanduser(file)))
        if not os.path.isfile(file):
            raise GateError(f"--key {file} is not a file", "name a private key, or the .pub file of one in ssh-agent")
        return SigningKey(file, program=program)
    named = _setting(repo, "user.signingKey") or _default_key(repo)
    if not named:
        raise GateError("there is no key to sign with", "pass --key FILE, or set git's user.signingKey")
    if named.startswith((_LITERAL, "ssh-")):
        return SigningKey(named.removeprefix(_LITERAL), is_literal=True, program=program)
    file = os.path.join(repo.top, os.path.expanduser(named))
    if not os.path.isfile(file):
        raise GateError(f"git's user.signingKey, {named}, is not the file of an SSH key", "pass --key FILE")
    return SigningKey(file, program=program)


def _default_key(repo: Repository) -> str:
    command = _setting(repo, "gpg.ssh.defaultKeyCommand")
    if not command:
        return ""
    try:
        done = subprocess.run(shlex.split(command), stdout=subprocess.PIPE, encoding="utf-8", errors="replace")
    except (ValueError, OSError) as error:
        raise GateError(
            f"git's gpg.ssh.defaultKeyCommand cannot be run: {error}", "correct it, or pass --key"
        ) from None
    return done.stdout.partition("\n")[0] if done.returncode == 0 else ""


def _setting(repo: Repository, name: str, *options: str) -> str:
    return repo.git.run("config", *options, "--get", name, accept=(0, 1)).strip()
