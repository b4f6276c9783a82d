"""Reads blobs, trees and commits through one long-lived `git cat-file`.

Waiting for git costs more than reading its output. So objects are requested in batches wherever
possible, and kept in memory afterwards.
"""

from __future__ import annotations

import hashlib
import os
from collections.abc import Container, Iterable, Iterator, Sequence
from datetime import UTC, datetime, timedelta, timezone
from typing import NamedTuple

from recursive_gate.errors import GateError
from recursive_gate.files import FOLDER, File
from recursive_gate.repo.git import Git, Process, as_lines, decode
from recursive_gate.repo.partial_clone import Promisor

_CHUNK_BYTES = 1 << 20
_MAX_CACHED_BLOB_BYTES = 8 << 20
_MAX_CACHED_TREES = 4096
_MAX_SUBJECT_LENGTH = 200
_HASH_BY_ID_LENGTH = {40: "sha1", 64: "sha256"}


class Commit(NamedTuple):
    """The ids of a commit, its tree and its parents."""

    id: str
    tree: str
    parents: tuple[str, ...]

    @property
    def first_parent(self) -> str | None:
        if not self.parents:
            return None
        return self.parents[0]


class Author(NamedTuple):
    """Who wrote a commit and when, with the subject line of its message."""

    author: str
    date: str  # ISO 8601, in the author's time zone.
    subject: str


class Objects:
    """Reads the objects of one repository by id."""

    def __init__(
        self, git: Git, id_bytes: int, shallow: frozenset[str], promisor: Promisor
    ) -> None:
        self._git = git
        self._id_bytes = id_bytes
        self._shallow = shallow
        self._promisor = promisor
        self._process: Process | None = None
        self._commits: dict[str, Commit] = {}
        self._authors: dict[str, Author] = {}
        self._trees: dict[str, dict[str, File]] = {}
        self._blobs: dict[str, bytes] = {}
        self._cached_blob_bytes = 0
        # Blobs that are not in git's database, such as uncommitted files. Each id maps to a path
        # on disk, or to the content itself.
        self.unstored: dict[str, str | bytes] = {}

    def resolve(self, revision: str) -> str | None:
        """Return the id of the commit that `revision` names, or None if it names none."""
        if not revision or "\n" in revision or "\0" in revision:
            return None
        self._request([f"{revision}^{{commit}}"])
        commit, content = self._read_response()
        if commit and content is not None:
            self._commits[commit] = self._parse_commit(commit, content)
        return commit

    def commit(self, commit: str) -> Commit:
        """Return the commit with this id."""
        return self._commits.get(commit) or self.commits([commit])[0]

    def commits(self, commits: Sequence[str]) -> list[Commit]:
        """Return the commits with these ids, in the same order."""
        for commit, content in self._read_uncached(commits, self._commits):
            self._commits[commit] = self._parse_commit(commit, content)
        return [self._commits[commit] for commit in commits]

    def remember(self, commit: Commit) -> None:
        """Cache a commit that was read in another way."""
        self._commits[commit.id] = commit

    def author(self, commit: str) -> Author:
        """Return the author of a commit."""
        return self.authors([commit])[commit]

    def authors(self, commits: Sequence[str]) -> dict[str, Author]:
        """Return the author of each commit, by commit id."""
        for commit, content in self._read_uncached(commits, self._authors):
            self._authors[commit] = _parse_author(content)
        return {commit: self._authors[commit] for commit in commits}

    def tree(self, tree: str) -> dict[str, File]:
        """Return the entries of a tree, by name."""
        if tree in self._trees:
            return self._trees[tree]
        return self.trees([tree])[0]

    def trees(self, trees: Sequence[str]) -> list[dict[str, File]]:
        """Return the entries of each tree, in the same order."""
        if len(self._trees) > _MAX_CACHED_TREES:
            self._trees.clear()
        for tree, content in self._read_uncached(trees, self._trees):
            self._trees[tree] = self._parse_tree(content)
        return [self._trees[tree] for tree in trees]

    def blob(self, blob: str, limit: int) -> bytes | None:
        """Return the content of a blob, or None if it is longer than `limit` bytes."""
        return dict(self.blobs([blob], limit))[blob]

    def blobs(self, blobs: Sequence[str], limit: int) -> Iterator[tuple[str, bytes | None]]:
        """Yield the id and content of each blob, in any order.

        The content is None if it is longer than `limit` bytes. All reads share one process, so
        exhaust the iterator before asking for any other object.
        """
        cached = {}
        stored = []
        unstored = []
        for blob in blobs:
            if blob in self._blobs:
                cached[blob] = self._blobs[blob]
            elif blob in self.unstored:
                unstored.append(blob)
            else:
                stored.append(blob)

        if stored:
            self._promisor.fetch_blobs(stored)
            self._request(stored)
        for blob, content in cached.items():
            yield blob, _within_limit(content, limit)
        for blob in stored:
            yield blob, self._read_blob_response(blob, limit)
        for blob in unstored:
            yield blob, self._read_unstored(blob, limit)

    def prefetch(self, blobs: Sequence[str]) -> None:
        """In a partial clone, fetch those of the blobs that are missing, in one request."""
        self._promisor.fetch_blobs(blobs)

    def without_unstored(self, blobs: Iterable[str]) -> list[str]:
        """Return those of the blobs that have to come from git's database."""
        return [blob for blob in blobs if blob not in self.unstored]

    def fetch_trees(self, revisions: Sequence[str]) -> None:
        """In a partial clone, fetch the trees of these revisions and all their ancestors.

        Call this before a walk that is limited to paths, which reads the tree of every commit.
        """
        self._promisor.fetch_trees(revisions, ancestors=True)

    def close(self) -> None:
        """End the git process. Another read starts a new one."""
        if self._process:
            self._process.close()
            self._process = None

    def _request(self, names: Iterable[str]) -> None:
        if self._process is None:
            self._process = self._git.start("cat-file", "--batch")
        self._process.send(as_lines(names))

    def _read_response(self, limit: int | None = None) -> tuple[str | None, bytes | None]:
        """Return the id and content of the next object that was requested.

        Both are None if there is no such object. Only the content is None if it exceeds `limit`.
        """
        assert self._process
        output = self._process.output
        header = output.readline()
        if header.endswith((b" missing\n", b" ambiguous\n")):
            return None, None
        if not header.endswith(b"\n"):
            raise self._process.failure()

        object_id, _type, size_field = header.split()
        size = int(size_field)
        content = None
        if limit is None or size <= limit:
            content = output.read(size)
        else:
            # Skip the content without ever having all of it in memory.
            for start in range(0, size, _CHUNK_BYTES):
                output.read(min(_CHUNK_BYTES, size - start))
        if output.read(1) != b"\n":
            raise self._process.failure()
        return object_id.decode(), content

    def _read_uncached(
        self, object_ids: Iterable[str], cached: Container[str]
    ) -> Iterator[tuple[str, bytes]]:
        """Yield the id and content of each object that is not in `cached`, using one request."""
        wanted = [object_id for object_id in dict.fromkeys(object_ids) if object_id not in cached]
        if not wanted:
            return
        self._request(wanted)

        # Read every response before raising, so that none is left for the next request.
        responses = [self._read_response() for _ in wanted]
        for object_id, (_, content) in zip(wanted, responses, strict=True):
            if content is None:
                raise _missing_object(object_id)
            yield object_id, content

    def _read_blob_response(self, blob: str, limit: int) -> bytes | None:
        object_id, content = self._read_response(limit)
        if not object_id:
            raise _missing_object(blob)
        if content:
            self._cache_blob(blob, content)
        return content

    def _cache_blob(self, blob: str, content: bytes) -> None:
        """Keep a blob in memory, because rules often come back to the same text."""
        if self._cached_blob_bytes > _MAX_CACHED_BLOB_BYTES:
            self._blobs = {}
            self._cached_blob_bytes = 0
        self._blobs[blob] = content
        self._cached_blob_bytes += len(content)

    def _read_unstored(self, blob: str, limit: int) -> bytes | None:
        source = self.unstored[blob]
        if isinstance(source, bytes):
            return _within_limit(source, limit)
        with open(source, "rb") as file:
            return _within_limit(file.read(limit + 1), limit)

    def _parse_commit(self, commit: str, content: bytes) -> Commit:
        header = content.partition(b"\n\n")[0]
        tree_line, *other_lines = header.split(b"\n")
        tree = tree_line[len(b"tree ") :].decode()
        if commit in self._shallow:
            # The object still names its parents, but the clone does not have them.
            return Commit(commit, tree, ())

        parents = []
        for line in other_lines:
            if not line.startswith(b"parent "):
                break
            parents.append(line.removeprefix(b"parent ").decode())
        return Commit(commit, tree, tuple(parents))

    def _parse_tree(self, content: bytes) -> dict[str, File]:
        """Parse a tree object. Each entry is a mode, a space, a name, a NUL and a binary id."""
        entries = {}
        start = 0
        while start < len(content):
            name_end = content.index(b"\0", start)
            id_end = name_end + 1 + self._id_bytes
            mode, _, name = decode(content[start:name_end]).partition(" ")
            if mode == "40000":  # A tree object omits the leading zero.
                mode = FOLDER
            entries[name] = File(mode, content[name_end + 1 : id_end].hex())
            start = id_end
        return entries


