"""What the gate knows about one text. Small, and made of plain values, so that it can be cached."""

from __future__ import annotations

from enum import StrEnum
from typing import NamedTuple

LOCKED, DRAFT, SKIPPED = "LOCKED", "DRAFT", "SKIPPED"
AUDIT_V1, AUDIT_V2 = "recursive-mode-audit-v1", "recursive-mode-audit-v2"
PROFILES = (AUDIT_V1, AUDIT_V2, "memory-phase8")
ADDED, MODIFIED, DELETED = "added", "modified", "deleted"


class Fault(StrEnum):
    """What is wrong with a text. Each value is the id of the rule that reports it."""

    NONE = ""
    MISMATCH = "lock-mismatch"
    MALFORMED = "lock-malformed"
    UNEARNED = "lock-unearned"
    UNREADABLE = "doc-unreadable"
    UNSIGNED = "qa-unsigned"


class Scenario(NamedTuple):
    name: str  # The cells of a table's row are joined by " / ".
    line: int
    number: str = ""  # In its table or list.


class Outline(NamedTuple):
    """What matters about a document that has no lock header, and that git alone seals."""

    has_sealed_part: bool = False  # False if it lacks all that its layout would seal.
    amendments: tuple[str, ...] = ()  # Each block under Amendments, without its white space.
    is_ticked: bool = False  # It has tasks, and none is open.
    list_digest: str = ""  # Of its file lists; empty if it has none.


class Document(NamedTuple):
    digest: str  # Of the whole text, line ends and byte order mark aside.
    status: str = ""
    status_line: int | None = None
    hashes: tuple[str, ...] = ()  # The lock hash under each recipe that the workflows' tools use.
    fault: Fault = Fault.NONE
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
    failed_scenarios: tuple[Scenario, ...] = ()  # By their last result. Read in QA and in addenda.
    passed_scenarios: tuple[Scenario, ...] = ()
    reports_results: bool = False  # It is the tests or the QA, or an addendum that gives a result of either.
    qa_mode: str = ""  # "human", "hybrid" or "agent-operated".
    signed_off_by: str = ""  # Who or what its sign-off names, person or not.
    unsigned_line: int | None = None  # The line that asks for a person, if none has signed.
    run_named: str = ""  # The id in its `Run:` field.
    body_digest: str = ""  # Of a long text below the header, without that id.
    late_profile_line: int | None = None  # Of a `Workflow version` that stands below the header.
    evidence: tuple[tuple[str, int], ...] = ()  # What the summary, tests or QA cite in `evidence/`, and where.
    is_scaffold: bool = False  # A draft as a tool creates it, on which no work has begun.
    outline: Outline = Outline()

    @property
    def claims_lock(self) -> bool:
        return self.status == LOCKED

    @property
    def readable(self) -> bool:
        return self.fault is not Fault.UNREADABLE

    def seals(self, tolerated: tuple[str, ...] = ()) -> bool:
        """Whether this is a good lock. A faulty one seals nothing, so that it can be mended."""
        faults = (self.fault, Fault.UNSIGNED if self.unsigned_line else Fault.NONE)
        return self.claims_lock and all(not fault or fault in tolerated for fault in faults)


class Entry(NamedTuple):
    """Something that a file list names."""

    text: str
    line: int
    firm: bool  # It is claimed. Other entries can cover a file, but are never held against the diff.
    in_passing: bool = False  # A sentence about something else names it.
    action: str = ""  # What it says happened to the file: ADDED, MODIFIED or DELETED.


class Listing(NamedTuple):
    entries: tuple[Entry, ...] = ()
    retracted: tuple[Entry, ...] = ()
    planned: tuple[Entry, ...] = ()  # What a plan says is going to change.


def unreadable(digest: str, cause: str, line: int | None = None) -> Document:
    return Document(digest, fault=Fault.UNREADABLE, fault_cause=cause, fault_line=line)
