"""`status`: where each run stands, and what it is waiting for."""

from __future__ import annotations

import os
from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from recursive_gate.changes.ranges import Span
from recursive_gate.changes.sides import StoredSide
from recursive_gate.commands.members import MemberRow, SignOff, State, label, member_rows, phase_rows, sign_off_in
from recursive_gate.commands.workspace import Workspace
from recursive_gate.errors import GateError
from recursive_gate.gate.approvals import approvals_of
from recursive_gate.matching.approval import Approval
from recursive_gate.repo.git import for_system
from recursive_gate.rules.finding import Finding
from recursive_gate.runs.forms import Trigger
from recursive_gate.runs.layouts import Phase
from recursive_gate.runs.locator import ADDENDUM
from recursive_gate.runs.run import Run, named_folders
from recursive_gate.store.session import Session, with_session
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
    approvals: tuple[Approval, ...]
    in_play: bool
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


def status(session: Session, wanted: str | None = None) -> Board:
    runs = _runs_in(session)
    notes: list[str] = []
    for worktree in _other_worktrees(session):
        try:
            theirs = with_session(worktree, _runs_in, cache=session.cache.enabled)
        except GateError as error:
            notes.append(f"the runs in the worktree {worktree} are left out: {error.cause}")
            continue
        for run in theirs:
            if run.is_touched:
                runs = _joined(runs, run._replace(worktree=worktree, in_play=False))
    if not wanted:
        current = [run for run in runs if not run.is_archived]
        return Board(current, notes, len(runs) - len(current))
    folders = named_folders({run.folder for run in runs}, wanted)
    return Board([run for run in runs if run.folder in folders], notes)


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


def _runs_in(session: Session) -> list[RunStatus]:
    workspace = Workspace(session)
    report = workspace.report()
    in_play = {run.folder for run in workspace.change.in_play}
    errors, warnings = _by_folder(report.errors), _by_folder(report.warnings)
    present = workspace.store.runs(workspace.record)
    approvals = approvals_in(workspace, present)
    runs = []
    for run in present:
        assert run.id and run.layout
        phases = phase_rows(run)
        upcoming, action = _next_step(run, phases)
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
            in_play=run.folder in in_play,
            is_touched=run.folder in report.touched,
            is_archived=run.is_archived,
            by_git=run.by_git,
        )
        runs.append(described)
    return runs


def approvals_in(workspace: Workspace, runs: list[Run]) -> dict[str, list[Approval]]:
    """By run folder: what is signed, and what waits for a signature."""
    head = StoredSide(workspace.store, workspace.snapshot, workspace.record)
    return approvals_of(Span(workspace.session, workspace.range), head, runs, [workspace.change])


def _by_folder(findings: list[Finding]) -> dict[str | None, list[Finding]]:
    grouped: dict[str | None, list[Finding]] = {}
    for finding in findings:
        grouped.setdefault(finding.folder, []).append(finding)
    return grouped


def _next_step(run: Run, rows: tuple[MemberRow, ...]) -> tuple[str | None, str]:
    if run.by_git:
        return (label(run.folder, run.next.file), _git_step(run, run.next)) if run.next else (None, "")
    for phase, row in zip(run.sequence, rows, strict=True):
        if row.state is State.FAULTY:
            task = f"mend the faulty lock of {phase.file}"
        elif run.is_waiting_for(phase):
            task = f"{'finish' if phase.file in run.phases else 'write'} {phase.file}"
        else:
            continue
        return phase.file, f"{task}, then run: {command('lock', run.path_of(phase))}"
    return None, ""


def _git_step(run: Run, phase: Phase) -> str:
    """These workflows have no `lock`: a step of their own seals a document."""
    member, form = run.phases.get(phase.file), phase.form
    if member is None or member.document is None or form is None:
        return f"write {label(run.folder, phase.file)}"
    status = member.document.status or "not set"
    if member.locked and form.lists_when:
        return f"list its files, and set its status to {form.lists_when[0]} (it is {status})"
    if form.trigger is Trigger.STATUS:
        return f"once agreed, set its status to {form.statuses[0]} (it is {status})"
    if form.trigger is Trigger.TICKED:
        return f"finish and tick every task in {label(run.folder, form.sibling)}"
    if form.trigger is Trigger.SIBLING:
        return f"write {label(run.folder, form.sibling)}"
    return "once it is done, archive it" if form.trigger is Trigger.ARCHIVE else f"commit {member.label}"
