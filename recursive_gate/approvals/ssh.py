"""Runs `ssh-keygen -Y`, which does all of the cryptography."""

from __future__ import annotations

import base64
import re
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

from recursive_gate.approvals.statements import Purpose, SignedMessage, split_armored
from recursive_gate.errors import GateError, Unreadable
from recursive_gate.policy.keys import read_field

SSH_KEYGEN = "ssh-keygen"

# Example: Good "recursive-gate-approval" signature with ED25519 key SHA256:n3Fq...
_GOOD_SIGNATURE = re.compile(r'Good ".+" signature with \S+ key (?P<fingerprint>SHA256:\S+)')

_INSTALL_HINT = "install OpenSSH 8.2 or later; on Debian and Ubuntu the package is openssh-client"
_DAMAGED = "the signature is damaged"

# A signature starts with "SSHSIG" and a four-byte version. See OpenSSH's PROTOCOL.sshsig.
_PREAMBLE_LENGTH = 10
# The flag by which a hardware token says that it was touched. See OpenSSH's PROTOCOL.u2f.
_USER_PRESENT = 0x01


class Verification(NamedTuple):
    """The result of verifying a signature. Exactly one of the fields is set."""

    key: str = ""  # The fingerprint of the key that made the signature.
    fault: str = ""  # Why the signature is invalid.


class SigningKey(NamedTuple):
    """A key to sign with. If it is a public key, ssh-agent must hold the private one."""

    source: str  # The path of a private or public key, or the text of a public key.
    is_literal: bool = False  # Whether `source` is the key's text.
    program: str = SSH_KEYGEN


def verify(signed: SignedMessage, temporary_file: Path) -> Verification:
    """Verify a signature. This says which key made it, and not whether that key is trusted.

    Raise GateError if ssh-keygen fails for any reason other than the signature itself.
    """
    if not signed.is_well_formed:
        return Verification(fault=_DAMAGED)

    temporary_file.write_bytes(signed.armored.encode())
    try:
        process = subprocess.run(
            [SSH_KEYGEN, "-Y", "check-novalidate", "-n", signed.purpose, "-s", str(temporary_file)],
            input=signed.message.encode(),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
    except FileNotFoundError:
        cause = f"a signature must be checked, and {SSH_KEYGEN} is not installed"
        raise GateError(cause, _INSTALL_HINT) from None
    finally:
        temporary_file.unlink()
    return _parse_verification(process.stdout.decode(errors="replace"), process.returncode)


def _parse_verification(output: str, exit_code: int) -> Verification:
    match = _GOOD_SIGNATURE.search(output)
    if match and exit_code == 0:
        return Verification(key=match["fingerprint"])

    if "Could not verify signature" not in output:
        reason = " ".join(output.split())[:200] or f"it ended with code {exit_code}"
        raise GateError(f"{SSH_KEYGEN} could not check a signature: {reason}", _INSTALL_HINT)
    if "namespace does not match" in output:
        return Verification(fault="the signature was made for another purpose")
    if "incorrect signature" in output:
        fault = "the signature does not fit its text, so one of the two was changed"
        return Verification(fault=fault)
    return Verification(fault=_DAMAGED)


def lacks_touch(signed: SignedMessage) -> bool:
    """Return whether a verified signature is from a hardware token that nobody touched.

    The token signs this fact too, but `ssh-keygen -Y` does not look at it.
    """
    rest = base64.b64decode(signed.signature)[_PREAMBLE_LENGTH:]
    _public_key, rest = read_field(rest)
    _namespace, rest = read_field(rest)
    _reserved, rest = read_field(rest)
    _hash_algorithm, rest = read_field(rest)
    signature, _ = read_field(rest)

    # Only a token's signature has anything after these two fields, starting with a byte of flags.
    _signature_type, rest = read_field(signature)
    _raw_signature, token_state = read_field(rest)
    if not token_state:
        return False
    return not token_state[0] & _USER_PRESENT


def sign(purpose: Purpose, message: str, key: SigningKey) -> SignedMessage:
    """Return the message with a signature by `key`. Raise GateError if none can be made."""
    with tempfile.TemporaryDirectory() as directory:
        message_file = Path(directory, "statement")
        message_file.write_bytes(message.encode())

        command = [key.program, "-Y", "sign", "-n", purpose]
        if key.is_literal:
            key_file = Path(directory, "key.pub")
            key_file.write_bytes(f"{key.source}\n".encode())
            command += ["-f", str(key_file), "-U"]
        else:
            command += ["-f", key.source]
        if key.program == SSH_KEYGEN:
            command.append("-q")

        _run_signing_program([*command, str(message_file)])
        signature = _read_signature(message_file.with_suffix(".sig"), key)
    return SignedMessage(purpose, message, signature)


def _run_signing_program(command: list[str]) -> None:
    program = command[0]
    try:
        # Nothing is captured: the program needs the terminal, to ask for a passphrase or a touch.
        subprocess.run(command, check=False)
    except FileNotFoundError:
        remedy = "correct git's gpg.ssh.program"
        if program == SSH_KEYGEN:
            remedy = _INSTALL_HINT
        raise GateError(f"{program} is not installed", remedy) from None


def _read_signature(path: Path, key: SigningKey) -> str:
    try:
        _, signature = split_armored(path.read_text("ascii", "replace"))
    except (FileNotFoundError, Unreadable):
        remedy = "name a private key and give its passphrase, or load the key with ssh-add"
        raise GateError(f"{key.program} could not sign with {key.source}", remedy) from None
    return signature
