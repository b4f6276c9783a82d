"""The second process of a lookahead. It reads jobs from standard input, and writes what each text says."""

from __future__ import annotations

import contextlib
import gc
import pickle
import sys
from typing import NamedTuple

from recursive_gate.documents.text import to_text
from recursive_gate.errors import Unreadable

# How many texts stay parsed until their lists are read.
_KEPT = 500


class Job(NamedTuple):
    name: str
    data: bytes
    reading: str
    listing_name: str  # Empty if its lists are not wanted.
    headings: tuple[str, ...]


def serve() -> None:
    gc.disable()  # Reading makes no cycles.
    # All of it now, since the jobs may not have come yet.
    from recursive_gate.documents import header, qa, sign_off  # noqa: F401
    from recursive_gate.documents.file_lists import read_listing
    from recursive_gate.documents.reader import read_and_parse

    with_lists: list[tuple[Job, header.Parsed | None]] = []
    for job in pickle.load(sys.stdin.buffer):
        document, parsed = read_and_parse(job.data, job.reading)
        _answer(job.name, document)
        if job.listing_name and document.claims_lock:
            with_lists.append((job, parsed if len(with_lists) < _KEPT else None))

    for job, parsed in with_lists:
        with contextlib.suppress(Unreadable):
            parsed = parsed or header.parse(to_text(job.data))
            _answer(job.listing_name, read_listing(parsed, addendum=job.reading == "addendum", headings=job.headings))


def _answer(name: str, value: object) -> None:
    pickle.dump((name, pickle.dumps(value)), sys.stdout.buffer)
    sys.stdout.buffer.flush()
