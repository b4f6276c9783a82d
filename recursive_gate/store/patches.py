"""The lines that a change adds to a file and removes from it, as hunks or as a digest."""

from __future__ import annotations

import json
from collections.abc import Sequence

from recursive_gate.documents.text import DOCUMENT_LIMIT, sha256
from recursive_gate.files import Delta, File
from recursive_gate.repo.repository import Repository
from recursive_gate.repo.text_diffs import diff_texts
from recursive_gate.store.session import Session


def line_digests(session: Session, deltas: Sequence[Delta]) -> list[str]:
    """Return a digest of each delta.

    Two deltas have the same digest if they add and remove the same lines, wherever in the file
    those lines are and whatever else it contains.
    """
    keys = [f"lines {delta.old} {delta.new}" for delta in deltas]
    digests = session.cache.get_many(keys)
    uncached = {}
    for key, delta in zip(keys, deltas, strict=True):
        if key not in digests:
            uncached[key] = delta

    diffs = hunks(session.repo, list(uncached.values()))
    for (key, delta), lines in zip(uncached.items(), diffs, strict=True):
        digests[key] = _digest(delta, lines)
        is_uncommitted = delta.new and delta.new.blob in session.repo.objects.unstored
        if not is_uncommitted:
            session.cache.put(key, digests[key])
    return [digests[key] for key in keys]


def hunks(repo: Repository, deltas: Sequence[Delta]) -> list[list[str] | None]:
    """Return the lines of a unified diff for each delta, or None for one that is not text."""
    if not deltas:
        return []
    blobs = []
    for delta in deltas:
        for file in (delta.old, delta.new):
            if file and file.is_regular:
                blobs.append(file.blob)
    repo.objects.prefetch(repo.objects.without_unstored(blobs))

    # A generator keeps only one delta's contents in memory at a time.
    return diff_texts(repo, (_read_both_sides(repo, delta) for delta in deltas))


def _read_both_sides(repo: Repository, delta: Delta) -> tuple[bytes, bytes] | None:
    old = _read_text(repo, delta.old)
    new = _read_text(repo, delta.new)
    if old is None or new is None:
        return None
    return old, new


def _read_text(repo: Repository, file: File | None) -> bytes | None:
    """Return a file's content, or None if it is binary, too large or not a regular file."""
    if file is None:
        return b""
    if not file.is_regular:
        return None
    data = repo.objects.blob(file.blob, DOCUMENT_LIMIT)
    if data is None or b"\0" in data:
        return None
    # A working tree may have different line endings from its commit.
    return data.replace(b"\r\n", b"\n")


def _digest(delta: Delta, lines: list[str] | None) -> str:
    """Hash a delta's changed lines. Approvers sign the result, so the format must not change."""
    if lines is None:
        return sha256(json.dumps([delta.old, delta.new]))

    mode_change = []
    if _mode(delta.old) != _mode(delta.new):
        mode_change = [_mode(delta.old), _mode(delta.new)]
    removed = [line for line in lines if line.startswith("-")]
    added = [line for line in lines if line.startswith("+")]
    return sha256(json.dumps([mode_change, removed, added]))


def _mode(file: File | None) -> str:
    if file is None:
        return ""
    return file.mode
