"""What the commands that write documents share: `lock`, `addendum` and `restore`."""

from __future__ import annotations

from collections.abc import Callable

from recursive_gate.author.disk import Plan, one_at_a_time
from recursive_gate.author.lock import Blocked
from recursive_gate.cli.boundary import say, tell, wants_colour
from recursive_gate.gate.report import Report
from recursive_gate.report import Style, text
from recursive_gate.store.session import Session, with_session
from recursive_gate.views.workspace import Workspace, from_top

# Adds the writes for one path to a plan. It may return a report whose findings should be shown.
Planner = Callable[[Workspace, Plan, str], Report | None]


def plan_and_write(directory: str, base: str | None, path: str, planner: Planner) -> None:
    """Let `planner` fill a plan, carry the plan out, and print what was found and done.

    `path` is as the user typed it. The planner gets it relative to the top of the repository.
    """

    def write(session: Session) -> None:
        plan = Plan(session.repo)
        try:
            with one_at_a_time(session.repo):
                workspace = Workspace(session, base)
                report = planner(workspace, plan, from_top(session, directory, path))
                messages = plan.carry_out()
        except Blocked as blocked:
            _print_findings(blocked.report)
            raise
        if report:
            _print_findings(report)
        tell(*messages)

    with_session(directory, write)


def _print_findings(report: Report) -> None:
    lines = text.blocks(report, report.findings, Style(wants_colour()))
    say("".join(f"{line}\n" for line in lines))
