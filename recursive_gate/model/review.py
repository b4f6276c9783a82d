"""The types in `Report.review`. Read their fields by name: later releases may add more."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from enum import StrEnum
from typing import NamedTuple

from recursive_gate.documents.recorded_tests import RecordedTests
from recursive_gate.model.requirements import TracedRequirement

RENAMED = "renamed"


class Kind(StrEnum):
    """Why something deserves a reviewer's attention. A brief lists the kinds in this order."""

    REQUIREMENT = "requirement"  # A run is finished or landing, and a requirement is not met.
    TESTS_FAILED = "tests-failed"  # The last result has failures, or says that nothing was run.
    TESTS_WEAKENED = "tests-weakened"  # A test file lost cases, or gained a skip or an "only".
    NOT_DONE = "not-done"  # A finished run's plan names a file that was never written.
    AMENDED = "amended"  # Agreed requirements, plans or decisions were changed.
    TESTS_REMOVED = "tests-removed"  # A test file was deleted, or renamed so that it is no test.
    FOLLOW_UP = "follow-up"  # A run that had already landed gets more code.
    POLICY = "policy"  # A file that configures the gate, CI, a hook or an agent changed.
    UNTESTED = "untested"  # Code changed after its run last reported test results.
    UNPLANNED = "unplanned"  # The run's plan does not name the file.
    NO_RUN = "no-run"  # Code changed outside any run.
    WARNING = "warning"  # The range brings a warning that no other item covers.


class Attention(NamedTuple):
    """Something that a reviewer should look at, whether or not it breaks a rule."""

    kind: Kind
    path: str
    message: str
    folder: str | None = None  # The folder of its run.

    # The next three fields are set only for `Kind.AMENDED`.
    source: str = ""  # The path of the document that holds the amendment.
    reason: str = ""
    diff: tuple[str, ...] = ()  # The text before and after, as the lines of a unified diff.

    line: int | None = None  # The line of `path` that the item is about.
    fingerprint: str = ""  # For `Kind.WARNING`, that of the finding in `Report.findings`.
    requirement_count: int = 1  # For `Kind.REQUIREMENT`, how many the message is about.
    # The item is routine, such as a small fix in no run. Reports for people name it, but do not
    # count it as a thing to look at.
    is_minor: bool = False


class Qa(NamedTuple):
    """What the locked QA document says about itself. It is not verified: anyone can type it."""

    mode: str | None = None
    signed_off_by: str | None = None


class Approval(NamedTuple):
    """A document with a valid signature, and the approver who made it."""

    path: str
    by: str


class ReviewedRun(NamedTuple):
    """A run that the range works on, as it is at the end of the range."""

    id: str
    folder: str
    requirements: tuple[str, ...]  # Their ids, such as "R1".
    qa: Qa
    approvals: tuple[Approval, ...] = ()
    titles: tuple[tuple[str, str], ...] = ()  # Each requirement's id and first words.
    qa_path: str | None = None
    is_queued: bool = False  # Whether it has only a draft of its requirements.
    waits_for: str | None = None  # The file name of its next phase, if it is unfinished.
    next_step: str = ""  # What is left to do, in a layout without lock headers.
    tests: RecordedTests | None = None  # Its last test result. None if it states none.
    is_abandoned: bool = False
    trace: tuple[TracedRequirement, ...] = ()  # What became of each requirement.
    reverted_by: str = ""  # The path of the addendum that reverts its code, if one does.


class ReviewedFile(NamedTuple):
    """The net change of one code file in one run. A file that two runs share appears twice."""

    path: str
    change: str  # "added", "modified", "deleted" or "renamed".
    run: str | None
    listed_in: str | None  # The path of the document that lists it.
    planned: bool | None  # Whether the plan names it. None if the plan names no files.
    folder: str | None = None  # The folder of its run.
    old_path: str | None = None  # Its previous path, if it was renamed.
    # Both are None for a binary file, and in an audit.
    lines_added: int | None = None
    lines_removed: int | None = None


def group_by_run(files: Iterable[ReviewedFile]) -> dict[str | None, list[ReviewedFile]]:
    """Return the files by the folder of their run. The key None has those of no run."""
    groups: dict[str | None, list[ReviewedFile]] = {}
    for file in files:
        groups.setdefault(file.folder, []).append(file)
    return groups


def total_lines(files: Iterable[ReviewedFile]) -> str:
    """Return the files' changed lines as "+120 -8", or "" if none of them has a count."""
    counted = [file for file in files if file.lines_added is not None]
    if not counted:
        return ""
    added = sum(file.lines_added or 0 for file in counted)
    removed = sum(file.lines_removed or 0 for file in counted)
    return f"+{added:,} -{removed:,}"


class Addendum(NamedTuple):
    """An addendum that the range adds."""

    path: str
    about: str | None  # The path of the phase that it corrects. None if its name gives no phase.
    reason: str  # Empty if it gives none.
    folder: str = ""  # The folder of its run.


class RunlessCommit(NamedTuple):
    """A commit, and the code files that it changes outside any run."""

    commit: str
    files: tuple[str, ...]


class Review(NamedTuple):
    """What a reviewer is told about a range, apart from its findings."""

    runs: tuple[ReviewedRun, ...] = ()
    files: tuple[ReviewedFile, ...] = ()
    addenda: tuple[Addendum, ...] = ()
    attention: tuple[Attention, ...] = ()
    # Oldest first. Empty unless the range is judged step by step.
    runless: tuple[RunlessCommit, ...] = ()
    # The path and blob id of each policy file that the range was judged under.
    policy: tuple[tuple[str, str], ...] = ()
    has_locks: bool = True  # False if no layout in use has lock headers.
    ignored: tuple[str, ...] = ()  # The changed files that `ignore-paths` keeps from the rules.

    def of_runs(self, folders: Collection[str]) -> Review:
        """Return the part of the review that is about the runs in these folders."""
        return Review(
            runs=tuple(run for run in self.runs if run.folder in folders),
            files=tuple(file for file in self.files if file.folder in folders),
            addenda=tuple(addendum for addendum in self.addenda if addendum.folder in folders),
            attention=tuple(item for item in self.attention if item.folder in folders),
            policy=self.policy,
            has_locks=self.has_locks,
        )
