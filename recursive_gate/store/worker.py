"""The second process of a lookahead. It reads jobs from standard input, and writes what each text says."""

from __future__ import annotations

import contextlib
import gc
import pickle
import sys
from collections.abc import Iterator
from typing import IO, Any, NamedTuple

from recursive_gate.documents.text import to_text
from recursive_gate.errors import Unreadable

# How many texts stay parsed until their lists are read.
_KEPT = 500


class Job(NamedTuple):
    name: str  # Empty if only its lists are wanted.
    data: bytes
    reading: str
    listing_name: str  # Empty if its lists are not wanted.
    headings: tuple[str, ...]


def serve() -> None:
    gc.disable()  # Reading makes no cycles.
    from recursive_gate.documents import header
    from recursive_gate.documents.reader import read_and_parse

    with_lists: list[tuple[Job, header.Parsed | None]] = []
    for job in values_in(sys.stdin.buffer):
        parsed = None
        if job.name:
            document, parsed = read_and_parse(job.data, job.reading)
            _answer(job.name, document)
        if job.listing_name and b"LOCKED" in job.data:
            with_lists.append((job, parsed if len(with_lists) < _KEPT else None))

    from recursive_gate.documents.file_lists import read_listing

    # The oldest are asked for first, so the two processes meet in the middle.
    for job, parsed in reversed(with_lists):
        with contextlib.suppress(Unreadable):
            parsed = parsed or header.parse(to_text(job.data))
            _answer(job.listing_name, read_listing(parsed, addendum=job.reading == "addendum", headings=job.headings))


def _answer(name: str, value: object) -> None:
    pickle.dump((name, value), sys.stdout.buffer)
    sys.stdout.buffer.flush()


def values_in(stream: IO[bytes]) -> Iterator[Any]:
    """Up to its end, or to where its writer was stopped."""
    with contextlib.suppress(EOFError, pickle.UnpicklingError):
        while True:
            yield pickle.load(stream)
