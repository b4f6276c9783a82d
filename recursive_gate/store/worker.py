"""The second process that `lookahead.py` starts.

It reads a pickled list of jobs from standard input, and writes each result to standard output.
"""

from __future__ import annotations

import contextlib
import pickle
import sys

# The reader imports `qa` and `sign_off` lazily. Load them now, while the jobs are on their way.
from recursive_gate.documents import header, qa, sign_off  # noqa: F401
from recursive_gate.documents.file_lists import read_listing
from recursive_gate.documents.reader import read_and_parse
from recursive_gate.documents.text import DOCUMENT_LIMIT, to_text
from recursive_gate.errors import Unreadable
from recursive_gate.repo.objects import read_checked_out_blob
from recursive_gate.store.lookahead import ParseJob

# How many parsed texts stay in memory until their file lists are read. Others are parsed again.
_MAX_PARSED_TEXTS = 500


def serve() -> None:
    """Parse the document of every job, and then the file lists of those that want them."""
    jobs: list[ParseJob] = pickle.load(sys.stdin.buffer)

    listing_jobs: list[tuple[ParseJob, header.ParsedDocument | None]] = []
    for job in jobs:
        data = read_checked_out_blob(job.blob, job.path, DOCUMENT_LIMIT)
        if not data:
            continue
        document, parsed = read_and_parse(data, job.reading)
        _send(job.document_key, document)
        if job.listing_key and document.claims_lock:
            if len(listing_jobs) >= _MAX_PARSED_TEXTS:
                parsed = None
            listing_jobs.append((job, parsed))
    sys.stdout.buffer.flush()

    # The main process reads file lists from the first job on, so the two meet in the middle.
    for job, parsed in reversed(listing_jobs):
        with contextlib.suppress(Unreadable):
            _send_listing(job, parsed)


def _send_listing(job: ParseJob, parsed: header.ParsedDocument | None) -> None:
    if parsed is None:
        data = read_checked_out_blob(job.blob, job.path, DOCUMENT_LIMIT)
        if not data:
            return
        parsed = header.parse(to_text(data))
    listing = read_listing(parsed, addendum=job.reading == "addendum", headings=job.headings)
    _send(job.listing_key, listing)
    sys.stdout.buffer.flush()


def _send(key: str, value: object) -> None:
    # The value is pickled separately, so that the main process unpickles only what it uses.
    pickle.dump((key, pickle.dumps(value)), sys.stdout.buffer)
