"""Chooses the files that `addendum --unlisted` lists."""

from __future__ import annotations

import re

from recursive_gate.errors import Refusal
from recursive_gate.model.change import OwnedFile
from recursive_gate.runs.run import Run
from recursive_gate.views.workspace import Workspace


def files_to_list(workspace: Workspace, run: Run) -> list[str]:
    """Return the changed files that need a place in a list, as `run` should write them.

    Those are the files that no list names, and those that changed again after their list. If there
    are none, they are the files that only a pattern or a folder covers.
    """
    files = workspace.unlisted_files()

    # While a commit is being prepared, scratch files beside it are no part of the work.
    staged_workspace = workspace.as_staged()
    if staged_workspace:
        staged_files = set(staged_workspace.unlisted_files()).intersection(files)
        if staged_files:
            files = sorted(staged_files)

    files += [file.path for file in _files_listed_by(workspace, run) if file.after_lock]
    if not files:
        files = workspace.unlisted_committed_files(run)
    if not files:
        files = [file.path for file in _files_listed_by(workspace, run) if file.is_broad]
    if not files:
        raise Refusal(
            f"no file is unlisted against {workspace.range.fork.label}",
            "for another base, pass --base",
        )
    return anchor_at_root(files, run)


def changed_files_named_in(message: str, workspace: Workspace, run: Run) -> list[str]:
    """Return the files that changed after their list, and that a message names in plain words."""
    files = []
    for file in _files_listed_by(workspace, run):
        # "tasks.py" in "a comment in tasks.py.", but not in "old/tasks.py" or "tasks.py.bak".
        whole_path = rf"(?<![\w./-])/?{re.escape(file.path)}(?![\w/-]|\.\w)"
        if file.after_lock and re.search(whole_path, message):
            files.append(file.path)
    return anchor_at_root(files, run)


def _files_listed_by(workspace: Workspace, run: Run) -> list[OwnedFile]:
    files = []
    for file in workspace.files_at_merge:
        if any(claim.run.folder == run.folder for claim in file.claims):
            files.append(file)
    return files


def anchor_at_root(files: list[str], run: Run) -> list[str]:
    """Return the paths with a leading slash, if the run belongs to a package of a monorepo.

    Without it, `src/app.py` could be read as the package's own file of that name.
    """
    if not run.home:
        return files
    return [f"/{file}" for file in files]
