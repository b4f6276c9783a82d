"""What the commands that write documents share: `lock`, `addendum` and `restore`."""

from __future__ import annotations

from collections.abc import Callable

from recursive_gate.author.disk import WritePlan, exclusive_writer
from recursive_gate.author.lock import LockBlocked
from recursive_gate.cli.boundary import print_lines, wants_colour, write_stdout
from recursive_gate.gate.report import Report
from recursive_gate.report import Style, text
from recursive_gate.store.session import Session, with_session
from recursive_gate.views.workspace import Workspace, to_repo_path

# Adds the writes for one path to a plan. It may return a report whose findings should be shown.
Planner = Callable[[Workspace, WritePlan, str], Report | None]


def plan_and_write(directory: str, base: str | None, path: str, planner: Planner) -> None:
    """Let `planner` fill a plan, carry the plan out, and print what was found and done.

    `path` is as the user typed it. The planner gets it relative to the top of the repository.
    """

    def write(session: Session) -> None:
        plan = WritePlan(session.repo)
        try:
            with exclusive_writer(session.repo):
                workspace = Workspace(session, base)
                report = planner(workspace, plan, to_repo_path(session, directory, path))
                messages = plan.apply_writes()
        except LockBlocked as blocked:
            _print_findings(blocked.report)
            raise
        if report:
            _print_findings(report)
        print_lines(*messages)

    with_session(directory, write)


def _print_findings(report: Report) -> None:
    lines = text.finding_block_lines(report, report.findings, Style(wants_colour()))
    write_stdout("".join(f"{line}\n" for line in lines))
