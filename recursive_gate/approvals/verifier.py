"""Whether signatures hold. Each is verified once, beside the rest of the work, and remembered in the cache."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

from recursive_gate.approvals import ssh
from recursive_gate.approvals.ssh import Verification
from recursive_gate.approvals.statements import Signed, read_approval
from recursive_gate.documents.text import DOCUMENT_LIMIT, sha256
from recursive_gate.errors import Unreadable
from recursive_gate.files import File
from recursive_gate.repo.objects import Objects
from recursive_gate.store.cache import Cache
from recursive_gate.store.session import Session


class Verifier:
    def __init__(self, objects: Objects, cache: Cache) -> None:
        self._objects = objects
        self._cache = cache
        self._approvals: dict[str, Signed | str] = {}  # By blob; or why it cannot be read.
        self._outcomes: dict[Signed, Verification] = {}
        self._under_way: dict[Signed, Future[Verification]] = {}
        self._pool = ThreadPoolExecutor(min(os.cpu_count() or 1, 8))
        self._scratch: tempfile.TemporaryDirectory[str] | None = None

    def approval(self, file: File) -> Signed:
        """Raises Unreadable."""
        if not file.is_regular:
            raise Unreadable("it is not a regular file")
        self._read([file])
        signed = self._approvals[file.blob]
        if isinstance(signed, str):
            raise Unreadable(signed)
        return signed

    def outcome(self, signed: Signed) -> Verification:
        self._start([signed])
        if signed not in self._outcomes:
            self._outcomes[signed] = self._under_way[signed].result()
            self._cache.put(_key(signed), self._outcomes[signed])
        return self._outcomes[signed]

    def expect(self, files: Iterable[File]) -> None:
        """Starts to verify approvals that will be asked about."""
        regular = [file for file in files if file.is_regular]
        self._read(regular)
        read = (self._approvals[file.blob] for file in regular)
        self._start(signed for signed in read if isinstance(signed, Signed))

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)
        if self._scratch:
            self._scratch.cleanup()

    def _read(self, files: list[File]) -> None:
        blobs = list(dict.fromkeys(file.blob for file in files if file.blob not in self._approvals))
        for blob, data in self._objects.blobs(blobs, DOCUMENT_LIMIT):
            try:
                if data is None:
                    raise Unreadable("it is larger than the limit of 16 MiB")
                self._approvals[blob] = read_approval(data)
            except Unreadable as error:
                self._approvals[blob] = error.cause

    def _start(self, wanted: Iterable[Signed]) -> None:
        new = {_key(one): one for one in wanted if one not in self._outcomes and one not in self._under_way}
        for key, outcome in self._cache.get_many(list(new)).items():
            self._outcomes[new.pop(key)] = outcome
        for signed in new.values():
            self._scratch = self._scratch or tempfile.TemporaryDirectory()
            file = Path(self._scratch.name, str(len(self._under_way)))
            self._under_way[signed] = self._pool.submit(ssh.verify, signed, file)


def _key(signed: Signed) -> str:
    return f"signature {sha256(ascii(tuple(signed)))}"


def verifier_for(session: Session) -> Verifier:
    """Return the session's verifier."""
    return session.resource(_open_verifier)


def _open_verifier(session: Session) -> closing[Verifier]:
    return closing(Verifier(session.repo.objects, session.cache))
