"""The data behind `status`: how far each run has got, and what it is waiting for."""

from __future__ import annotations

from collections import Counter
from enum import StrEnum
from typing import NamedTuple

from recursive_gate.errors import GateError
from recursive_gate.files import STEM
from recursive_gate.model.approval import DocumentApproval
from recursive_gate.model.reverts import find_revert
from recursive_gate.model.story import MemberRow, SignOff, State
from recursive_gate.repo.linked_worktrees import other_worktrees
from recursive_gate.rules.finding import Finding
from recursive_gate.runs.kinds import ADDENDUM
from recursive_gate.runs.layouts import BUILT_IN
from recursive_gate.runs.run import Run, document_label, find_run_folders
from recursive_gate.store.session import Session, with_session
from recursive_gate.store.workflows import disabled_workflow_notes
from recursive_gate.views.members import member_rows, phase_rows, read_sign_off
from recursive_gate.views.workspace import Workspace
from recursive_gate.wording import command, list_first_few


class Stage(StrEnum):
    """The overall state of a run."""

    COMPLETE = "complete"
    UNDER_WAY = "under way"
    BLOCKED = "blocked"  # It has an error that is not waived.
    UNSEALED = "unsealed"  # A phase says that it is locked, but its lock is not valid.
    ABANDONED = "abandoned"


class RunStatus(NamedTuple):
    """Everything that `status` shows about one run."""

    id: str
    folder: str
    layout: str
    next: str | None  # The file name of the next phase. None once every phase is sealed.
    action: str  # What to do about `next`.
    phases: tuple[MemberRow, ...]
    addenda: tuple[MemberRow, ...]
    errors: tuple[Finding, ...]
    warnings: tuple[Finding, ...]
    sign_off: SignOff | None
    approvals: tuple[DocumentApproval, ...]
    is_active: bool  # Whether the current change is work on this run.
    is_touched: bool  # Whether its working tree has changed it since the default branch.
    is_archived: bool
    is_abandoned: bool
    is_reverted: bool
    has_lock_headers: bool
    worktree: str | None = None  # The working tree that holds it, if not the current one.

    @property
    def stage(self) -> Stage:
        if self.errors:
            return Stage.BLOCKED
        if self.is_abandoned:
            return Stage.ABANDONED
        if any(phase.state is State.FAULTY for phase in self.phases):
            return Stage.UNSEALED
        if self.next:
            return Stage.UNDER_WAY
        return Stage.COMPLETE


class ProjectStatus(NamedTuple):
    """The result of `status`."""

    runs: list[RunStatus]
    notes: list[str]
    archived_count: int = 0  # How many runs are left out because they are archived.
    first_files: tuple[str, ...] = ()  # For each layout in use, the file that starts a new run.


def project_status(session: Session, run_name: str | None = None) -> ProjectStatus:
    """Return the status of the runs that `run_name` matches, or of all that are not archived."""
    workspace = Workspace(session)
    runs = _run_statuses(workspace)
    notes = []

    for worktree in other_worktrees(session.repo):
        try:
            other_runs = _runs_changed_in(worktree, cache=session.cache.enabled)
        except GateError as error:
            notes.append(f"the runs in the worktree {worktree} are left out: {error.cause}")
            continue
        for other_run in other_runs:
            runs = _add_worktree_run(runs, other_run)

    if not runs:
        notes += disabled_workflow_notes(
            session, workspace.snapshot, workspace.policy.config.settings
        )

    if run_name:
        folders = find_run_folders({run.folder for run in runs}, run_name)
        named = [run for run in runs if run.folder in folders]
        return ProjectStatus(named, notes + _old_error_notes(workspace, named))

    current = [run for run in runs if not run.is_archived]
    notes += _old_error_notes(workspace, current)
    return ProjectStatus(current, notes, len(runs) - len(current), _first_files(workspace))


def _old_error_notes(workspace: Workspace, runs: list[RunStatus]) -> list[str]:
    """Return a note if some runs are shown as blocked, though no commit fails because of them."""
    if not workspace.policy.config.ignores_old_errors:
        return []
    old = [run.id for run in runs if run.errors and all(error.inherited for error in run.errors)]
    if not old:
        return []
    return [f"the errors in {list_first_few(old, 3)} are old, so they fail no commit or merge"]


