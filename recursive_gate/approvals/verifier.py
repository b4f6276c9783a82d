"""Verifies signatures in background threads, and remembers the results in the cache."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

from recursive_gate.approvals import ssh
from recursive_gate.approvals.ssh import Verification
from recursive_gate.approvals.statements import SignedMessage, read_approval
from recursive_gate.documents.text import DOCUMENT_LIMIT, sha256
from recursive_gate.errors import Unreadable
from recursive_gate.files import File
from recursive_gate.repo.objects import Objects
from recursive_gate.store.cache import Cache
from recursive_gate.store.session import Session

_MAX_THREADS = 8


class Verifier:
    """Reads signature files and verifies signatures, each at most once in a session."""

    def __init__(self, objects: Objects, cache: Cache) -> None:
        self._objects = objects
        self._cache = cache
        # Maps a blob to its contents, or to the reason why it cannot be read.
        self._parsed: dict[str, SignedMessage | str] = {}
        self._results: dict[SignedMessage, Verification] = {}
        self._futures: dict[SignedMessage, Future[Verification]] = {}
        self._pool = ThreadPoolExecutor(min(os.cpu_count() or 1, _MAX_THREADS))
        self._temporary_directory: tempfile.TemporaryDirectory[str] | None = None

    def read(self, file: File) -> SignedMessage:
        """Return the contents of a signature file, unverified. Raise Unreadable if malformed."""
        if not file.is_regular:
            raise Unreadable("it is not a regular file")
        self._parse([file])
        parsed = self._parsed[file.blob]
        if isinstance(parsed, str):
            raise Unreadable(parsed)
        return parsed

    def verify_signature(self, signed: SignedMessage) -> Verification:
        """Return the result of verifying a signature, and wait for it if need be."""
        self._start([signed])
        if signed not in self._results:
            self._results[signed] = self._futures[signed].result()
            self._cache.put(_cache_key(signed), self._results[signed])
        return self._results[signed]

    def prefetch(self, files: Iterable[File]) -> None:
        """Start to verify signature files whose results will be needed later."""
        regular_files = [file for file in files if file.is_regular]
        self._parse(regular_files)

        readable = []
        for file in regular_files:
            parsed = self._parsed[file.blob]
            if isinstance(parsed, SignedMessage):
                readable.append(parsed)
        self._start(readable)

    def close(self) -> None:
        """Cancel the verifications that have not started, and remove the temporary files."""
        self._pool.shutdown(cancel_futures=True)
        if self._temporary_directory:
            self._temporary_directory.cleanup()

    def _parse(self, files: list[File]) -> None:
        """Read, in one batch, those of the files that have not been read yet."""
        new_blobs = dict.fromkeys(file.blob for file in files if file.blob not in self._parsed)
        for blob, data in self._objects.blobs(list(new_blobs), DOCUMENT_LIMIT):
            if data is None:
                self._parsed[blob] = "it is larger than the limit of 16 MiB"
                continue
            try:
                self._parsed[blob] = read_approval(data)
            except Unreadable as error:
                self._parsed[blob] = error.cause

    def _start(self, signatures: list[SignedMessage]) -> None:
        """Take each signature's result from the cache, or else start to verify it."""
        unknown = {}
        for signed in signatures:
            if signed not in self._results and signed not in self._futures:
                unknown[_cache_key(signed)] = signed

        cached = self._cache.get_many(list(unknown))
        for key, signed in unknown.items():
            if key in cached:
                self._results[signed] = cached[key]
            else:
                self._futures[signed] = self._pool.submit(ssh.verify, signed, self._unused_path())

    def _unused_path(self) -> Path:
        """Return the path of a temporary file for the next verification."""
        if self._temporary_directory is None:
            self._temporary_directory = tempfile.TemporaryDirectory()
        return Path(self._temporary_directory.name, str(len(self._futures)))


def _cache_key(signed: SignedMessage) -> str:
    return f"signature {sha256(ascii(tuple(signed)))}"


def verifier_for(session: Session) -> Verifier:
    """Return the session's verifier."""
    return session.resource(_open_verifier)


def _open_verifier(session: Session) -> closing[Verifier]:
    return closing(Verifier(session.repo.objects, session.cache))
