"""Parses public keys in the format of OpenSSH's `.pub` files."""

from __future__ import annotations

import base64
import hashlib
from typing import NamedTuple

from recursive_gate.errors import Unreadable

# A key's data starts with its type. For the types known today, this many fields follow it.
_FIELD_COUNTS = {
    "ssh-ed25519": 1,
    "ssh-rsa": 2,
    "ssh-dss": 4,
    "ecdsa-sha2-nistp256": 2,
    "ecdsa-sha2-nistp384": 2,
    "ecdsa-sha2-nistp521": 2,
    "sk-ssh-ed25519@openssh.com": 2,
    "sk-ecdsa-sha2-nistp256@openssh.com": 3,
}
_LENGTH_BYTES = 4

# The type of the key in each type of certificate.
_CERTIFIED_TYPES = {
    f"{key_type.removesuffix('@openssh.com')}-cert-v01@openssh.com": key_type
    for key_type in _FIELD_COUNTS
}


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

    try:
        data = base64.b64decode(encoded, validate=True)
    except ValueError:
        data = b""
    if key_type in _CERTIFIED_TYPES:
        data = _key_in_certificate(key_type, data)
        _check_key(_CERTIFIED_TYPES[key_type], data)
    else:
        _check_key(key_type, data)

    digest = base64.b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
    return PublicKey(f"{key_type} {encoded}", f"SHA256:{digest}", " ".join(comment))


def _check_key(key_type: str, data: bytes) -> None:
    """Raise Unreadable unless `data` is a key of this type.

    Every key has the same outer form, so a type that a later OpenSSH adds is accepted too.
    """
    fields = _split_fields(data)
    is_well_formed = len(fields) > 1 and fields[0] == key_type.encode(errors="replace")
    if key_type not in _FIELD_COUNTS:
        if not is_well_formed:
            raise Unreadable("it does not start with a key type, such as ssh-ed25519 or ssh-rsa")
    elif not is_well_formed or len(fields) != 1 + _FIELD_COUNTS[key_type]:
        raise Unreadable(f"what follows {key_type} is cut short or damaged")


def _key_in_certificate(certificate_type: str, data: bytes) -> bytes:
    """Return the data of the key that a certificate is for, or b"" if it is no certificate."""
    stated_type, rest = read_field(data)
    if stated_type != certificate_type.encode():
        return b""
    _nonce, rest = read_field(rest)

    key_type = _CERTIFIED_TYPES[certificate_type]
    fields = [key_type.encode()]
    for _ in range(_FIELD_COUNTS[key_type]):
        field, rest = read_field(rest)
        fields.append(field)
    if not rest:
        return b""  # Its serial number, principals and signature should follow.
    return b"".join(len(field).to_bytes(_LENGTH_BYTES) + field for field in fields)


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
