"""What the gate knows about one text. Small, and made of plain values, so that it can be cached."""

from __future__ import annotations

from typing import NamedTuple

LOCKED, DRAFT, SKIPPED = "LOCKED", "DRAFT", "SKIPPED"
AUDIT_V1, AUDIT_V2 = "recursive-mode-audit-v1", "recursive-mode-audit-v2"
PROFILES = (AUDIT_V1, AUDIT_V2, "memory-phase8")


class Document(NamedTuple):
    digest: str  # Of the whole text, line ends and byte order mark aside.
    status: str = ""
    status_line: int | None = None
    hashes: tuple[str, ...] = ()  # The lock hash under each recipe that the workflows' tools use.
    fault: str = ""  # The `hashes` rule that this text breaks.
    fault_cause: str = ""
    fault_line: int | None = None
    profile: str = ""
    fields: tuple[str, ...] = ()
    inputs: str = ""
    gates: tuple[str, ...] = ()
    titles: str = ""  # One heading a line.
    requirements: tuple[str, ...] = ()
    mentions: tuple[tuple[str, int, int], ...] = ()  # Requirement ranges: prefix, first, last.
    blocked: tuple[tuple[str, int], ...] = ()  # Requirement and line.
    failed_scenarios: tuple[tuple[str, int], ...] = ()
    unsigned_line: int | None = None
    is_scaffold: bool = False  # A draft as a tool creates it, on which no work has begun.

    @property
    def claims_lock(self) -> bool:
        return self.status == LOCKED

    @property
    def readable(self) -> bool:
        return self.fault != "doc-unreadable"

    def seals(self, tolerated: tuple[str, ...] = ()) -> bool:
        """Whether this is a good lock. A faulty one seals nothing, so that it can be mended."""
        faults = (self.fault, "qa-unsigned" if self.unsigned_line else "")
        return self.claims_lock and all(not fault or fault in tolerated for fault in faults)


class Entry(NamedTuple):
    """Something that a file list names."""

    text: str
    line: int
    firm: bool  # It heads a list item. Other mentions can cover a file, but are never held against the diff.
    in_passing: bool = False  # A sentence about something else names it.
    action: str = ""  # What it says happened to the file: "added", "modified" or "deleted".


class Listing(NamedTuple):
    entries: tuple[Entry, ...] = ()
    retracted: tuple[Entry, ...] = ()


def unreadable(digest: str, cause: str, line: int | None = None) -> Document:
    return Document(digest, fault="doc-unreadable", fault_cause=cause, fault_line=line)
