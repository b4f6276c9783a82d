"""The data behind `trace`: the requirements of each run, and what became of them."""

from __future__ import annotations

from typing import NamedTuple

from recursive_gate.changes.sides import StoredSide
from recursive_gate.files import basename
from recursive_gate.model.requirements import TracedRequirement, TracedRun
from recursive_gate.model.tracing import trace_requirements
from recursive_gate.runs.run import Run, find_run_folders
from recursive_gate.store.session import Session
from recursive_gate.store.workflows import disabled_workflow_notes
from recursive_gate.views.workspace import Workspace

# The order in which requirements are shown.
_NEEDS_ATTENTION, _UNDECIDED, _DONE = range(3)


class ProjectTrace(NamedTuple):
    """The result of `trace`."""

    runs: list[TracedRun]
    notes: list[str]


def trace_runs(
    session: Session, run_name: str | None = None, revision: str | None = None
) -> ProjectTrace:
    """Return the runs that `run_name` matches, or else all, with what is unfinished first.

    They are read from the working tree, unless `revision` names a commit.
    """
    if revision is None and session.repo.has_work_tree:
        workspace = Workspace(session)
        settings = workspace.policy.config.settings
        store = workspace.store
        side = StoredSide(store, workspace.snapshot, workspace.record)
    else:
        commit = session.repo.require_commit(revision or "HEAD")
        settings = session.config(session.commit_snapshot(commit)).settings
        store = session.store(settings)
        side = StoredSide.at(store, commit)

    runs = store.runs(side.record)
    if run_name:
        folders = find_run_folders([run.folder for run in runs], run_name)
        named = [run for run in runs if run.folder in folders]
        return ProjectTrace([_trace(run, side, session) for run in named], [])
    if not runs:
        return ProjectTrace([], disabled_workflow_notes(session, side.tree, settings))

    traced_runs = []
    for run in runs:
        # A decision record, for example, has no requirements.
        if run.takes_code:
            traced = _trace(run, side, session)
            in_order = sorted(traced.requirements, key=_urgency)
            traced_runs.append(traced._replace(requirements=tuple(in_order)))
    traced_runs.sort(key=lambda traced: min(map(_urgency, traced.requirements), default=_DONE))
    return ProjectTrace(traced_runs, [])


def _trace(run: Run, side: StoredSide, session: Session) -> TracedRun:
    requirements = trace_requirements(run, side, session.texts)
    return TracedRun(run.id or basename(run.folder), run.folder, requirements)


def _urgency(requirement: TracedRequirement) -> int:
    """Return a key that sorts what needs attention first, and what is done last."""
    if requirement.needs_attention:
        return _NEEDS_ATTENTION
    if requirement.status.is_done:
        return _DONE
    return _UNDECIDED
