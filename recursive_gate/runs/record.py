"""What history has established about each folder of the record."""

from __future__ import annotations

import zlib
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

# Every commit keeps its own Record. Sharding lets them share all but one small dict.
SHARDS = 32
_PREFIX = 16

Key = tuple[str, str]  # A document's folder and name.


class FileVersion(NamedTuple):
    """A file as it stands, and the commit that gave it this text. A sealed document that is gone has no blob."""

    mode: str
    blob: str
    digest: str
    commit: str


class Seal(NamedTuple):
    digest: str
    blob: str
    commit: str
    earlier: tuple[str, ...] = ()  # For a phase: what was already sealed when it was first locked.
    beside: tuple[str, ...] = ()  # For a phase: the phases that were locked in the commit that sealed it.
    moved_to: str = ""
    faulty_blob: str = ""  # The blob of the faulty lock that came before it.
    rival: str = ""  # The digest of a text that another branch sealed under this name, and that lost.
    amendments: tuple[str, ...] = ()  # Where git seals: the blocks that have been appended, which must stay.


class FaultyLock(NamedTuple):
    """The first faulty lock of a document that has no seal. It keeps the document's place in the order."""

    blob: str
    earlier: tuple[str, ...]


class Reopening(NamedTuple):
    """A provisional seal, and the commit that undid it."""

    seal: Seal
    commit: str


class Folder(NamedTuple):
    """Each dict is by file name."""

    path: str
    files: dict[str, FileVersion]
    seals: dict[str, Seal]
    faulty_locks: dict[str, FaultyLock]
    reopened: dict[str, Reopening]
    archived: dict[str, str]  # The blobs that came unchanged when the run moved to an archive.
    opened: str | None = None  # The first-parent commit in which the run came into play.

    @classmethod
    def empty(cls, path: str) -> Folder:
        return cls(path, {}, {}, {}, {}, {})

    def copy(self) -> Folder:
        return self._replace(
            files=dict(self.files),
            seals=dict(self.seals),
            faulty_locks=dict(self.faulty_locks),
            reopened=dict(self.reopened),
            archived=dict(self.archived),
        )


class LazyFolder:
    """A Folder that may still be in the cache, unread."""

    __slots__ = ("_folder", "_load", "key", "texts")

    def __init__(self, folder: Folder | None, texts: str, key: str = "", load: Callable[[str], Folder] | None = None):
        self._folder = folder
        self._load = load
        self.key = key
        self.texts = texts  # The start of each text's digest: enough to tell a copy without reading the folder.

    @classmethod
    def of(cls, folder: Folder) -> LazyFolder:
        digests = {held.digest for held in folder.files.values()} | {seal.digest for seal in folder.seals.values()}
        return cls(folder, " ".join(sorted(digest[:_PREFIX] for digest in digests if digest)))

    @property
    def folder(self) -> Folder:
        if self._folder is None:
            assert self._load
            self._folder = self._load(self.key)
        return self._folder


class Record(NamedTuple):
    """The folders of one snapshot. Never changed in place."""

    shards: tuple[dict[str, LazyFolder], ...] = ({},) * SHARDS
    lost: frozenset[Key] = frozenset()  # Sealed documents that are nowhere.
    provisional: frozenset[Key] = frozenset()  # Under `seal-at: merge`: seals that a plain commit may still undo.

    def lazy_folder(self, path: str) -> LazyFolder | None:
        return self.shards[_shard(path)].get(path)

    def folder(self, path: str) -> Folder | None:
        lazy_folder = self.lazy_folder(path)
        return lazy_folder.folder if lazy_folder else None

    def lazy_folders(self) -> Iterator[tuple[str, LazyFolder]]:
        for shard in self.shards:
            yield from shard.items()

    def spellings(self, path: str) -> list[str]:
        """The folders that a case-insensitive file system takes for `path`."""
        folded = path.casefold()
        return [other for other in self.shards[_shard(path)] if other.casefold() == folded]

    def holds_text(self, digest: str) -> bool:
        start = digest[:_PREFIX]
        return any(start in lazy_folder.texts for shard in self.shards for lazy_folder in shard.values())

    def differing(self, other: Record) -> Iterator[str]:
        """Folders that may differ between the two. All others are the same."""
        for mine, theirs in zip(self.shards, other.shards, strict=True):
            if mine is not theirs:
                yield from (path for path in {**mine, **theirs} if mine.get(path) is not theirs.get(path))

    def replacing(self, folders: Mapping[str, Folder], lost: frozenset[Key], provisional: frozenset[Key]) -> Record:
        shards = list(self.shards)
        for path, folder in folders.items():
            number = _shard(path)
            if shards[number] is self.shards[number]:
                shards[number] = dict(shards[number])
            if folder.files or folder.seals or folder.faulty_locks or folder.reopened:
                shards[number][path] = LazyFolder.of(folder)
            else:
                shards[number].pop(path, None)
        return Record(tuple(shards), lost, provisional)


def _shard(path: str) -> int:
    return zlib.crc32(path.casefold().encode("utf-8", "surrogatepass")) % SHARDS
