"""The values that the readers return. They are small and plain, so that they can be cached."""

from __future__ import annotations

from enum import StrEnum
from typing import NamedTuple

# The statuses in a lock header.
LOCKED = "LOCKED"
DRAFT = "DRAFT"
SKIPPED = "SKIPPED"

# The values of `Workflow version`.
AUDIT_V1 = "recursive-mode-audit-v1"
AUDIT_V2 = "recursive-mode-audit-v2"
PROFILES = (AUDIT_V1, AUDIT_V2, "memory-phase8")

# What a file list can say happened to a file.
ADDED = "added"
MODIFIED = "modified"
DELETED = "deleted"


class Fault(StrEnum):
    """What is wrong with a document. Each value is the id of the rule that reports it."""

    NONE = ""
    MISMATCH = "lock-mismatch"
    MALFORMED = "lock-malformed"
    UNEARNED = "lock-unearned"
    UNREADABLE = "doc-unreadable"
    UNSIGNED = "qa-unsigned"


class Scenario(NamedTuple):
    """One check that QA carried out."""

    name: str  # The cells of a table's row are joined by " / ".
    line: int
    number: str = ""  # Its number in its table or list.
    heading: str = ""  # The heading of the larger scenario that it is an item or a row of.


class Outline(NamedTuple):
    """The facts about a document in a layout without lock headers."""

    has_sealed_part: bool = False  # False if it has none of the parts that its layout seals.
    amendments: tuple[str, ...] = ()  # Each block under Amendments, without its white space.
    is_ticked: bool = False  # It has tasks, and none is open.
    list_digest: str = ""  # A hash of its file lists. Empty if it has none.
    sealed_hash: str = ""  # A hash of the exact text of the parts that seal.
    appended_hash: str = ""  # The same for its amendments, and other sections that may only grow.


class Document(NamedTuple):
    """The facts about one version of a document. Most are read only if it is locked."""

    digest: str  # A hash of the whole text, ignoring line endings and a byte order mark.
    status: str = ""
    status_line: int | None = None
    hashes: tuple[str, ...] = ()  # The lock hash, in each way that the workflows' tools compute it.
    fault: Fault = Fault.NONE
    fault_cause: str = ""
    fault_line: int | None = None
    profile: str = ""  # One of PROFILES, if the header declares it.
    fields: tuple[str, ...] = ()  # The names of the header's fields.
    inputs: str = ""  # The items of the `Inputs:` field, one on each line.
    gates: tuple[str, ...] = ()  # The names of the gates that it has.
    titles: str = ""  # The headings, one on each line.
    requirements: tuple[str, ...] = ()  # The requirement ids that it defines.
    mentions: tuple[tuple[str, int, int], ...] = ()  # Requirement ranges: prefix, first, last.
    says_blocked: bool = False  # A section on requirements has the word "blocked".
    reverted_line: int | None = None  # In an addendum, the line that starts with "Reverted:".
    failed_scenarios: tuple[Scenario, ...] = ()  # By their last result. Read in QA and in addenda.
    passed_scenarios: tuple[Scenario, ...] = ()
    reports_results: bool = False  # It is the tests, the QA, or an addendum with results of either.
    qa_mode: str = ""  # "human", "hybrid" or "agent-operated".
    signed_off_by: str = ""  # The signer that its sign-off names, who may not be a person.
    unsigned_line: int | None = None  # The line that asks for a person, if none has signed.
    declared_run_id: str = ""  # The id in its `Run:` field.
    body_digest: str = ""  # A hash of the text below the header, without that id. Empty if short.
    late_profile_line: int | None = None  # The line of a `Workflow version` below the header.
    evidence: tuple[tuple[str, int], ...] = ()  # Each cited file in `evidence/`, with its line.
    is_scaffold: bool = False  # It is a draft as a tool creates it, on which no work has begun.
    outline: Outline = Outline()

    @property
    def claims_lock(self) -> bool:
        return self.status == LOCKED

    @property
    def readable(self) -> bool:
        return self.fault is not Fault.UNREADABLE

    def seals(self, tolerated: tuple[str, ...] = ()) -> bool:
        """Return whether the document is locked, with no faults but the tolerated ones.

        A faulty lock seals nothing, so that it can be repaired.
        """
        if not self.claims_lock:
            return False
        if self.fault and self.fault not in tolerated:
            return False
        return not self.unsigned_line or Fault.UNSIGNED in tolerated


class Entry(NamedTuple):
    """A path or pattern in a file list."""

    text: str
    line: int
    # The list claims that the file changed. Other entries can cover a file too, but are never
    # checked against the diff.
    is_claimed: bool
    is_mention: bool = False  # It is only mentioned, in a sentence about something else.
    action: str = ""  # ADDED, MODIFIED or DELETED, if the list says which.


class Listing(NamedTuple):
    """The entries of all the file lists in one document."""

    entries: tuple[Entry, ...] = ()
    retracted: tuple[Entry, ...] = ()  # Those under "Files Not Changed".
    planned: tuple[Entry, ...] = ()  # What a plan says is going to change.


def unreadable_document(digest: str, cause: str, line: int | None = None) -> Document:
    """Return the Document for a text that cannot be read."""
    return Document(digest, fault=Fault.UNREADABLE, fault_cause=cause, fault_line=line)
