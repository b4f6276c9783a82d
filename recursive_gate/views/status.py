"""`status`: where each run stands, and what it is waiting for."""

from __future__ import annotations

import os
from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from recursive_gate.approvals.checking import approvals_of
from recursive_gate.changes.ranges import LoadedRange
from recursive_gate.changes.sides import StoredSide
from recursive_gate.errors import GateError
from recursive_gate.files import STEM
from recursive_gate.model.approval import DocumentApproval
from recursive_gate.model.story import MemberRow, SignOff, State
from recursive_gate.repo.git import for_system
from recursive_gate.rules.finding import Finding
from recursive_gate.runs.kinds import ADDENDUM
from recursive_gate.runs.layouts import BUILT_IN
from recursive_gate.runs.outlook import next_step
from recursive_gate.runs.run import Run, label, named_folders
from recursive_gate.store.session import Session, with_session
from recursive_gate.store.workflows import note_on_workflows
from recursive_gate.views.members import member_rows, phase_rows, sign_off_in
from recursive_gate.views.workspace import Workspace
from recursive_gate.wording import command


class Stage(StrEnum):
    COMPLETE = "complete"
    UNDER_WAY = "under way"
    BLOCKED = "blocked"  # It has an error that is not waived.
    UNSEALED = "unsealed"  # A phase says that it is locked, but nothing vouches for its text.


class RunStatus(NamedTuple):
    id: str
    folder: str
    layout: str
    next: str | None  # None once every phase is sealed.
    action: str  # What to do about `next`.
    phases: tuple[MemberRow, ...]
    addenda: tuple[MemberRow, ...]
    errors: tuple[Finding, ...]
    warnings: tuple[Finding, ...]
    sign_off: SignOff | None
    approvals: tuple[DocumentApproval, ...]
    is_active: bool
    is_touched: bool  # Its working tree has changed it since the default branch.
    is_archived: bool
    by_git: bool
    worktree: str | None = None  # The other working tree that holds it.

    @property
    def stage(self) -> Stage:
        if self.errors:
            return Stage.BLOCKED
        if any(phase.state is State.FAULTY for phase in self.phases):
            return Stage.UNSEALED
        return Stage.UNDER_WAY if self.next else Stage.COMPLETE


class Board(NamedTuple):
    runs: list[RunStatus]
    notes: list[str]
    archived: int = 0  # How many runs are left out for that.
    starts: tuple[str, ...] = ()  # For each layout in use, the file with which a run of it starts.


def status(session: Session, wanted: str | None = None) -> Board:
    workspace = Workspace(session)
    runs = _runs_in(workspace)
    notes: list[str] = []
    for worktree in _other_worktrees(session):
        try:
            theirs = with_session(worktree, lambda other: _runs_in(Workspace(other)), cache=session.cache.enabled)
        except GateError as error:
            notes.append(f"the runs in the worktree {worktree} are left out: {error.cause}")
            continue
        for run in theirs:
            if run.is_touched:
                runs = _joined(runs, run._replace(worktree=worktree, is_active=False))
    if not runs:
        notes += note_on_workflows(session, workspace.snapshot, workspace.policy.config.settings)
    if not wanted:
        current = [run for run in runs if not run.is_archived]
        return Board(current, notes, len(runs) - len(current), _starts(workspace))
    folders = named_folders({run.folder for run in runs}, wanted)
    return Board([run for run in runs if run.folder in folders], notes)


def _starts(workspace: Workspace) -> tuple[str, ...]:
    layouts = workspace.policy.config.settings.layouts
    if layouts[: len(BUILT_IN)] == BUILT_IN:
        layouts = (BUILT_IN[0], *layouts[len(BUILT_IN) :])  # The others are its older forms.
    starts = []
    for layout in layouts:
        file = layout.phases[0].file
        name = f"<id>/{file}" if layout.has_folders else file.replace(STEM, "<id>")
        starts.append(f"{layout.roots[0]}/{name}")
    return tuple(starts)


def _other_worktrees(session: Session) -> Iterator[str]:
    repo = session.repo
    if not os.path.isdir(os.path.join(repo.common_dir, "worktrees")):
        return
    for entry in for_system(repo.git.run("worktree", "list", "--porcelain")).split("\n\n"):
        first, *fields = entry.split("\n")
        folder = first.removeprefix("worktree ")
        if "bare" in fields or not os.path.exists(os.path.join(folder, ".git")):
            continue
        if folder and not os.path.samefile(folder, repo.top):
            yield folder


def _joined(runs: list[RunStatus], theirs: RunStatus) -> list[RunStatus]:
    """A run that waits here, and goes on in another worktree, is shown as it stands there."""
    copies = [run for run in runs if run.folder == theirs.folder]
    if any((run.phases, run.addenda) == (theirs.phases, theirs.addenda) for run in copies):
        return runs
    waiting = [run for run in copies if run.stage is Stage.UNDER_WAY and not run.is_touched]
    return [*(run for run in runs if run not in waiting), theirs]


def _runs_in(workspace: Workspace) -> list[RunStatus]:
    report = workspace.report()
    is_active = {run.folder for run in workspace.change.active_runs}
    errors, warnings = _by_folder(report.errors), _by_folder(report.warnings)
    present = workspace.store.runs(workspace.record)
    approvals = approvals_in(workspace, present)
    runs = []
    for run in present:
        assert run.id and run.layout
        phases = phase_rows(run)
        upcoming, action = _upcoming(run, phases)
        described = RunStatus(
            id=run.id,
            folder=run.folder,
            layout=run.layout.name,
            next=upcoming,
            action=action,
            phases=phases,
            addenda=tuple(row for row in member_rows(run) if row.kind == ADDENDUM),
            errors=tuple(errors.get(run.folder, ())),
            warnings=tuple(warnings.get(run.folder, ())),
            sign_off=sign_off_in(run.member_for("qa")),
            approvals=tuple(approvals.get(run.folder, ())),
            is_active=run.folder in is_active,
            is_touched=run.folder in report.touched,
            is_archived=run.is_archived,
            by_git=run.by_git,
        )
        runs.append(described)
    return runs


def approvals_in(workspace: Workspace, runs: list[Run]) -> dict[str, list[DocumentApproval]]:
    """By run folder: what is signed, and what waits for a signature."""
    head = StoredSide(workspace.store, workspace.snapshot, workspace.record)
    return approvals_of(LoadedRange(workspace.session, workspace.range), head, runs, [workspace.change])


def _by_folder(findings: list[Finding]) -> dict[str | None, list[Finding]]:
    grouped: dict[str | None, list[Finding]] = {}
    for finding in findings:
        grouped.setdefault(finding.folder, []).append(finding)
    return grouped


def _upcoming(run: Run, rows: tuple[MemberRow, ...]) -> tuple[str | None, str]:
    if run.by_git:
        if run.next is None:
            return None, ""
        return label(run.folder, run.next.file), next_step(run, run.next)
    for phase, row in zip(run.sequence, rows, strict=True):
        if row.state is State.FAULTY:
            task = f"mend the faulty lock of {phase.file}"
        elif run.is_waiting_for(phase):
            task = f"{'finish' if phase.file in run.phases else 'write'} {phase.file}"
        else:
            continue
        return phase.file, f"{task}, then run: {command('lock', run.path_of(phase))}"
    return None, ""
