"""The lines that a change adds to a file and removes from it, whatever else the file holds."""

from __future__ import annotations

import json
import re
import tempfile
from collections.abc import Sequence
from pathlib import Path

from recursive_gate.documents.text import DOCUMENT_LIMIT, sha256
from recursive_gate.files import Delta, File
from recursive_gate.repo.repository import Repository
from recursive_gate.store.session import Session

# A signature binds the result, so no setting of the user's may change it.
_OPTIONS = (
    "--no-index", "--text", "--no-color", "--no-ext-diff", "--no-textconv", "--no-renames", "--no-relative",
    "--unified=3", "--diff-algorithm=myers", "--indent-heuristic",
)  # fmt: skip
_HEADER = re.compile(r'^diff --git .*/(\d+)"?\n', re.MULTILINE)


def line_digests(session: Session, deltas: Sequence[Delta]) -> list[str]:
    """Equal for two deltas that add and remove the same lines, wherever in the file those stand."""
    keys = [f"lines {delta.old} {delta.new}" for delta in deltas]
    digests = session.cache.get_many(keys)
    unknown = {key: delta for key, delta in zip(keys, deltas, strict=True) if key not in digests}
    for (key, delta), lines in zip(unknown.items(), hunks(session.repo, list(unknown.values())), strict=True):
        digests[key] = _digest(delta, lines)
        if not delta.new or delta.new.blob not in session.repo.objects.unstored:
            session.cache.put(key, digests[key])
    return [digests[key] for key in keys]


def hunks(repo: Repository, deltas: Sequence[Delta]) -> list[list[str] | None]:
    """Each delta as the lines of a unified diff, or None if it is not text. One git process compares them all."""
    if not deltas:
        return []
    found: list[list[str] | None] = []
    blobs = [file.blob for delta in deltas for file in (delta.old, delta.new) if file and file.is_regular]
    repo.objects.prefetch([blob for blob in blobs if blob not in repo.objects.unstored])
    with tempfile.TemporaryDirectory() as scratch:
        before, after = Path(scratch, "a"), Path(scratch, "b")
        before.mkdir()
        after.mkdir()
        for number, delta in enumerate(deltas):
            old, new = _text(repo, delta.old), _text(repo, delta.new)
            if old is None or new is None:
                found.append(None)
                continue
            found.append([])
            (before / str(number)).write_bytes(old)
            (after / str(number)).write_bytes(new)
        patch = repo.git.run("diff", *_OPTIONS, "--", str(before), str(after), accept=(0, 1))
    sections = _HEADER.split(patch)
    for name, section in zip(sections[1::2], sections[2::2], strict=True):
        found[int(name)] = section[section.index("\n@@") + 1 :].removesuffix("\n").split("\n")
    return found


def _text(repo: Repository, file: File | None) -> bytes | None:
    if file is None:
        return b""
    data = repo.objects.blob(file.blob, DOCUMENT_LIMIT) if file.is_regular else None
    if data is None or b"\0" in data:
        return None
    return data.replace(b"\r\n", b"\n")  # A working tree may have other line ends than its commit.


def _digest(delta: Delta, lines: list[str] | None) -> str:
    if lines is None:
        return sha256(json.dumps([delta.old, delta.new]))
    modes = [file.mode if file else "" for file in (delta.old, delta.new)]
    removed = [line for line in lines if line.startswith("-")]
    added = [line for line in lines if line.startswith("+")]
    return sha256(json.dumps([modes if modes[0] != modes[1] else [], removed, added]))
