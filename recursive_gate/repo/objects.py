"""Reads blobs, trees and commits through one long-lived `git cat-file`."""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator, Sequence
from datetime import UTC, datetime, timedelta, timezone
from typing import NamedTuple

from recursive_gate.errors import GateError
from recursive_gate.files import FOLDER, File
from recursive_gate.repo.git import Git, Process, as_lines, decode
from recursive_gate.repo.partial import Promisor

_CHUNK = 1 << 20
_BYTES_KEPT = 8 << 20


class Commit(NamedTuple):
    id: str
    tree: str
    parents: tuple[str, ...]

    @property
    def first_parent(self) -> str | None:
        return self.parents[0] if self.parents else None


class Author(NamedTuple):
    author: str
    date: str  # ISO 8601, in the author's zone
    subject: str


class Objects:
    def __init__(self, git: Git, id_bytes: int, shallow: frozenset[str], promisor: Promisor) -> None:
        self._git = git
        self._id_bytes = id_bytes
        self._shallow = shallow
        self._promisor = promisor
        self._process: Process | None = None
        self._commits: dict[str, Commit] = {}
        self._signatures: dict[str, Author] = {}
        self._trees: dict[str, dict[str, File]] = {}
        self._recent: dict[str, bytes] = {}  # Blobs.
        self._bytes_kept = 0
        # Content that git does not have yet: a path on disk, or the bytes themselves.
        self.unstored: dict[str, str | bytes] = {}

    def resolve(self, revision: str) -> str | None:
        """The id of the commit that `revision` names, if it names one."""
        if not revision or "\n" in revision or "\0" in revision:
            return None
        self._ask([f"{revision}^{{commit}}"])
        commit, content = self._answer()
        if commit and content is not None:
            self._commits[commit] = self._parse_commit(commit, content)
        return commit

    def commit(self, commit: str) -> Commit:
        return self._commits.get(commit) or self.commits([commit])[0]

    def commits(self, commits: Sequence[str]) -> list[Commit]:
        for commit, content in self._contents(commits, self._commits):
            self._commits[commit] = self._parse_commit(commit, content)
        return [self._commits[commit] for commit in commits]

    def remember(self, commit: Commit) -> None:
        self._commits[commit.id] = commit

    def author(self, commit: str) -> Author:
        return self.authors([commit])[commit]

    def authors(self, commits: Sequence[str]) -> dict[str, Author]:
        for commit, content in self._contents(commits, self._signatures):
            self._signatures[commit] = _parse_signature(content)
        return {commit: self._signatures[commit] for commit in commits}

    def tree(self, tree: str) -> dict[str, File]:
        return self._trees[tree] if tree in self._trees else self.trees([tree])[0]

    def trees(self, trees: Sequence[str]) -> list[dict[str, File]]:
        if len(self._trees) > 4096:
            self._trees.clear()
        for tree, content in self._contents(trees, self._trees):
            self._trees[tree] = dict(self._parse_tree(content))
        return [self._trees[tree] for tree in trees]

    def blob(self, blob: str, limit: int) -> bytes | None:
        """The content, or None if it is longer than `limit`."""
        return dict(self.blobs([blob], limit))[blob]

    def blobs(self, blobs: Sequence[str], limit: int) -> Iterator[tuple[str, bytes | None]]:
        """Streams many blobs, in any order. Read it to the end before asking for anything else."""
        recent = {blob: self._recent[blob] for blob in blobs if blob in self._recent}
        stored = [blob for blob in blobs if blob not in self.unstored and blob not in recent]
        if stored:
            self.prefetch(stored)
            self._ask(stored)
        for blob, kept in recent.items():
            yield blob, kept if len(kept) <= limit else None
        for blob in stored:
            found, content = self._answer(limit)
            if not found:
                raise _missing(blob)
            if content:
                self._keep(blob, content)
            yield blob, content
        for blob in blobs:
            if blob in self.unstored and blob not in recent:
                yield blob, _read_unstored(self.unstored[blob], limit)

    def _keep(self, blob: str, content: bytes) -> None:
        """Rules often come back to a text, and waiting for git costs more than reading."""
        if self._bytes_kept > _BYTES_KEPT:
            self._recent, self._bytes_kept = {}, 0
        self._recent[blob] = content
        self._bytes_kept += len(content)

    def prefetch(self, blobs: Sequence[str]) -> None:
        """In a partial clone, gets those that are missing in one request."""
        self._promisor.fetch_blobs(blobs)

    def fetch_trees(self, revisions: Sequence[str]) -> None:
        """Call this before a walk that is limited to paths, which reads the tree of every commit."""
        self._promisor.fetch_trees(revisions, ancestors=True)

    def close(self) -> None:
        if self._process:
            self._process.close()

    def _ask(self, names: Iterable[str]) -> None:
        self._process = self._process or self._git.start("cat-file", "--batch")
        self._process.send(as_lines(names))

    def _answer(self, limit: int | None = None) -> tuple[str | None, bytes | None]:
        assert self._process
        output = self._process.output
        header = output.readline()
        if header.endswith((b" missing\n", b" ambiguous\n")):
            return None, None
        if not header.endswith(b"\n"):
            raise self._process.failure()
        found, _, length = header.split()
        size = int(length)
        content = None
        if limit is None or size <= limit:
            content = output.read(size)
        else:
            for start in range(0, size, _CHUNK):
                output.read(min(_CHUNK, size - start))
        if output.read(1) != b"\n":
            raise self._process.failure()
        return found.decode(), content

    def _contents(self, names: Iterable[str], known: Container[str]) -> Iterator[tuple[str, bytes]]:
        """Of those that are not `known`. All in one request, since waiting for git costs more than reading."""
        unknown = [name for name in dict.fromkeys(names) if name not in known]
        if unknown:
            self._ask(unknown)
        for name, content in [(name, self._answer()[1]) for name in unknown]:
            if content is None:
                raise _missing(name)
            yield name, content

    def _parse_commit(self, commit: str, content: bytes) -> Commit:
        tree, *fields = content.partition(b"\n\n")[0].split(b"\n")
        parents = []
        for field in fields:
            if commit in self._shallow or not field.startswith(b"parent "):
                break
            parents.append(field[7:].decode())
        return Commit(commit, tree[5:].decode(), tuple(parents))

    def _parse_tree(self, content: bytes) -> Iterator[tuple[str, File]]:
        start = 0
        while start < len(content):
            end = content.index(b"\0", start)
            mode, _, name = decode(content[start:end]).partition(" ")
            start = end + 1 + self._id_bytes
            yield name, File(FOLDER if mode == "40000" else mode, content[end + 1 : start].hex())


def _parse_signature(content: bytes) -> Author:
    head, _, message = content.decode("utf-8", "replace").partition("\n\n")
    line = next((line[7:] for line in head.split("\n") if line.startswith("author ")), "")
    try:
        seconds, zone = line.rpartition(">")[2].split()
        offset = timedelta(hours=int(zone[:3]), minutes=int(zone[0] + zone[3:5]))
        date = datetime.fromtimestamp(int(seconds), timezone(offset))
    except (ValueError, OverflowError, OSError):
        date = datetime.fromtimestamp(0, UTC)
    return Author(line.partition("<")[0].strip(), date.isoformat(), message.partition("\n")[0][:200])


def _read_unstored(source: str | bytes, limit: int) -> bytes | None:
    if isinstance(source, str):
        with open(source, "rb") as file:
            source = file.read(limit + 1)
    return source if len(source) <= limit else None


def _missing(name: str) -> GateError:
    return GateError(f"git object {name} is missing", "run `git fetch --refetch`, or clone the repository again")
