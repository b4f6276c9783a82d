"""The record: each run folder's files and seals, as history has established them at one commit."""

from __future__ import annotations

import zlib
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from recursive_gate.files import File

# Every commit has its own Record. Sharding lets it share all but one small dict with its parent's.
SHARDS = 32

_DIGEST_PREFIX_LENGTH = 16

# A document's folder and name.
DocumentKey = tuple[str, str]


class FileVersion(NamedTuple):
    """A file's present contents, and the commit that wrote them.

    A sealed document that is gone has an empty blob, and the commit is the one that removed it.
    """

    mode: str
    blob: str
    digest: str
    commit: str

    @property
    def file(self) -> File:
        return File(self.mode, self.blob)


class MovedEdit(NamedTuple):
    """Where an edited sealed document stood before it moved, so that a waiver still fits."""

    former_path: str
    digest: str  # That of the edited text.


class Seal(NamedTuple):
    """A locked or agreed text, which its path must hold from then on."""

    digest: str
    # The sealed text. Without lock headers, it follows each allowed edit to the sealed part.
    blob: str
    commit: str
    # For a phase: the documents that were already sealed when it was first locked.
    sealed_earlier: tuple[str, ...] = ()
    # For a phase: all the phases that were locked as of the commit that sealed it.
    locked_phases: tuple[str, ...] = ()
    # The folder that the document has moved to, if it has.
    moved_to: str = ""
    # The blob of the faulty lock that came before this one.
    faulty_blob: str = ""
    # The digest of a text that another branch sealed under this name, and that was overruled.
    overruled_digest: str = ""
    # In a layout without lock headers: the amendments as they stood when the last one was added.
    amendments: tuple[str, ...] = ()
    # If the document broke this seal before or while it moved here: where it came from.
    moved_edit: MovedEdit | None = None


class FaultyLock(NamedTuple):
    """The first faulty lock of a document that has no seal yet.

    It is kept so that repairing the lock does not change the order in which phases were locked.
    """

    blob: str
    earlier: tuple[str, ...]


class Reopening(NamedTuple):
    """A lock that was undone before it landed, as `seal-at: merge` allows, and in which commit."""

    seal: Seal
    commit: str


class Folder(NamedTuple):
    """The files and seals of a run's folder at a commit. The keys of each dict are file names."""

    path: str
    files: dict[str, FileVersion]
    seals: dict[str, Seal]
    faulty_locks: dict[str, FaultyLock]
    reopened: dict[str, Reopening]
    # The blobs that arrived unchanged when the run moved to an archive.
    archived: dict[str, str]
    # The first-parent commit in which the run became active.
    opened: str | None = None

    @classmethod
    def empty(cls, path: str) -> Folder:
        return cls(path, files={}, seals={}, faulty_locks={}, reopened={}, archived={})

    def copy(self) -> Folder:
        """Return a copy whose dicts can be changed without affecting this folder."""
        return self._replace(
            files=dict(self.files),
            seals=dict(self.seals),
            faulty_locks=dict(self.faulty_locks),
            reopened=dict(self.reopened),
            archived=dict(self.archived),
        )


class LazyFolder:
    """A `Folder` that is loaded from the cache, by calling `load(key)`, when it is first needed."""

    __slots__ = ("_folder", "_load", "digest_prefixes", "key")

    def __init__(
        self,
        folder: Folder | None,
        texts: str,
        key: str = "",
        load: Callable[[str], Folder] | None = None,
    ) -> None:
        self._folder = folder
        self._load = load
        self.key = key
        # The start of each digest in the folder. That is enough to spot a copy without loading it.
        self.digest_prefixes = texts

    @classmethod
    def of(cls, folder: Folder) -> LazyFolder:
        """Wrap a folder that is already in memory."""
        digests = {version.digest for version in folder.files.values()}
        digests.update(seal.digest for seal in folder.seals.values())
        digests.discard("")
        prefixes = sorted(digest[:_DIGEST_PREFIX_LENGTH] for digest in digests)
        return cls(folder, " ".join(prefixes))

    @property
    def folder(self) -> Folder:
        if self._folder is None:
            assert self._load
            self._folder = self._load(self.key)
        return self._folder


class Record(NamedTuple):
    """All the folders at one commit. It is never changed in place: see `RecordBuilder`."""

    shards: tuple[dict[str, LazyFolder], ...] = ({},) * SHARDS
    # The sealed documents that were removed, and not moved to another run.
    lost: frozenset[DocumentKey] = frozenset()
    # Under `seal-at: merge`: the seals that a commit which is not a merge may still undo.
    provisional: frozenset[DocumentKey] = frozenset()

    def lazy_folder(self, path: str) -> LazyFolder | None:
        return self.shards[_shard_index(path)].get(path)

    def folder(self, path: str) -> Folder | None:
        lazy_folder = self.lazy_folder(path)
        if lazy_folder is None:
            return None
        return lazy_folder.folder

    def lazy_folders(self) -> Iterator[tuple[str, LazyFolder]]:
        """Yield every folder with its path, without loading any."""
        for shard in self.shards:
            yield from shard.items()

    def case_variants(self, path: str) -> list[str]:
        """Return the folders that are the same as `path` on a case-insensitive file system."""
        folded = path.casefold()
        shard = self.shards[_shard_index(path)]
        return [other for other in shard if other.casefold() == folded]

    def has_digest(self, digest: str) -> bool:
        """Return whether any file or seal has this digest."""
        prefix = digest[:_DIGEST_PREFIX_LENGTH]
        for shard in self.shards:
            for lazy_folder in shard.values():
                if prefix in lazy_folder.digest_prefixes:
                    return True
        return False

    def differing_folders(self, other: Record) -> Iterator[str]:
        """Yield the paths of the folders that may differ in `other`. All the rest are the same."""
        for our_shard, their_shard in zip(self.shards, other.shards, strict=True):
            if our_shard is their_shard:
                continue
            for path in our_shard | their_shard:
                if our_shard.get(path) is not their_shard.get(path):
                    yield path

    def with_folders(
        self,
        folders: Mapping[str, Folder],
        lost: frozenset[DocumentKey],
        provisional: frozenset[DocumentKey],
    ) -> Record:
        """Return a new record in which these folders are replaced, or removed if they are empty."""
        shards = list(self.shards)
        for path, folder in folders.items():
            index = _shard_index(path)
            if shards[index] is self.shards[index]:
                shards[index] = dict(shards[index])
            if folder.files or folder.seals or folder.faulty_locks or folder.reopened:
                shards[index][path] = LazyFolder.of(folder)
            else:
                shards[index].pop(path, None)
        return Record(tuple(shards), lost, provisional)


def _shard_index(path: str) -> int:
    # Case is folded so that `spellings` has to search only one shard.
    return zlib.crc32(path.casefold().encode("utf-8", "surrogatepass")) % SHARDS
