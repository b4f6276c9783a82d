"""A requirement, and what the record says became of it. `tracing.py` works that out."""

from __future__ import annotations

from enum import StrEnum
from typing import NamedTuple


class RequirementStatus(StrEnum):
    """What became of a requirement. The values are public: JSON and the reports show them."""

    VERIFIED = "verified"
    IMPLEMENTED = "implemented"  # The record says so, or every task that cites it is ticked.
    MENTIONED = "mentioned"  # Later documents cite it, but give no status.
    OPEN = "open"  # The work has not come to it yet.
    DEFERRED = "deferred"
    BLOCKED = "blocked"
    FAILED = "failed"
    DROPPED = "dropped"  # It is out of scope, or an addendum supersedes or reverts it.
    UNTRACED = "untraced"  # The run is finished, and nothing after the plan cites it.
    UNREADABLE = "unreadable"  # Its status, or the document that should give it, cannot be read.

    @property
    def is_done(self) -> bool:
        """Whether the record says that the work was done."""
        return self in (RequirementStatus.VERIFIED, RequirementStatus.IMPLEMENTED)

    @property
    def is_stated(self) -> bool:
        """Whether this status is always read from a document, so that its reason is a quotation."""
        return self in ("deferred", "blocked", "failed", "dropped")

    @property
    def is_unfinished(self) -> bool:
        """Whether the record gives cause to think that the work was not done."""
        return not self.is_done and self is not RequirementStatus.MENTIONED


class TracedRequirement(NamedTuple):
    """One requirement of a run, followed to its code and evidence."""

    id: str  # The workflow's own, such as "R2", "AUTH-01", "AC2", "1.2" or a name.
    title: str
    status: RequirementStatus
    reason: str  # Why it is not done. Empty if it is, or if the record does not say.
    path: str  # The document that decides its status, or else the one that defines it.
    line: int
    files: tuple[str, ...] = ()  # From the top of the repository.
    evidence: tuple[str, ...] = ()
    # False if its status is to be expected: nothing cites it in a run where that is normal, or
    # removing it is the purpose of the run.
    is_noteworthy: bool = True

    @property
    def needs_attention(self) -> bool:
        """Whether a reviewer of the finished run should hear of it."""
        return self.status.is_unfinished and self.is_noteworthy

    def to_json(self) -> dict[str, object]:
        """Return its public fields."""
        return {
            "id": self.id,
            "title": self.title,
            "status": self.status.value,
            "reason": self.reason,
            "path": self.path,
            "line": self.line,
            "files": list(self.files),
            "evidence": list(self.evidence),
        }


class TracedRun(NamedTuple):
    """A run with its requirements, in the order in which it defines them."""

    id: str
    folder: str
    requirements: tuple[TracedRequirement, ...]
