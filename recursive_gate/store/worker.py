"""The second process of a lookahead. It reads jobs from standard input, and writes what each text says."""

from __future__ import annotations

import contextlib
import gc
import pickle
import sys

from recursive_gate.documents.text import DOCUMENT_LIMIT, to_text
from recursive_gate.errors import Unreadable
from recursive_gate.repo.checkout import checked_out
from recursive_gate.store.lookahead import Job

# How many texts stay parsed until their lists are read.
_KEPT = 500


def serve() -> None:
    gc.disable()  # Reading makes no cycles.
    # All of it now, since the jobs may not have come yet.
    from recursive_gate.documents import header, qa, sign_off  # noqa: F401
    from recursive_gate.documents.file_lists import read_listing
    from recursive_gate.documents.reader import read_and_parse

    with_lists: list[tuple[Job, header.Parsed | None]] = []
    for job in pickle.load(sys.stdin.buffer):
        if data := checked_out(job.blob, job.path, DOCUMENT_LIMIT):
            document, parsed = read_and_parse(data, job.reading)
            _answer(job.name, document)
            if job.listing_name and document.claims_lock:
                with_lists.append((job, parsed if len(with_lists) < _KEPT else None))
    sys.stdout.buffer.flush()

    # The gate asks for lists from the first, so the two meet in the middle.
    for job, parsed in reversed(with_lists):
        with contextlib.suppress(Unreadable):
            if parsed is None and (data := checked_out(job.blob, job.path, DOCUMENT_LIMIT)):
                parsed = header.parse(to_text(data))
            if parsed:
                listing = read_listing(parsed, addendum=job.reading == "addendum", headings=job.headings)
                _answer(job.listing_name, listing)
                sys.stdout.buffer.flush()


def _answer(name: str, value: object) -> None:
    pickle.dump((name, pickle.dumps(value)), sys.stdout.buffer)
