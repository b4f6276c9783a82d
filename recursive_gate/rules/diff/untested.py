"""Code that an addendum lists must have been there when the tests or the QA ran."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from recursive_gate.files import basename
from recursive_gate.model.change import Change, OwnedFile
from recursive_gate.rules.diff.file_kinds import is_prose
from recursive_gate.rules.finding import Finding
from recursive_gate.rules.rule import Level, Rule
from recursive_gate.runs.kinds import ADDENDUM
from recursive_gate.runs.member import Member
from recursive_gate.runs.run import Run
from recursive_gate.wording import PLACEHOLDER, command

_TESTING_ROLES = ("tests", "qa")

# The write order of a text that the base already had. It sorts before every commit.
_BEFORE_THE_CHANGE = -1


class UntestedFile(NamedTuple):
    """A file that changed after its run last reported the results of tests or QA."""

    file: OwnedFile
    run: Run
    last_results: Member  # The document that reported them.
    tested_in: str | None  # The commit of a later step that reports results, if there is one.


def find_untested_files(change: Change) -> Iterator[UntestedFile]:
    """Yield each file that changed after every one of its runs last reported results.

    There is no order within a commit, so a file that is committed with the results is tested.
    """
    results_by_folder: dict[str, _RunResults] = {}
    for file in change.files:
        if is_prose(file.path):
            continue

        untested = None
        for run in file.runs:
            if run.folder not in results_by_folder:
                results_by_folder[run.folder] = _RunResults(change, run)
            untested = results_by_folder[run.folder].find_untested(file)
            if untested is None:
                break
        if untested:
            yield untested


class _RunResults:
    """The documents in which one run reports results, and the order in which they were written."""

    def __init__(self, change: Change, run: Run) -> None:
        self._change = change
        self._run = run
        final_run = change.final_runs.get(run.folder, run)
        self._more_are_coming = not change.merge and _awaits_results(final_run)

        self._write_order: dict[Member, int] = {}
        self._later_commit: str | None = None
        for member in final_run.members:
            if not _reports_results(member):
                continue
            order = _write_order(change, member)
            if order is None:
                self._later_commit = member.version.commit
            else:
                self._write_order[member] = order

    def find_untested(self, file: OwnedFile) -> UntestedFile | None:
        """Return the file as `UntestedFile` if it changed after the last results, or else None."""
        if self._more_are_coming or not self._write_order:
            return None

        file_order = 0
        if file.commits:
            file_order = self._change.commit_positions.get(file.commits[-1], 0)

        last_results = max(self._write_order, key=self._order_then_phase)
        if file_order <= self._write_order[last_results]:
            return None
        return UntestedFile(file, self._run, last_results, self._later_commit)

    def _order_then_phase(self, member: Member) -> tuple[int, int]:
        step = member.phase.step if member.phase else 0
        return self._write_order[member], step


def _write_order(change: Change, member: Member) -> int | None:
    """Return when the document was written, as a commit position. None if in a later step."""
    text = member.seal or member.version
    if change.base.record.has_digest(text.digest):
        return _BEFORE_THE_CHANGE
    if text.blob in change.commit_positions:
        return change.commit_positions[text.blob]
    if change.head.record.has_digest(member.version.digest):
        # The merge commit itself wrote it, so it comes after everything else.
        return len(change.commit_positions)
    return None


def _awaits_results(run: Run) -> bool:
    return any(
        phase.role in _TESTING_ROLES and run.is_waiting_for(phase) for phase in run.layout_phases
    )


def _reports_results(member: Member) -> bool:
    if member.kind == ADDENDUM:
        document = member.locked_document
        return document is not None and document.reports_results
    return member.locked and member.phase is not None and member.phase.role in _TESTING_ROLES


def _check_addendum_code_was_tested(change: Change) -> Iterator[Finding]:
    """Yield a finding for each untested file that a locked addendum lists."""
    if not any(member.kind == ADDENDUM for _, member in change.added_documents):
        return

    for untested in find_untested_files(change):
        file = untested.file
        if not any(claim.member.kind == ADDENDUM and claim.member.locked for claim in file.claims):
            continue

        results_name = basename(untested.last_results.name)
        tests = untested.run.member_for("tests") or untested.last_results
        new_addendum = command("addendum", tests.path, "--lock", "--message", PLACEHOLDER)
        yield DIFF_UNTESTED.about_file(
            file.delta,
            f"an addendum lists this file, but it changed after the results in {results_name}",
            f"test it, and record the result, such as 'All 12 tests passed': {new_addendum}",
            run=untested.run,
            commit=file.commit,
            resolved_in=untested.tested_in,
        )


DIFF_UNTESTED = Rule(
    id="diff-untested",
    group="diff",
    default=Level.WARNING,
    summary="An addendum lists code that changed after the last tests or QA",
    check_change=_check_addendum_code_was_tested,
    strict=True,
    summary_replaces_message=True,
    plural="{} files that addenda list changed after the last tests or QA",
)
