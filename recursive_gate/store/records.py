"""Keeps commits' records in the cache, as a tree of hashes in which unchanged parts are stored once."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from recursive_gate.runs.record import Folder, LazyFolder, Record
from recursive_gate.store import codec
from recursive_gate.store.cache import Cache, CacheDamaged
from recursive_gate.store.scope import Scope


class RecordStore:
    def __init__(self, cache: Cache, circumstances: str, scope: Scope) -> None:
        """`circumstances` is everything besides the commit and the scope that a record depends on."""
        self._cache = cache
        self._prefix = codec.digest(circumstances)
        # Folders are stored by their content, so every scope shares them.
        self._records = f"record {self._prefix} {codec.digest(scope and sorted(scope))}"
        self._slots: dict[str, LazyFolder] = {}
        self._shards: dict[str, dict[str, LazyFolder]] = {}
        self._shard_keys: dict[int, str] = {}

    def load_start(self) -> tuple[str, ...] | None:
        """Commits that come before every document. None before the first search."""
        start: tuple[str, ...] | None = self._cache.get(self._records)
        return start

    def save_start(self, commits: tuple[str, ...]) -> None:
        self._cache.put(self._records, commits)

    def load(self, commit: str) -> Record | None:
        stored = self._cache.get(f"{self._records} {commit}")
        if stored is None:
            return None
        keys, lost, provisional = stored
        for key, rows in self._need([key for key in set(keys) if key not in self._shards]).items():
            self._keep(key, {path: self._slot(slot_key, texts) for path, slot_key, texts in rows})
        return Record(tuple(self._shards[key] for key in keys), frozenset(lost), frozenset(provisional))

    def save(self, commit: str, record: Record) -> None:
        if self._cache.enabled:
            keys = [self._shard_keys.get(id(shard)) or self._save_shard(shard) for shard in record.shards]
            self._cache.put(f"{self._records} {commit}", (keys, sorted(record.lost), sorted(record.provisional)))

    def _save_shard(self, shard: dict[str, LazyFolder]) -> str:
        for slot in shard.values():
            if not slot.key:
                slot.key = self._put(slot.folder)
                self._slots.setdefault(slot.key, slot)
        key = self._put(sorted((path, slot.key, slot.texts) for path, slot in shard.items()))
        if key not in self._shards:
            self._keep(key, shard)
        return key

    def _keep(self, key: str, shard: dict[str, LazyFolder]) -> None:
        # Holding the shard keeps its id from being reused.
        self._shards[key] = shard
        self._shard_keys[id(shard)] = key

    def _slot(self, key: str, texts: str) -> LazyFolder:
        if key not in self._slots:
            self._slots[key] = LazyFolder(None, texts, key, self._load_folder)
        return self._slots[key]

    def _load_folder(self, key: str) -> Folder:
        folder: Folder = self._need([key])[key]
        return folder

    def _put(self, value: Any) -> str:
        key = self._prefix + codec.digest(value)
        self._cache.put(key, value)
        return key

    def _need(self, keys: Sequence[str]) -> dict[str, Any]:
        found = self._cache.get_many(keys)
        if len(found) != len(keys):
            raise CacheDamaged
        return found
