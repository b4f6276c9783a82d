"""The result of tests, as a document states it. `results_reader.py` reads it."""

from __future__ import annotations

from enum import StrEnum
from typing import NamedTuple


class Outcome(StrEnum):
    """How a run of tests ended."""

    PASSED = "passed"
    FAILED = "failed"
    NOT_RUN = "not-run"
    UNREADABLE = "unreadable"  # The document has a place for a result, but not one that is known.


class RecordedTests(NamedTuple):
    """A result that a document states. A count is None if it is not stated."""

    outcome: Outcome
    line: int
    passed: int | None = None
    failed: int | None = None
    skipped: int | None = None
    total: int | None = None
    text: str = ""  # The words that state it, if it is a sentence.
    is_self_check: bool = False  # It is the agent's check of its own summary, and not a test run.
    path: str = ""  # The document. Filled in by the caller.

    @property
    def size(self) -> int:
        """How many tests it is about, or 0 if it has no counts."""
        counted = (self.passed or 0) + (self.failed or 0) + (self.skipped or 0)
        return max(counted, self.total or 0)
