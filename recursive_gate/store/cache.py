"""A store of computed values in the git directory. It may be lost at any moment, and never changes a verdict."""

from __future__ import annotations

import contextlib
import os
import pickle
import sys
import zlib
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from recursive_gate.store import codec
from recursive_gate.version import __version__

if TYPE_CHECKING:
    import sqlite3

_MAX_BYTES = 512 << 20
_PROGRAMS_KEPT = 3
_KEYS_PER_QUERY = 500


class CacheDamaged(Exception):
    """The cache cannot be trusted. Whoever opened it discards it and starts again."""


class Cache:
    """Values are those that the codec takes. With no `git_dir`, nothing is kept."""

    def __init__(self, git_dir: str | None) -> None:
        self._pending: dict[str, Any] = {}
        self._database: sqlite3.Connection | None = None
        self._path = os.path.join(git_dir, "recursive-gate", "cache", _program()) if git_dir else ""
        if self._path:
            self._open()

    @property
    def enabled(self) -> bool:
        return self._database is not None

    def get(self, key: str) -> Any:
        return self.get_many([key]).get(key)

    def get_many(self, keys: Sequence[str]) -> dict[str, Any]:
        if self._database is None:
            return {}
        found = {}
        try:
            for start in range(0, len(keys), _KEYS_PER_QUERY):
                some = keys[start : start + _KEYS_PER_QUERY]
                query = f"SELECT key, checksum, value FROM entries WHERE key IN ({','.join('?' * len(some))})"
                for key, checksum, value in self._database.execute(query, some):
                    if _checksum(key, value) != checksum:
                        raise CacheDamaged
                    found[key] = codec.loads(value)
        except (self._database.Error, TypeError, AttributeError, ValueError, pickle.PickleError) as error:
            raise CacheDamaged from error
        return found

    def put(self, key: str, value: Any) -> None:
        if self._database is not None:
            self._pending[key] = value

    def save(self) -> None:
        """Writes everything in one transaction, so a reader sees all of it or none."""
        if self._database is None or not self._pending:
            return
        rows = ((key, codec.dumps(value)) for key, value in self._pending.items())
        try:
            with self._database:
                self._database.executemany(
                    "INSERT OR REPLACE INTO entries VALUES (?, ?, ?)",
                    ((key, _checksum(key, value), value) for key, value in rows),
                )
        except self._database.OperationalError:
            pass  # Busy, read-only or full: the next run computes these again.
        except self._database.Error:
            self.discard()
        self._pending.clear()

    def close(self) -> None:
        if self._database is not None:
            self._database.close()
            self._database = None

    def discard(self) -> None:
        self.close()
        _remove(self._path)

    def _open(self) -> None:
        try:
            import sqlite3
        except ImportError:
            return
        try:
            if not os.path.exists(self._path):
                _make_room(os.path.dirname(self._path))
            elif os.path.getsize(self._path) > _MAX_BYTES:
                _remove(self._path)
            self._database = sqlite3.connect(self._path, timeout=2)
            # A power cut may then damage the file, which the checksums notice.
            self._database.execute("PRAGMA synchronous = OFF")
            self._database.execute("CREATE TABLE IF NOT EXISTS entries (key TEXT PRIMARY KEY, checksum, value)")
        except (OSError, sqlite3.OperationalError):
            self.close()
        except (sqlite3.Error, ValueError):
            self.discard()


def _checksum(key: str, value: bytes) -> int:
    return zlib.crc32(value, zlib.crc32(key.encode()))


def _program() -> str:
    """Names this exact program. pre-commit installs any commit, so the version number alone is not enough."""
    package = os.path.dirname(os.path.dirname(__file__))
    stamp = 0
    folders = [package]
    while folders:
        for entry in sorted(os.scandir(folders.pop()), key=lambda entry: entry.name):
            if entry.is_dir() and entry.name != "__pycache__":
                folders.append(entry.path)
            elif entry.name.endswith((".py", ".yaml")):
                status = entry.stat()
                stamp = zlib.crc32(f"{entry.name} {status.st_size} {status.st_mtime_ns}".encode(), stamp)
    return f"{__version__}-{sys.implementation.cache_tag}-{stamp:08x}.sqlite"


def _make_room(folder: str) -> None:
    os.makedirs(folder, exist_ok=True)
    caches = [entry for entry in os.scandir(folder) if entry.name.endswith(".sqlite")]
    for entry in sorted(caches, key=lambda entry: entry.stat().st_mtime, reverse=True)[_PROGRAMS_KEPT - 1 :]:
        _remove(entry.path)


def _remove(path: str) -> None:
    for name in (path, f"{path}-journal"):
        with contextlib.suppress(OSError):
            os.unlink(name)
