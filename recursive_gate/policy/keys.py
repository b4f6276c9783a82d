"""Parses public keys in the format of OpenSSH's `.pub` files."""

from __future__ import annotations

import base64
import hashlib
from typing import NamedTuple

from recursive_gate.errors import Unreadable

# A key's data starts with its type. This is the number of fields that follow it.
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
    if not words or words[0] not in _FIELD_COUNTS:
        raise Unreadable("it does not start with a key type, such as ssh-ed25519 or ssh-rsa")
    if any(word in _FIELD_COUNTS for word in words[1:]):
        raise Unreadable("it holds more than one key")

    key_type = words[0]
    encoded = words[1] if len(words) > 1 else ""
    try:
        data = base64.b64decode(encoded, validate=True)
    except ValueError:
        data = b""
    fields = _split_fields(data)
    if len(fields) != 1 + _FIELD_COUNTS[key_type] or fields[0] != key_type.encode():
        raise Unreadable(f"what follows {key_type} is cut short or damaged")

    digest = base64.b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
    return PublicKey(
        text=f"{key_type} {encoded}",
        fingerprint=f"SHA256:{digest}",
        comment=" ".join(words[2:]),
    )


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