def _first_files(workspace: Workspace) -> tuple[str, ...]:
    """Return each layout's first document, such as ".recursive/run/<id>/00-requirements.md"."""
    layouts = workspace.policy.config.settings.layouts
    if layouts[: len(BUILT_IN)] == BUILT_IN:
        # The other built-in layouts are older forms of the first, so do not suggest them.
        layouts = (BUILT_IN[0], *layouts[len(BUILT_IN) :])

    paths = []
    for layout in layouts:
        root = layout.roots[0]
        file = layout.phases[0].file
        if layout.has_folders:
            paths.append(f"{root}/<id>/{file}")
        else:
            paths.append(f"{root}/{file.replace(STEM, '<id>')}")
    return tuple(paths)


def _runs_changed_in(worktree: str, cache: bool) -> list[RunStatus]:
    """Return the runs that another working tree has changed since the default branch."""
    runs = with_session(worktree, lambda session: _run_statuses(Workspace(session)), cache=cache)
    return [run._replace(worktree=worktree, is_active=False) for run in runs if run.is_touched]


def _add_worktree_run(runs: list[RunStatus], other: RunStatus) -> list[RunStatus]:
    """Return `runs` with a run from another working tree added, unless it is already there.

    A run that is idle here, and continues in the other working tree, is shown only as it is there.
    """
    kept = []
    for run in runs:
        if run.folder == other.folder:
            if run.phases == other.phases and run.addenda == other.addenda:
                return runs
            if run.stage is Stage.UNDER_WAY and not run.is_touched:
                continue
        kept.append(run)
    return [*kept, other]


def _run_statuses(workspace: Workspace) -> list[RunStatus]:
    report = workspace.report()
    active_folders = {run.folder for run in workspace.change.active_runs}
    errors = _group_by_folder(report.errors)
    warnings = _group_by_folder(report.warnings)
    runs = workspace.store.runs(workspace.record)
    approvals = workspace.approvals_by_folder(runs)

    statuses = []
    for run in _with_usual_layouts(runs):
        assert run.id and run.layout
        phases = phase_rows(run)
        next_file, action = _next_action(run, phases)
        statuses.append(
            RunStatus(
                id=run.id,
                folder=run.folder,
                layout=run.layout.name,
                next=next_file,
                action=action,
                phases=phases,
                addenda=tuple(row for row in member_rows(run) if row.kind == ADDENDUM),
                errors=tuple(errors.get(run.folder, ())),
                warnings=tuple(warnings.get(run.folder, ())),
                sign_off=read_sign_off(run.member_for("qa")),
                approvals=tuple(approvals.get(run.folder, ())),
                is_active=run.folder in active_folders,
                is_touched=run.folder in report.touched,
                is_archived=run.is_archived,
                is_abandoned=run.is_abandoned,
                is_reverted=find_revert(run, workspace.head) is not None,
                has_lock_headers=run.sealing.has_lock_header,
            )
        )
    return statuses


def _with_usual_layouts(runs: list[Run]) -> list[Run]:
    """Give each run that fits several layouts the one that most of the project's runs have.

    This only decides which phase is suggested next. If no other run shows what the project uses,
    the layout that is configured first is suggested.
    """
    possible_layouts = {run: run.possible_layouts for run in runs}
    usage: Counter[str] = Counter()
    for layouts in possible_layouts.values():
        if len(layouts) == 1:
            usage[layouts[0].name] += 1

    result = []
    for run, layouts in possible_layouts.items():
        if run.next and len(layouts) > 1:
            run = run.with_layout(max(layouts, key=lambda layout: usage[layout.name]))
        result.append(run)
    return result


def _group_by_folder(findings: list[Finding]) -> dict[str | None, list[Finding]]:
    by_folder: dict[str | None, list[Finding]] = {}
    for finding in findings:
        by_folder.setdefault(finding.folder, []).append(finding)
    return by_folder


def _next_action(run: Run, rows: tuple[MemberRow, ...]) -> tuple[str | None, str]:
    """Return the file name of the next phase and what to do about it, or (None, "")."""
    if run.is_abandoned:
        return None, ""
    if not run.sealing.has_lock_header:
        if run.next is None:
            return None, ""
        return document_label(run.folder, run.next.file), run.sealing.next_step(run, run.next)

    for phase, row in zip(run.layout_phases, rows, strict=True):
        if row.state is State.FAULTY:
            task = f"repair the invalid lock of {phase.file}"
        elif not run.is_waiting_for(phase):
            continue
        elif phase.file in run.phases:
            task = f"finish {phase.file}"
        else:
            task = f"write {phase.file}"
        return phase.file, f"{task}, then run: {command('lock', run.path_of(phase))}"
    return None, ""
