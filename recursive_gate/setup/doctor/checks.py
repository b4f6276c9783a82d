"""Runs every check of the set-up."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

from recursive_gate.author.disk import WritePlan
from recursive_gate.errors import GateError
from recursive_gate.setup.doctor.agent_hooks import check_agents
from recursive_gate.setup.doctor.ci import check_ci
from recursive_gate.setup.doctor.commit_hook import check_commit_hook
from recursive_gate.setup.doctor.formatting import check_formatters
from recursive_gate.setup.doctor.result import Check, Status
from recursive_gate.setup.doctor.settings import check_settings
from recursive_gate.setup.editor import Editor
from recursive_gate.store.session import Session
from recursive_gate.views.workspace import Workspace


def run_checks(session: Session, *, hooks: str = "auto", ci: bool = True) -> list[Check]:
    """Return the results for this working tree. `hooks` and `ci` are as in `init`'s options."""
    editor = Editor(Workspace(session), WritePlan(session.repo))  # It is only read from.

    checkers: dict[str, Callable[[Editor], Iterator[Check]]] = {}
    if hooks != "none":
        checkers["hook"] = partial(check_commit_hook, option=hooks)
    checkers["agent"] = check_agents
    checkers["formatter"] = check_formatters
    checkers["settings"] = check_settings
    if ci:
        checkers["ci"] = check_ci

    checks: list[Check] = []
    for subject, checker in checkers.items():
        try:
            checks.extend(checker(editor))
        except GateError as error:
            # One file that cannot be read must not hide the other results.
            checks.append(Check(subject, Status.PROBLEM, error.cause, error.remedy))
    return checks
