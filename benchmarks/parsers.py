"""Runs all of the gate's parsers on one input, for fuzzing and for timing."""

from __future__ import annotations

import contextlib

from recursive_gate.documents import header, lock_repair, notes
from recursive_gate.documents.file_lists import read_listing
from recursive_gate.documents.reader import read_document
from recursive_gate.documents.receipts import read_receipt
from recursive_gate.documents.text import DATA_LIMIT, to_text
from recursive_gate.errors import GateError, Unreadable
from recursive_gate.model import globs
from recursive_gate.model.entry_paths import names_a_file
from recursive_gate.policy.config_file import read_config
from recursive_gate.policy.waivers_file import read_waivers

PATHS = globs.PathSelector(["a/b/c.py", "a" * 200 + "/" + "a/" * 50 + "b"])


def parse_everything(data: bytes) -> None:
    """Parse `data` as every kind of file. Any exception that escapes is a bug.

    Only the errors that the gate turns into findings and messages are suppressed.
    """
    for role in ("requirements", "qa", "addendum"):
        read_document(data, role)
    with contextlib.suppress(Unreadable):
        lock_repair.protected_words(to_text(data))
        parsed = header.parse(to_text(data))
        notes.subagent_claims(parsed)
        notes.watched_paths(parsed)
        for entry in read_listing(parsed, addendum=True).entries:
            names_a_file(entry.text)
            PATHS.select(entry.text)
    if len(data) <= DATA_LIMIT:
        read_receipt(data)
        for read in (read_config, read_waivers):
            with contextlib.suppress(GateError):
                read(data)
