"""`archive`: moves a finished run to its layout's archive, whole."""

from __future__ import annotations

import os
from pathlib import Path

from recursive_gate.errors import GateError, Refusal
from recursive_gate.files import basename, join
from recursive_gate.runs.layouts import OWN_ARCHIVES
from recursive_gate.runs.run import Run, named_folders
from recursive_gate.views.workspace import Workspace
from recursive_gate.wording import command, some


def archive(workspace: Workspace, wanted: str) -> list[str]:
    """Returns what to tell the user."""
    run = _named_run(workspace, wanted)
    assert run.layout
    if run.is_archived:
        return [f"{run.folder} is already archived"]
    if not run.layout.has_folders or (run.by_git and not run.layout.archive.startswith(OWN_ARCHIVES)):
        raise Refusal(f"the gate archives no run of {run.layout.name}", "use the workflow's own command, if it has one")
    _require_finished(run)
    _require_landed(workspace, run)
    target = join(run.home, f"{run.layout.archive}/{basename(run.folder)}")
    repo = workspace.session.repo
    on_disk = Path(repo.top, target)
    taken = workspace.record.folder(target)
    if os.path.lexists(on_disk) or (taken and not all(seal.moved_to for seal in taken.seals.values())):
        raise Refusal(f"{target} is taken", "give this run another id with `git mv`, land that, and archive it then")
    if on_disk.parent.resolve() != Path(repo.top).resolve() / target.rpartition("/")[0]:
        raise GateError(f"{target} leads through a symbolic link", "replace the link with a folder")
    on_disk.parent.mkdir(parents=True, exist_ok=True)
    repo.git.run("mv", "--", run.folder, target)
    return [f"moved {run.folder} to {target}, with its seals", "next: git commit"]


def _named_run(workspace: Workspace, wanted: str) -> Run:
    runs = {run.folder: run for run in workspace.store.runs(workspace.record)}
    folders = named_folders(runs, wanted)
    folders = [folder for folder in folders if not runs[folder].is_archived] or folders
    if len(folders) > 1:
        raise GateError(f"{wanted} could be {some(folders)}", "name the run by its folder")
    return runs[folders[0]]


def _require_finished(run: Run) -> None:
    if run.next:
        raise Refusal(f"{run.id} is not finished: {run.next.file} is not sealed", "see `recursive-gate status`")
    for member in run.members:
        if member.altered and not (member.seal and member.seal.moved_to):
            remedy = f"a seal follows only a whole document; run: {command('restore', member.path)}"
            raise Refusal(f"{member.path} does not hold its sealed text", remedy)
    for addendum in run.addenda:
        if not addendum.locked:
            remedy = f"remove it, or run: {command('lock', addendum.path)}"
            raise Refusal(f"{run.id} is not finished: {addendum.name} is a draft", remedy)


def _require_landed(workspace: Workspace, run: Run) -> None:
    """A run is judged with its code, where it was written."""
    comparison = workspace.range
    for delta in workspace.snapshot.changes_since(comparison.fork.base):
        if delta.path.startswith(f"{run.folder}/"):
            raise Refusal(f"{delta.path} has a change that has not landed", "land the run first, and archive it then")
