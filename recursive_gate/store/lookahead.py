"""Reads file lists in a second process, before they are asked for. They are a third of a cold audit's work.

Nothing waits for it: a list that is not ready, or that it fails on, is read in the usual way.
"""

from __future__ import annotations

import contextlib
import os
import pickle
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterable, Iterator
from typing import IO, Any, NamedTuple

from recursive_gate.documents.document import Listing
from recursive_gate.documents.text import to_text
from recursive_gate.errors import Unreadable

_PACKAGE_HOME = os.path.dirname(os.path.dirname(os.path.dirname(__file__)))
# Isolated, so that it runs this very package, and nothing from the repository that is being judged.
_ARGUMENTS = ("-I", "-B", "-c", f"import sys; sys.path.insert(0, sys.argv[1]); import {__name__} as it; it.serve()")


class Job(NamedTuple):
    name: str
    data: bytes
    addendum: bool
    headings: tuple[str, ...]


class Lookahead:
    """`ready` fills as the other process gets on."""

    def __init__(self, jobs: Iterable[Job]) -> None:
        self.ready: dict[str, Listing] = {}
        with tempfile.TemporaryFile() as queue:
            for job in jobs:
                pickle.dump(job, queue)
            queue.seek(0)
            command = [sys.executable, *_ARGUMENTS, _PACKAGE_HOME]
            self._process = subprocess.Popen(command, stdin=queue, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        threading.Thread(target=self._collect, daemon=True).start()

    def _collect(self) -> None:
        assert self._process.stdout
        with self._process.stdout as answers:
            for name, listing in _values_in(answers):
                self.ready[name] = listing

    def close(self) -> None:
        self._process.kill()
        self._process.wait()


def serve() -> None:
    from recursive_gate.documents import header
    from recursive_gate.documents.file_lists import read_listing

    for name, data, addendum, headings in _values_in(sys.stdin.buffer):
        with contextlib.suppress(Unreadable):
            listing = read_listing(header.parse(to_text(data)), addendum=addendum, headings=headings)
            pickle.dump((name, listing), sys.stdout.buffer)
            sys.stdout.buffer.flush()


def _values_in(stream: IO[bytes]) -> Iterator[Any]:
    """Up to its end, or to where its writer was stopped."""
    with contextlib.suppress(EOFError, pickle.UnpicklingError):
        while True:
            yield pickle.load(stream)
