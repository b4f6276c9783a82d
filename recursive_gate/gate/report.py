"""What a check or an audit returns."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

from recursive_gate.policy.verdict import blocks
from recursive_gate.repo.objects import Author
from recursive_gate.rules.finding import ERROR, Finding

if TYPE_CHECKING:
    from recursive_gate.model.review import Review
    from recursive_gate.model.story import Story


class Compared(NamedTuple):
    snapshot: str  # "the working tree", "the index", or a revision.
    base: str  # Empty for an audit of all history.
    head_commit: str | None = None
    base_commit: str | None = None
    merge: bool = False
    documents: int = 0
    sealed: int = 0
    runs: int = 0
    files: int = 0  # Changed files of code.
    commits: int = 0
    steps: int = 0


class Report(NamedTuple):
    """Read its fields by name: later releases may add more."""

    kind: str  # "check" or "audit".
    findings: tuple[Finding, ...]
    compared: Compared
    rules: frozenset[str]  # Those that were selected and are not off.
    commits: Mapping[str, Author]  # Every commit that a finding or a story names.
    strict: bool = False
    notes: tuple[str, ...] = ()  # What could not be compared, and idle waivers.
    touched: frozenset[str] = frozenset()  # The run folders that the change touches.
    stories: tuple[Story, ...] = ()  # Each run's history, where it was asked for.
    project: str = ""
    remote: str = ""
    review: Review | None = None  # None where it was not asked for.

    @property
    def ok(self) -> bool:
        return not self.blocking

    @property
    def blocking(self) -> list[Finding]:
        """The findings that make this a failure."""
        return [finding for finding in self.findings if blocks(finding, self.strict)]

    @property
    def errors(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity == ERROR and not finding.waived]

    @property
    def warnings(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity != ERROR and not finding.waived]

    @property
    def waived(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.waived]

    def is_background(self, finding: Finding) -> bool:
        """A warning about a run that the change does not touch, or one that history has already resolved."""
        if finding.severity == ERROR or self.strict:
            return False
        return bool(finding.resolved_in) or (finding.inherited and finding.folder not in self.touched)
