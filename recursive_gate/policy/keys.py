"""Public keys as OpenSSH writes them in a `.pub` file."""

from __future__ import annotations

import base64
import hashlib
from typing import NamedTuple

from recursive_gate.errors import Unreadable

# How many fields follow the type in a key's data.
_FIELDS = {
    "ssh-ed25519": 1,
    "ssh-rsa": 2,
    "ecdsa-sha2-nistp256": 2,
    "ecdsa-sha2-nistp384": 2,
    "ecdsa-sha2-nistp521": 2,
    "sk-ssh-ed25519@openssh.com": 2,
    "sk-ecdsa-sha2-nistp256@openssh.com": 3,
}


class PublicKey(NamedTuple):
    text: str  # Its type and its data.
    fingerprint: str  # As `ssh-keygen -l` prints it.
    comment: str


def public_key(line: str) -> PublicKey:
    """Raises Unreadable. The cause never quotes the line, which may be a secret."""
    if "PRIVATE KEY" in line:
        raise Unreadable("it is a private key")
    words = line.split()
    if not words or words[0] not in _FIELDS:
        raise Unreadable("it does not start with a key type, such as ssh-ed25519 or ssh-rsa")
    if not _FIELDS.keys().isdisjoint(words[1:]):
        raise Unreadable("it holds more than one key")
    try:
        data = base64.b64decode("".join(words[1:2]), validate=True)
    except ValueError:
        data = b""
    fields = _fields(data)
    if len(fields) != 1 + _FIELDS[words[0]] or fields[0] != words[0].encode():
        raise Unreadable(f"what follows {words[0]} is cut short or damaged")
    digest = base64.b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
    return PublicKey(" ".join(words[:2]), f"SHA256:{digest}", " ".join(words[2:]))


def _fields(data: bytes) -> list[bytes]:
    """Each has four bytes of length in front. There are none unless they fill the data exactly."""
    fields = []
    start = 0
    while start < len(data):
        end = start + 4 + int.from_bytes(data[start : start + 4])
        fields.append(data[start + 4 : end])
        start = end
    return fields if start == len(data) else []
