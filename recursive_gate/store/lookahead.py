"""Reads documents and their lists in a second process, before they are asked for. That is half of a cold audit.

Nothing waits for it: what is not ready, or what it fails on, is read in the usual way.
"""

from __future__ import annotations

import contextlib
import gc
import os
import pickle
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterable, Iterator
from typing import IO, Any, NamedTuple

from recursive_gate.documents.text import to_text
from recursive_gate.errors import Unreadable

_PACKAGE_HOME = os.path.dirname(os.path.dirname(os.path.dirname(__file__)))
# Isolated, so that it runs this very package, and nothing from the repository that is being judged.
_ARGUMENTS = ("-I", "-B", "-c", f"import sys; sys.path.insert(0, sys.argv[1]); import {__name__} as it; it.serve()")
_BUFFER = 1 << 20  # Each read has to wait for the interpreter's lock, so it takes all that there is.


class Job(NamedTuple):
    name: str
    data: bytes
    reading: str
    listing_name: str  # Empty if its lists are not wanted.
    headings: tuple[str, ...]


class Lookahead:
    """`ready` fills as the other process gets on."""

    def __init__(self, jobs: Iterable[Job]) -> None:
        self.ready: dict[str, Any] = {}
        with tempfile.TemporaryFile() as queue:
            for job in jobs:
                pickle.dump(job, queue)
            queue.seek(0)
            command = [sys.executable, *_ARGUMENTS, _PACKAGE_HOME]
            self._process = subprocess.Popen(
                command, _BUFFER, stdin=queue, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
            )
        threading.Thread(target=self._collect, daemon=True).start()

    def _collect(self) -> None:
        assert self._process.stdout
        with self._process.stdout as answers:
            for name, value in _values_in(answers):
                self.ready[name] = value

    def close(self) -> None:
        self._process.kill()
        self._process.wait()


def serve() -> None:
    from recursive_gate.documents import header
    from recursive_gate.documents.reader import read_document

    gc.disable()  # Reading makes no cycles.
    with_lists: list[Job] = []
    for job in _values_in(sys.stdin.buffer):
        document = read_document(job.data, job.reading)
        _answer(job.name, document)
        if job.listing_name and document.claims_lock:
            with_lists.append(job)

    from recursive_gate.documents.file_lists import read_listing

    # The oldest are asked for first, so the two processes meet in the middle.
    for job in reversed(with_lists):
        with contextlib.suppress(Unreadable):
            parsed = header.parse(to_text(job.data))
            _answer(job.listing_name, read_listing(parsed, addendum=job.reading == "addendum", headings=job.headings))


def _answer(name: str, value: object) -> None:
    pickle.dump((name, value), sys.stdout.buffer)
    sys.stdout.buffer.flush()


def _values_in(stream: IO[bytes]) -> Iterator[Any]:
    """Up to its end, or to where its writer was stopped."""
    with contextlib.suppress(EOFError, pickle.UnpicklingError):
        while True:
            yield pickle.load(stream)
