"""The line that sums up a run, in the terminal, the comment and the page."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from recursive_gate.documents.recorded_tests import Outcome, RecordedTests
from recursive_gate.files import basename
from recursive_gate.model.requirements import RequirementStatus, TracedRequirement
from recursive_gate.model.review import ReviewedFile, ReviewedRun, total_lines
from recursive_gate.report.terminal import shorten
from recursive_gate.wording import count

_MAX_SIGNER_LENGTH = 70


def summarize_run(run: ReviewedRun, files: Sequence[ReviewedFile]) -> str:
    """Return sentences such as "1 of 2 requirements verified. 3 files, +120 -8."

    `files` are the run's own changed files.
    """
    sentences = [
        _describe_requirements(run.trace),
        _describe_files(files),
        _describe_tests(run.tests),
        _describe_qa(run),
        _describe_approvals(run),
        _describe_next_step(run),
    ]
    return " ".join(f"{sentence}." for sentence in sentences if sentence)


def _describe_requirements(requirements: Sequence[TracedRequirement]) -> str:
    """Return a phrase such as "1 of 4 requirements verified, 2 implemented, 1 deferred"."""
    if not requirements:
        return ""
    total = count(len(requirements), "requirement")
    statuses = Counter(
        one.status for one in requirements if one.is_noteworthy or one.status.is_stated
    )
    if set(statuses) <= {RequirementStatus.MENTIONED}:
        return f"{total}, with no status recorded"

    # Where tasks seldom cite ids, "2 of 11 implemented" would read as nine that are missing.
    uncited = len(requirements) - statuses.total()
    if uncited:
        parts = [
            f"{statuses[status]:,} {status}" for status in RequirementStatus if statuses[status]
        ]
        return f"{total}: {', '.join(parts)}, {uncited:,} that no task cites"

    first, *others = [status for status in RequirementStatus if status in statuses]
    parts = [f"{statuses[first]:,} of {total} {first}"]
    parts += [f"{statuses[status]:,} {status}" for status in others]
    return ", ".join(parts)


def _describe_files(files: Sequence[ReviewedFile]) -> str:
    if not files:
        # Its code may have been committed apart from its documents.
        return "No code in this range is tied to it"
    lines = total_lines(files)
    if lines:
        return f"{count(len(files), 'file')}, {lines}"
    return count(len(files), "file")


def _describe_tests(result: RecordedTests | None) -> str:
    if result is None:
        return ""
    if result.is_self_check:
        return f"Self-check: {result.outcome}"
    if result.outcome is Outcome.UNREADABLE:
        return f"Tests: the result cannot be read ({basename(result.path)}:{result.line})"
    if result.outcome is Outcome.NOT_RUN:
        return "Tests: not run"

    counts = {"passed": result.passed, "failed": result.failed, "skipped": result.skipped}
    parts = [f"{number:,} {name}" for name, number in counts.items() if number]
    return f"Tests: {', '.join(parts) or result.outcome}"


def _describe_qa(run: ReviewedRun) -> str:
    mode = run.qa.mode
    signer = run.qa.signed_off_by
    if not mode and not signer:
        return ""

    sign_off = "no sign-off"
    if signer:
        sign_off = f"signed off by {shorten(signer, _MAX_SIGNER_LENGTH).removesuffix('.')}"
        if run.qa_path not in {approval.path for approval in run.approvals}:
            sign_off += " (typed, not signed)"

    if mode:
        return f"QA: {mode}, {sign_off}"
    return f"QA: {sign_off}"


def _describe_approvals(run: ReviewedRun) -> str:
    names_by_approver: dict[str, list[str]] = {}
    for approval in run.approvals:
        names_by_approver.setdefault(approval.by, []).append(basename(approval.path))

    parts = []
    for approver, names in names_by_approver.items():
        parts.append(f"Approved with the key of {approver}: {', '.join(names)}")
    return "; ".join(parts)


def _describe_next_step(run: ReviewedRun) -> str:
    if run.is_abandoned:
        return "Abandoned"
    if run.reverted_by:
        return "Reverted"
    if run.next_step:
        return f"Unfinished: {run.next_step}"
    if run.waits_for:
        return f"Unfinished: {run.waits_for} is next"
    return ""
