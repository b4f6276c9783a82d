"""Parses public keys in the format of OpenSSH's `.pub` files."""

from __future__ import annotations

import base64
import hashlib
import subprocess
from typing import NamedTuple

from recursive_gate.errors import Unreadable

# The usual key types, which are read without starting ssh-keygen. A key's data starts with its
# type, and this is the number of fields that follow it.
_FIELD_COUNTS = {
    "ssh-ed25519": 1,
    "ssh-rsa": 2,
    "ecdsa-sha2-nistp256": 2,
    "ecdsa-sha2-nistp384": 2,
    "ecdsa-sha2-nistp521": 2,
    "sk-ssh-ed25519@openssh.com": 2,
    "sk-ecdsa-sha2-nistp256@openssh.com": 3,
}
_LENGTH_BYTES = 4


class PublicKey(NamedTuple):
    """An SSH public key."""

    text: str  # Its type and its data, without the comment.
    fingerprint: str  # As `ssh-keygen -l` prints it.
    comment: str


def public_key(line: str) -> PublicKey:
    """Parse a line such as `ssh-ed25519 AAAA... ada@laptop`, or raise Unreadable.

    The error never quotes the line, because it may be a secret that was pasted by mistake.
    """
    if "PRIVATE KEY" in line:
        raise Unreadable("it is a private key")

    words = line.split()
    if len(words) < 2:
        raise Unreadable("it needs a key type, such as ssh-ed25519, and then the key")
    key_type, encoded, *comment = words
    if any(word in _FIELD_COUNTS for word in comment):
        raise Unreadable("it holds more than one key")

    if key_type in _FIELD_COUNTS:
        fingerprint = _fingerprint(key_type, encoded)
    else:
        fingerprint = _fingerprint_from_ssh_keygen(key_type, encoded)
    return PublicKey(f"{key_type} {encoded}", fingerprint, " ".join(comment))


def _fingerprint(key_type: str, encoded: str) -> str:
    try:
        data = base64.b64decode(encoded, validate=True)
    except ValueError:
        data = b""
    fields = _split_fields(data)
    if len(fields) != 1 + _FIELD_COUNTS[key_type] or fields[0] != key_type.encode():
        raise Unreadable(f"what follows {key_type} is cut short or damaged")

    digest = base64.b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
    return f"SHA256:{digest}"


def _fingerprint_from_ssh_keygen(key_type: str, encoded: str) -> str:
    """Return the fingerprint of any other key that OpenSSH knows, such as a certificate's."""
    try:
        process = subprocess.run(
            ["ssh-keygen", "-l", "-E", "sha256", "-f", "-"],
            input=f"{key_type} {encoded}\n",
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
    except FileNotFoundError:
        raise Unreadable("its key type is unusual, and ssh-keygen is not installed") from None
    if process.returncode != 0:
        raise Unreadable("it is damaged, or does not start with a key type that ssh-keygen knows")

    # Example: 256 SHA256:n3Fq... no comment (ED25519-CERT)
    return process.stdout.split()[1]


def read_field(data: bytes) -> tuple[bytes, bytes]:
    """Return the length-prefixed field that starts `data`, and the bytes after it."""
    end = _LENGTH_BYTES + int.from_bytes(data[:_LENGTH_BYTES])
    return data[_LENGTH_BYTES:end], data[end:]


def _split_fields(data: bytes) -> list[bytes]:
    """Return the length-prefixed fields in `data`, or none unless they fill it exactly."""
    fields = []
    position = 0
    while position < len(data):
        start = position + _LENGTH_BYTES
        length = int.from_bytes(data[position:start])
        position = start + length
        fields.append(data[start:position])

    if position != len(data):
        return []
    return fields
