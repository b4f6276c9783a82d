"""A note of what a command is about to write, so that the next one can finish the work after a kill."""

from __future__ import annotations

import hashlib
import json
import os
import sys
from pathlib import Path
from typing import NamedTuple

from recursive_gate.repo.git import decode, encode
from recursive_gate.repo.repository import Repository


class JournalEntry(NamedTuple):
    path: str  # From the top; absolute only for a file in the git directory.
    content: bytes
    executable: bool = False


class Unfinished(NamedTuple):
    writes: list[JournalEntry]
    to_stage: list[str]
    is_this_command: bool


class Journal:
    def __init__(self, repo: Repository) -> None:
        self._repo = repo
        self._file = Path(repo.git_dir, "recursive-gate-unfinished.json")

    def begin(self, writes: list[JournalEntry], to_stage: list[str]) -> None:
        if not os.access(self._repo.git_dir, os.W_OK):
            return
        files = [
            {**write._asdict(), "content": decode(write.content), "before": self._digest_on_disk(write.path)}
            for write in writes
        ]
        note = {"arguments": sys.argv[1:], "head": self._repo.head(), "files": files, "to_stage": to_stage}
        self._file.write_text(json.dumps(note), encoding="ascii")

    def end(self) -> None:
        self._file.unlink(missing_ok=True)

    def unfinished(self) -> Unfinished | None:
        """None too if the user has since committed, or changed one of the files: their work comes first."""
        try:
            note = json.loads(self._file.read_bytes())
        except (FileNotFoundError, ValueError):
            return None  # A note that was cut short was cut before any file was written.
        if note["head"] != self._repo.head():
            return None
        writes = []
        for file in note["files"]:
            write = JournalEntry(file["path"], encode(file["content"]), file["executable"])
            if self._digest_on_disk(write.path) not in (file["before"], _digest(write.content)):
                return None
            writes.append(write)
        return Unfinished(writes, note["to_stage"], note["arguments"] == sys.argv[1:])

    def _digest_on_disk(self, path: str) -> str | None:
        file = Path(self._repo.top, path)
        return _digest(file.read_bytes()) if file.is_file() and not file.is_symlink() else None


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
