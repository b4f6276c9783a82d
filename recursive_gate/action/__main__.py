"""Runs the Action: reads the event, checks the commits that it names, and publishes the result."""

from __future__ import annotations

import sys
import tempfile
from contextlib import closing
from pathlib import Path

from recursive_gate.action import events, publishing
from recursive_gate.action.access import prepare_git
from recursive_gate.action.comment import update_comment
from recursive_gate.action.events import GitHubEvent
from recursive_gate.action.inputs import Inputs, read_inputs
from recursive_gate.action.judging import CheckoutChecker, ProposedChange, Push
from recursive_gate.gate.report import Report
from recursive_gate.repo.fetch import Fetcher
from recursive_gate.repo.repository import Repository


def main() -> int:
    """Run the Action, and return its exit code."""
    try:
        inputs = read_inputs()
        event = events.read_event()
    except Exception as error:
        return publishing.publish_failure(error).exit_code

    try:
        with tempfile.TemporaryDirectory(prefix="recursive-gate-") as scratch:
            prepare_git(inputs.directory, inputs.token, Path(scratch))
            report = _check_event(inputs, event)
        if report:
            result = publishing.publish_report(report, inputs)
        else:
            result = publishing.publish_empty_push()
    except Exception as error:
        result = publishing.publish_failure(error)

    # Comment even when there is no verdict, or the comment would go on showing an earlier pass.
    if inputs.comment and event.is_pull_request:
        try:
            update_comment(event, inputs.token, result.markdown)
        except Exception as error:
            # Nothing that goes wrong with the comment changes the verdict.
            publishing.publish_comment_failure(error)
    return result.exit_code


def _check_event(inputs: Inputs, event: GitHubEvent) -> Report | None:
    """Return the report for the event, or None for a push that adds no commit."""
    with closing(Repository(inputs.directory)) as repo:
        fetcher = Fetcher(repo)
        change = events.change_for_event(event, repo, fetcher, inputs.base, inputs.steps)
        policy_from = None
        if inputs.policy_from:
            policy_from = events.fetch_revision(fetcher, inputs.policy_from)

    checker = CheckoutChecker(
        inputs.directory, inputs.select, inputs.ignore, inputs.strict, policy_from
    )
    if isinstance(change, ProposedChange):
        if not inputs.is_audit:
            return checker.check(change)
        if inputs.base:
            return checker.audit(f"{change.base}..{change.head}")
        return checker.audit(change.head)

    if inputs.is_audit and change.after:
        return checker.audit(change.after)
    return _check_push(checker, change, fetcher, event.default_branch)


def _check_push(
    checker: CheckoutChecker, push: Push, fetcher: Fetcher, default_branch: str
) -> Report | None:
    # The configuration may name another base than the default branch, which must be fetched too.
    if default_branch:
        base = checker.configured_base(fetcher.tracking_ref(default_branch))
        if base:
            fetcher.fetch_branch(base)
    return checker.check_push(push, default_branch)


if __name__ == "__main__":
    sys.exit(main())
