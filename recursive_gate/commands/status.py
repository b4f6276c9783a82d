"""`status`: where each run stands, and what it is waiting for."""

from __future__ import annotations

from typing import NamedTuple

from recursive_gate.commands.timelines import Paper, papers_of
from recursive_gate.commands.workspace import Workspace
from recursive_gate.rules.finding import Finding
from recursive_gate.runs.run import Run, named_folders
from recursive_gate.store.session import Session
from recursive_gate.wording import command


class Column(NamedTuple):
    file: str
    role: str
    state: str  # A Paper's state, or missing, or optional.


class Standing(NamedTuple):
    id: str
    folder: str
    layout: str
    next: str | None  # None once the run is complete.
    action: str  # What to do about `next`.
    phases: tuple[Column, ...]
    addenda: tuple[Paper, ...]
    errors: tuple[Finding, ...]
    warnings: tuple[Finding, ...]
    in_play: bool


def status(session: Session, wanted: str | None = None) -> list[Standing]:
    workspace = Workspace(session)
    runs = workspace.store.runs(workspace.record)
    if wanted:
        folders = named_folders([run.folder for run in runs], wanted)
        runs = [run for run in runs if run.folder in folders]
    else:
        runs = [run for run in runs if not run.is_archived]
    report = workspace.report()
    in_play = {run.folder for run in workspace.change.in_play}
    errors, warnings = _by_folder(report.errors), _by_folder(report.warnings)
    return [
        _standing(run, errors.get(run.folder, []), warnings.get(run.folder, []), run.folder in in_play) for run in runs
    ]


def _by_folder(findings: list[Finding]) -> dict[str | None, list[Finding]]:
    grouped: dict[str | None, list[Finding]] = {}
    for finding in findings:
        grouped.setdefault(finding.folder, []).append(finding)
    return grouped


def _standing(run: Run, errors: list[Finding], warnings: list[Finding], in_play: bool) -> Standing:
    assert run.id and run.layout
    papers = papers_of(run)
    states = {paper.name: paper.state for paper in papers}
    columns = tuple(
        Column(phase.file, phase.role, states.get(phase.file, "missing" if run.requires(phase) else "optional"))
        for phase in run.sequence
    )
    upcoming = run.next
    action = ""
    if upcoming:
        verb = "finish" if upcoming.file in run.phases else "write"
        action = f"{verb} {upcoming.file}, then run: {command('lock', run.path_of(upcoming))}"
    addenda = tuple(paper for paper in papers if paper.kind == "addendum")
    return Standing(
        run.id, run.folder, run.layout.name, upcoming.file if upcoming else None, action,
        columns, addenda, tuple(errors), tuple(warnings), in_play,
    )  # fmt: skip
