"""Runs the Action."""

from __future__ import annotations

import os
import sys
import tempfile
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from recursive_gate.action import events, runner
from recursive_gate.action.access import prepare_git
from recursive_gate.action.comment import keep_comment
from recursive_gate.action.inputs import Inputs, read_inputs
from recursive_gate.action.judging import Judge, ProposedChange, Push
from recursive_gate.errors import Refusal, explain
from recursive_gate.gate.report import Report
from recursive_gate.repo.fetch import Fetcher
from recursive_gate.repo.repository import Repository
from recursive_gate.report import Style, render
from recursive_gate.report.github import annotation
from recursive_gate.report.markdown import escape

PASSED, FAILED, NO_VERDICT = 0, 1, 2
# GitHub takes 65,536 characters, and the comment adds a marker and its commit.
_COMMENT_BYTES = 65_000


class ActionResult(NamedTuple):
    exit_code: int
    markdown: str


def main() -> int:
    try:
        inputs = read_inputs()
        event = events.read_event()
    except Exception as error:
        return _publish_failure(error).exit_code
    try:
        with tempfile.TemporaryDirectory(prefix="recursive-gate-") as scratch:
            prepare_git(inputs.directory, inputs.token, Path(scratch))
            report = _judge(inputs, event)
        outcome = _publish(report, inputs) if report else _publish_empty_push()
    except Exception as error:
        outcome = _publish_failure(error)
    # With no verdict too, or the comment would go on showing an earlier pass.
    if inputs.comment and event.is_pull_request:
        _comment(event, inputs.token, outcome.markdown)
    return outcome.exit_code


def _judge(inputs: Inputs, event: events.GitHubEvent) -> Report | None:
    with closing(Repository(inputs.directory)) as repo:
        fetcher = Fetcher(repo)
        change = events.choose(event, repo, fetcher, inputs.base, inputs.steps)
        trusted = events.revision(fetcher, inputs.policy_from) if inputs.policy_from else None
    judge = Judge(inputs.directory, inputs.select, inputs.ignore, inputs.strict, trusted)

    if isinstance(change, ProposedChange):
        if not inputs.is_audit:
            return judge.check(change)
        return judge.audit(f"{change.base}..{change.head}" if inputs.base else change.head)
    if inputs.is_audit and change.after:
        return judge.audit(change.after)
    return _judge_push(judge, change, fetcher, event.default_branch)


def _judge_push(judge: Judge, push: Push, fetcher: Fetcher, default_branch: str) -> Report | None:
    if default_branch:
        base = judge.configured_base(fetcher.tracking_ref(default_branch))
        if base:
            fetcher.branch(base)
    return judge.push(push, default_branch)


def _publish(report: Report, inputs: Inputs) -> ActionResult:
    runner.log(render(report, "github"))
    format_ = "html" if report.kind == "audit" else "json"
    path = inputs.report_file
    if not path:
        folder = tempfile.mkdtemp(prefix="recursive-gate-", dir=os.environ.get("RUNNER_TEMP"))
        path = os.path.join(folder, f"report.{format_}")
    runner.save(path, render(report, format_))
    if inputs.sarif_file:
        runner.save(inputs.sarif_file, render(report, "sarif"))
    runner.add_to_summary(render(report, "markdown"))
    runner.set_outputs(
        verdict="pass" if report.ok else "fail",
        errors=len(report.errors),
        warnings=len(report.warnings),
        waived=len(report.waived),
        report=os.path.abspath(path),
    )
    return ActionResult(PASSED if report.ok else FAILED, render(report, "markdown", Style(budget=_COMMENT_BYTES)))


def _publish_empty_push() -> ActionResult:
    headline = "passed: this push brings no new commit"
    markdown = f"## recursive-gate {headline}\n"
    runner.log(f"{headline}\n")
    runner.add_to_summary(markdown)
    runner.set_outputs(verdict="pass", errors=0, warnings=0, waived=0)
    return ActionResult(PASSED, markdown)


def _publish_failure(error: Exception) -> ActionResult:
    cause, remedy = explain(error)
    markdown = f"## recursive-gate did not pass\n\n{escape(cause)}\n\nFix: {escape(remedy)}\n"
    runner.log(annotation("error", [cause, f"fix: {remedy}"], title="recursive-gate"))
    runner.add_to_summary(markdown)
    is_refused = isinstance(error, Refusal)
    runner.set_outputs(verdict="fail" if is_refused else "error")
    return ActionResult(FAILED if is_refused else NO_VERDICT, markdown)


def _comment(event: events.GitHubEvent, token: str, markdown: str) -> None:
    """Nothing that goes wrong here changes the verdict."""
    try:
        keep_comment(event, token, markdown)
    except Exception as error:
        cause, remedy = explain(error)
        message = f"No comment was written: {cause} ({remedy}). The verdict stands."
        runner.log(annotation("notice", [message], title="recursive-gate"))
        runner.add_to_summary(f"\n> {escape(message)}\n")


if __name__ == "__main__":
    sys.exit(main())
