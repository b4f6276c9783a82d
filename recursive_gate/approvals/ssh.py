"""Runs `ssh-keygen -Y`, which does all of the cryptography."""

from __future__ import annotations

import re
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

from recursive_gate.approvals.statements import Purpose, Signed, split_armored
from recursive_gate.errors import GateError, Unreadable

SSH_KEYGEN = "ssh-keygen"
_INSTALL = "install OpenSSH 8.2 or later; on Debian and Ubuntu the package is openssh-client"
_GOOD = re.compile(r'Good ".+" signature with \S+ key (SHA256:\S+)')
_REFUSED = "Could not verify signature"
_DAMAGED = "the signature is damaged"


class Verification(NamedTuple):
    """Either the fingerprint of the key that made a signature, or why the signature fails."""

    key: str = ""
    fault: str = ""


class SigningKey(NamedTuple):
    """A file with a private key or with a public one, or a public key itself. An agent holds a public key's secret."""

    source: str
    is_literal: bool = False
    program: str = SSH_KEYGEN


def verify(signed: Signed, scratch: Path) -> Verification:
    """Uses the file `scratch`. Raises GateError unless ssh-keygen gives an answer about the signature itself."""
    if not signed.is_well_formed:
        return Verification(fault=_DAMAGED)
    scratch.write_bytes(signed.armored.encode())
    command = [SSH_KEYGEN, "-Y", "check-novalidate", "-n", signed.purpose, "-s", str(scratch)]
    try:
        done = subprocess.run(command, input=signed.message.encode(), stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    except FileNotFoundError:
        raise GateError(f"a signature must be checked, and {SSH_KEYGEN} is not installed", _INSTALL) from None
    finally:
        scratch.unlink()
    said = done.stdout.decode(errors="replace")
    good = _GOOD.search(said)
    if good and done.returncode == 0:
        return Verification(key=good[1])
    if _REFUSED not in said:
        reason = " ".join(said.split())[:200] or f"it ended with code {done.returncode}"
        raise GateError(f"{SSH_KEYGEN} could not check a signature: {reason}", _INSTALL)
    if "namespace does not match" in said:
        return Verification(fault="the signature was made for another purpose")
    if "incorrect signature" in said:
        return Verification(fault="the signature does not fit its text, so one of the two was changed")
    return Verification(fault=_DAMAGED)


def sign(purpose: Purpose, message: str, key: SigningKey) -> Signed:
    """The program keeps the terminal, to ask for a passphrase or a touch."""
    with tempfile.TemporaryDirectory() as scratch:
        command = [key.program, "-Y", "sign", "-n", purpose]
        if key.is_literal:
            public = Path(scratch, "key.pub")
            public.write_bytes(f"{key.source}\n".encode())
            command += ["-f", str(public), "-U"]
        else:
            command += ["-f", key.source]
        if key.program == SSH_KEYGEN:
            command.append("-q")
        file = Path(scratch, "statement")
        file.write_bytes(message.encode())
        try:
            subprocess.run([*command, str(file)], check=False)
        except FileNotFoundError:
            remedy = _INSTALL if key.program == SSH_KEYGEN else "correct git's gpg.ssh.program"
            raise GateError(f"{key.program} is not installed", remedy) from None
        try:
            _, signature = split_armored(file.with_suffix(".sig").read_text("ascii", "replace"))
        except (FileNotFoundError, Unreadable):
            remedy = "name a private key and give its passphrase, or load the key with ssh-add"
            raise GateError(f"{key.program} could not sign with {key.source}", remedy) from None
    return Signed(purpose, message, signature)
