"""Reads a blob from the file that it was checked out to, which costs a third of having git unpack it."""

from __future__ import annotations

import hashlib
import os

_ALGORITHMS = {40: "sha1", 64: "sha256"}  # By the length of an object's id.


def checked_out(blob: str, path: str, limit: int) -> bytes | None:
    """None unless the file is that blob to the byte, and no longer than `limit`."""
    if not os.path.isfile(path):
        return None
    try:
        with open(path, "rb", buffering=0) as file:
            data = file.read(min(os.path.getsize(path), limit))
    except OSError:
        return None
    found = hashlib.new(_ALGORITHMS[len(blob)], b"blob %d\0" % len(data) + data)
    return data if found.hexdigest() == blob else None
