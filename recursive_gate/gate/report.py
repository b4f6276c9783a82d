"""The result of a check or an audit."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

from recursive_gate.policy.verdict import blocks
from recursive_gate.repo.objects import Author
from recursive_gate.rules.finding import ERROR, Finding

# The commit hook makes neither reviews nor stories, so it does not load them.
if TYPE_CHECKING:
    from recursive_gate.model.review import Review
    from recursive_gate.model.story import Story


class Compared(NamedTuple):
    """What was compared with what, and how much of it there was."""

    snapshot: str  # "the working tree", "the index", or a revision.
    base: str  # Empty for an audit of all history.
    head_commit: str | None = None
    base_commit: str | None = None
    merge: bool = False  # Whether it was judged as about to land.
    documents: int = 0
    sealed: int = 0  # How many of the documents are sealed.
    runs: int = 0
    files: int = 0  # How many code files changed.
    commits: int = 0  # Counted only in an audit.
    steps: int = 0  # Counted only if the range is judged step by step.
    only_touched_runs: bool = False  # Whether `old-errors: ignore` left the other runs unread.


class Report(NamedTuple):
    """The findings about one range. Read its fields by name: later releases may add more."""

    kind: str  # "check" or "audit".
    findings: tuple[Finding, ...]
    compared: Compared
    rules: frozenset[str]  # The rules that were selected and are not turned off.
    commits: Mapping[str, Author]  # The author of every commit that a finding or a story names.
    strict: bool = False  # Whether warnings fail too.
    notes: tuple[str, ...] = ()  # Such as what could not be compared, and unused waivers.
    touched: frozenset[str] = frozenset()  # The run folders that the change touches.
    stories: tuple[Story, ...] = ()  # Each run's history, if it was requested.
    project: str = ""  # The repository's name.
    remote: str = ""  # The repository's web address.
    review: Review | None = None  # None unless it was requested.
    # With a review: for a finding about code that names no commit, the range's last commit that
    # changed its files. The keys are fingerprints.
    last_commits: Mapping[str, str] = {}

    @property
    def ok(self) -> bool:
        """Whether the range passes."""
        return not self.blocking

    @property
    def blocking(self) -> list[Finding]:
        """The findings that make this a failure."""
        return [finding for finding in self.findings if blocks(finding, self.strict)]

    @property
    def errors(self) -> list[Finding]:
        """The errors that are not waived."""
        return [finding for finding in self._unwaived() if finding.severity == ERROR]

    @property
    def warnings(self) -> list[Finding]:
        """The warnings that are not waived."""
        return [finding for finding in self._unwaived() if finding.severity != ERROR]

    @property
    def waived(self) -> list[Finding]:
        """The findings that a waiver excuses."""
        return [finding for finding in self.findings if finding.waived]

    def is_background(self, finding: Finding) -> bool:
        """Return whether a finding is a warning that the change's author need not act on.

        That is one which history has resolved, or an old one about a run that is not touched.
        """
        if finding.severity == ERROR or self.strict:
            return False
        if finding.resolved_in:
            return True
        return finding.inherited and finding.folder not in self.touched

    def _unwaived(self) -> list[Finding]:
        return [finding for finding in self.findings if not finding.waived]
