"""A key-value cache in the git directory. It may be lost at any time, and changes no verdict."""

from __future__ import annotations

import contextlib
import os
import pickle
import sys
import zlib
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from recursive_gate.store import codec
from recursive_gate.version import __version__

if TYPE_CHECKING:
    import sqlite3

_MAX_FILE_BYTES = 512 << 20
_MAX_FILES = 3  # Each installed copy of the program has its own cache file.
_KEYS_PER_QUERY = 500

_CREATE_TABLE = "CREATE TABLE IF NOT EXISTS entries (key TEXT PRIMARY KEY, checksum, value)"
_INSERT_ENTRY = "INSERT OR REPLACE INTO entries VALUES (?, ?, ?)"

Value = TypeVar("Value")


class CacheDamaged(Exception):
    """The cache cannot be trusted. Whoever opened it must discard it and start again."""


class Cache:
    """Stores values that `codec` can serialize, in SQLite.

    If `git_dir` is None or the database cannot be opened, the cache is disabled: it finds nothing
    and stores nothing.
    """

    def __init__(self, git_dir: str | None) -> None:
        self._pending: dict[str, Any] = {}
        self._database: sqlite3.Connection | None = None
        self._path = ""
        if git_dir:
            self._path = os.path.join(git_dir, "recursive-gate", "cache", _cache_file_name())
            self._open()

    @property
    def enabled(self) -> bool:
        return self._database is not None

    def get(self, key: str) -> Any:
        """Return the saved value for a key, or None if there is none."""
        return self.get_many([key]).get(key)

    def get_many(self, keys: Sequence[str]) -> dict[str, Any]:
        """Return the saved values of the keys that have one. Raise CacheDamaged on corruption."""
        database = self._database
        if database is None:
            return {}
        values = {}
        try:
            for key, checksum, data in _select(database, keys):
                if _checksum(key, data) != checksum:
                    raise CacheDamaged
                values[key] = codec.loads(data)
        except (database.Error, TypeError, AttributeError, ValueError, pickle.PickleError) as error:
            raise CacheDamaged from error
        return values

    def put(self, key: str, value: Any) -> None:
        """Queue a value for `save`. Until then, `get` does not return it."""
        if self._database is not None:
            self._pending[key] = value

    def get_or_compute(self, key: str, compute: Callable[[], Value]) -> Value:
        """Return the saved value for a key. Without one, call `compute` and queue its result."""
        value: Value | None = self.get(key)
        if value is None:
            value = compute()
            self.put(key, value)
        return value

    def save(self) -> None:
        """Write the queued values in one transaction, so that a reader sees all or none of them."""
        if self._database is None or not self._pending:
            return
        try:
            with self._database:
                self._database.executemany(_INSERT_ENTRY, self._pending_rows())
        except self._database.OperationalError:
            pass  # The database is busy, read-only or full. The next command computes these again.
        except self._database.Error:
            self.discard()
        self._pending.clear()

    def close(self) -> None:
        """Close the database without saving."""
        if self._database is not None:
            self._database.close()
            self._database = None

    def discard(self) -> None:
        """Close the database and delete its file."""
        self.close()
        _delete_database(self._path)

    def _pending_rows(self) -> Iterator[tuple[str, int, bytes]]:
        for key, value in self._pending.items():
            data = codec.dumps(value)
            yield key, _checksum(key, data), data

    def _open(self) -> None:
        # Imported here because some builds of Python lack it. They work without a cache.
        try:
            import sqlite3
        except ImportError:
            return

        try:
            if not os.path.exists(self._path):
                _prepare_folder(os.path.dirname(self._path))
            elif os.path.getsize(self._path) > _MAX_FILE_BYTES:
                _delete_database(self._path)
            self._database = sqlite3.connect(self._path, timeout=2)
            # With this setting a power cut may damage the file, but the checksums will notice.
            self._database.execute("PRAGMA synchronous = OFF")
            self._database.execute(_CREATE_TABLE)
        except (OSError, sqlite3.OperationalError):
            self.close()
        except (sqlite3.Error, ValueError):
            self.discard()


def _select(database: sqlite3.Connection, keys: Sequence[str]) -> Iterator[tuple[str, int, bytes]]:
    for start in range(0, len(keys), _KEYS_PER_QUERY):
        batch = keys[start : start + _KEYS_PER_QUERY]
        placeholders = ",".join("?" * len(batch))
        query = f"SELECT key, checksum, value FROM entries WHERE key IN ({placeholders})"
        yield from database.execute(query, batch).fetchall()


def _checksum(key: str, data: bytes) -> int:
    return zlib.crc32(data, zlib.crc32(key.encode()))


def _cache_file_name() -> str:
    """Return a file name that is unique to this exact copy of the program.

    pre-commit can install any commit, so the version number alone is not enough. The name also
    has a checksum of the names, sizes and modification times of the package's files.
    """
    checksum = 0
    folders = [os.path.dirname(os.path.dirname(__file__))]
    while folders:
        for entry in sorted(os.scandir(folders.pop()), key=lambda entry: entry.name):
            if entry.is_dir() and entry.name != "__pycache__":
                folders.append(entry.path)
            elif entry.name.endswith((".py", ".yaml")):
                status = entry.stat()
                description = f"{entry.name} {status.st_size} {status.st_mtime_ns}"
                checksum = zlib.crc32(description.encode(), checksum)
    return f"{__version__}-{sys.implementation.cache_tag}-{checksum:08x}.sqlite"


def _prepare_folder(folder: str) -> None:
    """Create the cache folder, and delete its oldest files to make room for a new one."""
    os.makedirs(folder, exist_ok=True)
    databases = [entry for entry in os.scandir(folder) if entry.name.endswith(".sqlite")]
    databases.sort(key=lambda entry: entry.stat().st_mtime, reverse=True)
    for entry in databases[_MAX_FILES - 1 :]:
        _delete_database(entry.path)


def _delete_database(path: str) -> None:
    for file in (path, f"{path}-journal"):
        with contextlib.suppress(OSError):
            os.unlink(file)
