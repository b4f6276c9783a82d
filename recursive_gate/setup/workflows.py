"""Finds the workflows that a project uses and the gate does not yet check."""

from __future__ import annotations

from collections.abc import Sequence

from recursive_gate.runs.layouts import BUILT_IN, Layout
from recursive_gate.setup.editor import Editor
from recursive_gate.store.workflows import workflows_among


def unchecked(editor: Editor) -> list[str]:
    workspace = editor.workspace
    paths = (path for path, _ in workspace.snapshot.files_under(""))
    unknown = (path for path in paths if workspace.store.locator.locate(path) is None)
    return workflows_among(workspace.session, unknown, workspace.policy.config.settings)


def layouts_with(editor: Editor, names: Sequence[str]) -> list[str]:
    """The value of `use-layouts` that adds these. It switches off all that it omits, so it keeps any in use."""
    workspace = editor.workspace
    kept: Sequence[Layout] = workspace.policy.config.settings.layouts
    if not editor.plan.exists(".recursive") and all(run.by_git for run in workspace.store.runs(workspace.record)):
        kept = [layout for layout in kept if layout not in BUILT_IN]
    return list(dict.fromkeys([*(layout.name for layout in kept), *names]))
