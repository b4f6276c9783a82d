"""Chooses the files that `addendum --unlisted` lists."""

from __future__ import annotations

from recursive_gate.errors import Refusal
from recursive_gate.runs.run import Run
from recursive_gate.views.workspace import Workspace


def files_to_list(workspace: Workspace, run: Run) -> list[str]:
    """Return the changed files that no list names, as `run` should write them."""
    files = workspace.unlisted_files()

    # While a commit is being prepared, scratch files beside it are no part of the work.
    staged_workspace = workspace.as_staged()
    if staged_workspace:
        staged_files = set(staged_workspace.unlisted_files()).intersection(files)
        if staged_files:
            files = sorted(staged_files)

    if not files:
        files = workspace.unlisted_committed_files(run)
    if not files:
        raise Refusal(
            f"no file is unlisted against {workspace.range.fork.label}",
            "for another base, pass --base",
        )
    return anchor_at_root(files, run)


def anchor_at_root(files: list[str], run: Run) -> list[str]:
    """Return the paths with a leading slash, if the run belongs to a package of a monorepo.

    Without it, `src/app.py` could be read as the package's own file of that name.
    """
    if not run.home:
        return files
    return [f"/{file}" for file in files]