def read_checked_out_blob(blob: str, path: str, limit: int) -> bytes | None:
    """Return a blob's content from a file on disk, which costs a third of having git unpack it.

    Return None unless what is read, at most `limit` bytes, is exactly that blob.
    """
    if not os.path.isfile(path):
        return None
    try:
        with open(path, "rb", buffering=0) as file:
            content = file.read(min(os.path.getsize(path), limit))
    except OSError:
        return None

    algorithm = _HASH_BY_ID_LENGTH[len(blob)]
    actual_id = hashlib.new(algorithm, b"blob %d\0" % len(content) + content).hexdigest()
    if actual_id != blob:
        return None
    return content


def _parse_author(content: bytes) -> Author:
    header, _, message = content.decode("utf-8", "replace").partition("\n\n")
    identity = ""  # Example: "Ada <ada@example.com> 1700000000 +0100"
    for line in header.split("\n"):
        if line.startswith("author "):
            identity = line.removeprefix("author ")
            break

    name = identity.partition("<")[0].strip()
    date = _parse_date(identity.rpartition(">")[2])
    subject = message.partition("\n")[0][:_MAX_SUBJECT_LENGTH]
    return Author(name, date.isoformat(), subject)


def _parse_date(text: str) -> datetime:
    """Parse a date such as `1700000000 -0330`. Return the epoch if it is malformed."""
    try:
        seconds, zone = text.split()
        sign = zone[0]
        offset = timedelta(hours=int(zone[:3]), minutes=int(sign + zone[3:5]))
        return datetime.fromtimestamp(int(seconds), timezone(offset))
    except (ValueError, OverflowError, OSError):
        return datetime.fromtimestamp(0, UTC)


def _within_limit(content: bytes, limit: int) -> bytes | None:
    if len(content) > limit:
        return None
    return content


def _missing_object(object_id: str) -> GateError:
    return GateError(
        f"git object {object_id} is missing",
        "run `git fetch --refetch`, or clone the repository again",
    )
