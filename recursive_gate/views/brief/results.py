"""Finds each run's last test result, and points out those that are not a pass."""

from __future__ import annotations

from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING

from recursive_gate.documents.recorded_tests import Outcome, RecordedTests
from recursive_gate.errors import Unreadable
from recursive_gate.files import File, basename
from recursive_gate.model.change import Texts
from recursive_gate.model.review import Attention, Kind
from recursive_gate.runs.kinds import ADDENDUM
from recursive_gate.runs.member import Member
from recursive_gate.runs.run import Run
from recursive_gate.views.brief.context import BriefContext

if TYPE_CHECKING:
    from recursive_gate.documents.header import ParsedDocument

# The statuses that mean a failure, in a report on several runs such as GSD's `01-VERIFICATION.md`.
_FAILED_STATUSES = ("gaps_found", "failed")


def last_test_result(run: Run, run_at_base: Run | None, texts: Texts) -> RecordedTests | None:
    """Return the result in the last of the run's documents that states one.

    A document that the range adds is later than all that the base has. Otherwise they are in phase
    order, each phase followed by its addenda.
    """
    old_names = set()
    if run_at_base:
        old_names = {member.name for member in run_at_base.members if member.locked}

    def position(member: Member) -> tuple[bool, int, bool, str]:
        assert member.phase
        return member.name not in old_names, member.phase.step, member.kind == ADDENDUM, member.name

    members = [member for member in run.members if _may_state_result(run, member)]
    for member in sorted(members, key=position, reverse=True):
        result = _read_result(member, texts)
        if result:
            return result._replace(path=member.path)
    return None


def _may_state_result(run: Run, member: Member) -> bool:
    """Return whether a document is written once there is code to test."""
    if member.document is None or member.phase is None or not member.begun:
        return False
    if member.role == "tests":
        return True

    summary = run.phase_for("summary")
    if summary is None or member.phase.step < summary.step:
        return False
    return member.kind == ADDENDUM or member.phase == summary


def _read_result(member: Member, texts: Texts) -> RecordedTests | None:
    # Imported here, so that a brief with a warm cache seldom loads the readers.
    from recursive_gate.documents.results_reader import read_recorded_tests

    assert member.document
    is_about_tests = member.role == "tests" or member.kind == ADDENDUM
    parsed = _parse(member.version.file, texts)
    if parsed and member.document.readable:
        return read_recorded_tests(parsed, is_about_tests=is_about_tests)
    if member.role == "tests":
        return RecordedTests(Outcome.UNREADABLE, line=1)
    return None


def _parse(file: File, texts: Texts) -> ParsedDocument | None:
    # Imported here, so that a brief with a warm cache seldom loads the readers.
    from recursive_gate.documents import header

    try:
        return header.parse(texts.text(file))
    except Unreadable:
        return None


def failed_tests(context: BriefContext) -> Iterator[Attention]:
    """Yield an item for each run whose last result is a failure, or says that nothing was run."""
    for run in context.runs:
        result = run.tests
        if result is None or result.outcome not in (Outcome.FAILED, Outcome.NOT_RUN):
            continue
        if _was_already_reviewed(context, run.folder, result):
            continue
        message = _describe_failure(result)
        yield Attention(Kind.TESTS_FAILED, result.path, message, run.folder, line=result.line)


def _was_already_reviewed(context: BriefContext, folder: str, result: RecordedTests) -> bool:
    """Return whether the base has the same result, so that an earlier brief has shown it."""
    run_at_base = context.runs_at_base.get(folder)
    if run_at_base is None:
        return False
    old_result = last_test_result(run_at_base, None, context.texts)
    if old_result is None or basename(old_result.path) != basename(result.path):
        return False
    return old_result._replace(path=result.path, line=result.line) == result


def _describe_failure(result: RecordedTests) -> str:
    if result.is_self_check:
        return "the summary's self-check failed"
    if result.outcome is Outcome.NOT_RUN and result.text:
        return f'tests were not run: "{result.text}"'
    if result.outcome is Outcome.NOT_RUN:
        return "tests were not run"
    if result.passed is None and result.total is None:
        return f"tests failed: {result.failed:,}"
    return f"tests failed: {result.failed:,} of {result.size:,}"


def _is_verification(context: BriefContext, path: str) -> bool:
    for layout in context.locator.settings.layouts:
        pattern = layout.requirements.verified_in
        if pattern and fnmatchcase(basename(path), pattern):
            return context.locator.is_own_file(path)
    return False


def failed_verifications(context: BriefContext) -> Iterator[Attention]:
    """Yield an item for each verification report that the range leaves with a failing status."""
    old_files = {delta.old for delta in context.deltas.values()}
    for path, delta in context.deltas.items():
        has_only_moved = delta.new in old_files
        if delta.new is None or has_only_moved or not _is_verification(context, path):
            continue

        parsed = _parse(delta.new, context.texts)
        statuses = parsed.fields_named("status") if parsed else []
        if statuses and statuses[0].value.lower() in _FAILED_STATUSES:
            message = f"the verification failed: its status is {statuses[0].value}"
            yield Attention(Kind.TESTS_FAILED, path, message, line=statuses[0].line)
