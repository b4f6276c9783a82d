"""The `archive` command, which moves a finished or abandoned run to its layout's archive folder."""

from __future__ import annotations

import os
from pathlib import Path

from recursive_gate.author import workflow_lint
from recursive_gate.errors import GateError, Refusal
from recursive_gate.files import basename, join
from recursive_gate.repo import tracked_files
from recursive_gate.runs.layouts import DEFAULT_ARCHIVE_PREFIX
from recursive_gate.runs.run import Run
from recursive_gate.views.workspace import Workspace
from recursive_gate.wording import command


def archive(workspace: Workspace, name: str) -> list[str]:
    """Move the run with this id, number or folder, and stage the move. Return the messages."""
    run = workspace.find_run(name)
    assert run.layout
    if run.is_archived:
        return [f"{run.folder} is already archived"]

    _require_archivable_layout(run)
    _require_finished(run)
    _require_landed(workspace, run)
    target = join(run.home, f"{run.layout.archive}/{basename(run.folder)}")
    _require_usable_target(workspace, target)

    lint_notes = workflow_lint.notes_on_archiving(workspace, run)
    tracked_files.move(workspace.session.repo, run.folder, target)
    return [
        f"moved {run.folder} to {target}, where it stays protected",
        *lint_notes,
        "next: git commit",
    ]


def _require_archivable_layout(run: Run) -> None:
    layout = run.layout
    assert layout
    uses_gate_archive = run.sealing.has_lock_header or layout.archive.startswith(
        DEFAULT_ARCHIVE_PREFIX
    )
    if not (layout.has_folders and uses_gate_archive):
        remedy = "use the workflow's own command, if it has one"
        if not uses_gate_archive:
            archive = layout.archive.partition("/*")[0]
            remedy = f"use the workflow's own command, which moves them to {archive}/"
        raise Refusal(f"the gate cannot archive runs of {layout.name}", remedy)


def _require_finished(run: Run) -> None:
    if run.next and not run.is_abandoned:
        abandon = command("abandon", run.folder)
        raise Refusal(
            f"{run.id} is not finished: {run.next.file} is not sealed",
            f"finish it; or, if it never will be, land this first: {abandon} --message WHY",
        )

    for member in run.members:
        has_moved = member.seal and member.seal.moved_to
        if member.altered and not has_moved:
            raise Refusal(
                f"{member.path} has changed since it was sealed",
                f"restore it first: {command('restore', member.path)}",
            )

    for addendum in run.addenda:
        if not addendum.locked:
            raise Refusal(
                f"{run.id} is not finished: {addendum.name} is a draft",
                f"remove it, or run: {command('lock', addendum.path)}",
            )


def _require_landed(workspace: Workspace, run: Run) -> None:
    """Refuse a run that this branch changes. It must be checked with its code, before it moves."""
    for delta in workspace.snapshot.changes_since(workspace.range.fork.base):
        if delta.path.startswith(f"{run.folder}/"):
            raise Refusal(
                f"{delta.path} has a change that has not landed",
                "land the run first, and archive it then",
            )


def _require_usable_target(workspace: Workspace, target: str) -> None:
    top = Path(workspace.session.repo.top)
    on_disk = top / target

    # A folder that was deleted still has its seals, unless they moved elsewhere.
    recorded = workspace.record.folder(target)
    has_seals = recorded and not all(seal.moved_to for seal in recorded.seals.values())
    if os.path.lexists(on_disk) or has_seals:
        raise Refusal(
            f"{target} is taken",
            "give this run another id with `git mv`, land that, and archive it then",
        )

    parent, _, _ = target.rpartition("/")
    if on_disk.parent.resolve() != top.resolve() / parent:
        raise GateError(f"{target} leads through a symbolic link", "replace the link with a folder")
