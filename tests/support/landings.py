"""Lands a branch on main in each way that a host offers, and asks for a verdict in each way that there is."""

import shutil
from typing import NamedTuple

from project import Project

from recursive_gate import Report
from recursive_gate.api.push import RefUpdate, judge_push
from recursive_gate.gate.judge import Options
from recursive_gate.store.session import with_session

LANDINGS = ("merge", "squash", "rebase")


class Verdicts(NamedTuple):
    push: Report
    steps: Report
    range_audit: Report
    whole_audit: Report


def land(project, how):
    """Lands the branch `work`, and leaves main checked out. Returns main's old tip."""
    before = project.git("rev-parse", "main")
    if how == "rebase":
        project.git("rebase", "-q", "main")
    project.git("switch", "-q", "main")
    option = {"merge": "--no-ff", "squash": "--squash", "rebase": "--ff-only"}[how]
    project.git("merge", "-q", "--no-edit", option, "work")
    if how == "squash":
        project.commit()
    return before


def verdicts_since(project, before):
    update = RefUpdate("refs/heads/main", before, project.git("rev-parse", "main"))
    (push,) = with_session(project.path, lambda session: judge_push(session, [update], Options()))
    steps = project.check(base=before, head="main", steps=True)
    return Verdicts(push, steps, project.audit(f"{before}..main"), project.audit("main"))


def verdicts_after(project, how):
    """The project itself is left as it is."""
    copy = Project(shutil.copytree(project.path, project.path.with_name(f"{project.path.name}-{how}")))
    try:
        return verdicts_since(copy, land(copy, how))
    finally:
        shutil.rmtree(copy.path)


def open_errors(report):
    return sorted((found.rule, found.path) for found in report.errors if not found.resolved_in)


def blamed(findings):
    return {path for found in findings for path in (found.path, *found.files)}
