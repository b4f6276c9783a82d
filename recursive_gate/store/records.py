"""Stores the records of commits in the cache.

As in git, a record is stored as a tree of hashes, so that the parts which commits have in common
are stored once. A commit's entry lists the keys of its shards, a shard lists the keys of its
folders, and a folder is loaded only when it is needed.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from recursive_gate.runs.record import Folder, LazyFolder, Record
from recursive_gate.store import codec
from recursive_gate.store.cache import Cache, CacheDamaged
from recursive_gate.store.scope import Scope

_Shard = dict[str, LazyFolder]  # Some of a record's folders, by path.


class RecordStore:
    """Keeps each commit's `Record` in the cache on disk, for one set of workflow folders.

    `settings_key` must describe everything besides the commit and the scope that affects a record.
    """

    def __init__(self, cache: Cache, settings_key: str, scope: Scope) -> None:
        self._cache = cache
        # Shards and folders are stored by content, so all scopes share them.
        self._content_prefix = codec.digest(settings_key)
        scope_digest = codec.digest(scope and sorted(scope))
        self._scope_key = f"record {self._content_prefix} {scope_digest}"

        self._folders: dict[str, LazyFolder] = {}  # By cache key.
        self._shards: dict[str, _Shard] = {}  # By cache key.
        self._shard_keys: dict[int, str] = {}  # By the id() of the shard.

    def load_boundary(self) -> tuple[str, ...] | None:
        """Return commits that come before every document, or None before the first search."""
        boundary: tuple[str, ...] | None = self._cache.get(self._scope_key)
        return boundary

    def save_boundary(self, commits: tuple[str, ...]) -> None:
        """Store commits that come before every document."""
        self._cache.put(self._scope_key, commits)

    def load(self, commit: str) -> Record | None:
        """Return the record of a commit, or None if it is not cached."""
        entry = self._cache.get(f"{self._scope_key} {commit}")
        if entry is None:
            return None
        shard_keys, lost, provisional = entry
        self._load_shards(shard_keys)
        shards = tuple(self._shards[key] for key in shard_keys)
        return Record(shards, frozenset(lost), frozenset(provisional))

    def save(self, commit: str, record: Record) -> None:
        """Store the record of a commit."""
        if not self._cache.enabled:
            return
        shard_keys = []
        for shard in record.shards:
            key = self._shard_keys.get(id(shard))
            if key is None:
                key = self._save_shard(shard)
            shard_keys.append(key)
        entry = (shard_keys, sorted(record.lost), sorted(record.provisional))
        self._cache.put(f"{self._scope_key} {commit}", entry)

    def _load_shards(self, keys: list[str]) -> None:
        missing = [key for key in set(keys) if key not in self._shards]
        for shard_key, rows in self._get_required(missing).items():
            shard = {}
            for path, folder_key, texts in rows:
                shard[path] = self._lazy_folder(folder_key, texts)
            self._register_shard(shard_key, shard)

    def _save_shard(self, shard: _Shard) -> str:
        """Store a shard and its new folders, and return its key."""
        rows = []
        for path, lazy_folder in shard.items():
            if not lazy_folder.key:
                lazy_folder.key = self._put_by_content(lazy_folder.folder)
                self._folders.setdefault(lazy_folder.key, lazy_folder)
            rows.append((path, lazy_folder.key, lazy_folder.digest_prefixes))

        key = self._put_by_content(sorted(rows))
        if key not in self._shards:
            self._register_shard(key, shard)
        return key

    def _register_shard(self, key: str, shard: _Shard) -> None:
        # Keeping a reference to the shard also keeps Python from reusing its id().
        self._shards[key] = shard
        self._shard_keys[id(shard)] = key

    def _lazy_folder(self, key: str, texts: str) -> LazyFolder:
        if key not in self._folders:
            self._folders[key] = LazyFolder(None, texts, key, self._load_folder)
        return self._folders[key]

    def _load_folder(self, key: str) -> Folder:
        folder: Folder = self._get_required([key])[key]
        return folder

    def _put_by_content(self, value: Any) -> str:
        """Store a value under a key made from its hash, and return the key."""
        key = self._content_prefix + codec.digest(value)
        self._cache.put(key, value)
        return key

    def _get_required(self, keys: Sequence[str]) -> dict[str, Any]:
        """Return entries that another entry refers to. If any is missing, the cache is damaged."""
        values = self._cache.get_many(keys)
        if len(values) != len(keys):
            raise CacheDamaged
        return values
