"""Records what a command is about to write, so that the next can finish the work after a kill."""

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
    """One file to write."""

    path: str  # Relative to the top. Absolute only for a file in the git directory.
    content: bytes
    executable: bool = False


class InterruptedCommand(NamedTuple):
    """The work of a command that began to write and did not finish."""

    writes: list[JournalEntry]
    to_stage: list[str]
    is_this_command: bool  # Whether it had the same arguments as the running command.


class Journal:
    """A file in the git directory that exists only while a command's writes are under way."""

    def __init__(self, repo: Repository) -> None:
        self._repo = repo
        self._file = Path(repo.git_dir, "recursive-gate-unfinished.json")

    def begin(self, writes: list[JournalEntry], to_stage: list[str]) -> None:
        """Record the work that is about to start, unless the git directory is read-only."""
        if not os.access(self._repo.git_dir, os.W_OK):
            return

        files = []
        for write in writes:
            files.append(
                {
                    "path": write.path,
                    "content": decode(write.content),
                    "executable": write.executable,
                    "before": self._digest_on_disk(write.path),
                }
            )
        record = {
            "arguments": sys.argv[1:],
            "head": self._repo.head(),
            "files": files,
            "to_stage": to_stage,
        }
        self._file.write_text(json.dumps(record), encoding="ascii")

    def end(self) -> None:
        """Record that no work is under way."""
        self._file.unlink(missing_ok=True)

    def interrupted_command(self) -> InterruptedCommand | None:
        """Return the work that is left to finish, if there is any.

        The user's work comes first, so there is none once they have committed, or changed one of
        the files.
        """
        try:
            record = json.loads(self._file.read_bytes())
        except (FileNotFoundError, ValueError):
            # If the journal itself was cut short, then no file had been written yet.
            return None
        if record["head"] != self._repo.head():
            return None

        writes = []
        for file in record["files"]:
            write = JournalEntry(file["path"], encode(file["content"]), file["executable"])
            if self._digest_on_disk(write.path) not in (file["before"], _digest(write.content)):
                return None
            writes.append(write)

        is_this_command = record["arguments"] == sys.argv[1:]
        return InterruptedCommand(writes, record["to_stage"], is_this_command)

    def _digest_on_disk(self, path: str) -> str | None:
        file = Path(self._repo.top, path)
        if not file.is_file() or file.is_symlink():
            return None
        return _digest(file.read_bytes())


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
