"""Turns each possible result into the job's log, summary, outputs and report files."""

from __future__ import annotations

import os
import tempfile
from typing import NamedTuple

from recursive_gate.action import runner
from recursive_gate.action.inputs import Inputs
from recursive_gate.errors import Refusal, explain
from recursive_gate.gate.report import Report
from recursive_gate.report import Style, render
from recursive_gate.report.github import annotation
from recursive_gate.report.markdown import escape

PASSED = 0
FAILED = 1
NO_VERDICT = 2

# GitHub takes 65,536 characters, and the comment adds a marker and its commit to the report.
_COMMENT_REPORT_BYTES = 65_000


class ActionResult(NamedTuple):
    """How the Action ends."""

    exit_code: int
    markdown: str  # For the comment on the pull request.


def publish_report(report: Report, inputs: Inputs) -> ActionResult:
    """Publish a verdict and its findings."""
    runner.log(render(report, "github"))
    report_path = _save_report(report, inputs.report_file)
    if inputs.sarif_file:
        runner.save(inputs.sarif_file, render(report, "sarif"))
    runner.add_to_summary(render(report, "markdown"))

    if report.ok:
        verdict, exit_code = "pass", PASSED
    else:
        verdict, exit_code = "fail", FAILED
    runner.set_outputs(
        verdict=verdict,
        errors=len(report.errors),
        warnings=len(report.warnings),
        waived=len(report.waived),
        report=os.path.abspath(report_path),
    )
    return ActionResult(exit_code, render(report, "markdown", Style(budget=_COMMENT_REPORT_BYTES)))


def _save_report(report: Report, path: str) -> str:
    """Write the full report to `path`, or to a temporary file if that is empty. Return the path."""
    file_format = "html" if report.kind == "audit" else "json"
    if not path:
        folder = tempfile.mkdtemp(prefix="recursive-gate-", dir=os.environ.get("RUNNER_TEMP"))
        path = os.path.join(folder, f"report.{file_format}")
    runner.save(path, render(report, file_format))
    return path


def publish_empty_push() -> ActionResult:
    """Publish a pass for a push that has nothing to check."""
    headline = "passed: this push brings no new commit"
    markdown = f"## recursive-gate {headline}\n"
    runner.log(f"{headline}\n")
    runner.add_to_summary(markdown)
    runner.set_outputs(verdict="pass", errors=0, warnings=0, waived=0)
    return ActionResult(PASSED, markdown)


def publish_failure(error: Exception) -> ActionResult:
    """Publish an error that left no report. A refusal counts as a failing verdict."""
    cause, remedy = explain(error)
    markdown = f"## recursive-gate did not pass\n\n{escape(cause)}\n\nFix: {escape(remedy)}\n"
    runner.log(annotation("error", [cause, f"fix: {remedy}"], title="recursive-gate"))
    runner.add_to_summary(markdown)

    if isinstance(error, Refusal):
        runner.set_outputs(verdict="fail")
        return ActionResult(FAILED, markdown)
    runner.set_outputs(verdict="error")
    return ActionResult(NO_VERDICT, markdown)


def publish_comment_failure(error: Exception) -> None:
    """Add a notice that the pull request's comment could not be written."""
    cause, remedy = explain(error)
    message = f"No comment was written: {cause} ({remedy}). The verdict stands."
    runner.log(annotation("notice", [message], title="recursive-gate"))
    runner.add_to_summary(f"\n> {escape(message)}\n")
