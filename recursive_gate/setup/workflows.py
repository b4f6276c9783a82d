"""Finds the workflows that a project really uses, whether or not the gate checks them yet."""

from __future__ import annotations

from collections.abc import Sequence

from recursive_gate.runs.layouts import BUILT_IN, Layout
from recursive_gate.setup.editor import Editor
from recursive_gate.store.workflows import installed_workflows, workflows_among
from recursive_gate.views.workspace import Workspace


def unchecked_workflows(workspace: Workspace) -> list[str]:
    """Return the names of the layouts that are off, but whose documents or tool are here."""
    paths_in_no_layout = []
    for path, _ in workspace.snapshot.files_under(""):
        if workspace.store.locator.locate(path) is None:
            paths_in_no_layout.append(path)

    settings = workspace.policy.config.settings
    with_documents = workflows_among(workspace.session, paths_in_no_layout, settings)
    return list(dict.fromkeys([*with_documents, *installed_workflows(workspace.session, settings)]))


def layouts_in_use(editor: Editor, layouts: Sequence[Layout]) -> list[Layout]:
    """Return the layouts, without the default ones if nothing in the project uses those."""
    workspace = editor.workspace
    runs = workspace.store.runs(workspace.record)
    if editor.plan.exists(".recursive") or any(run.layout in BUILT_IN for run in runs):
        return list(layouts)
    return [layout for layout in layouts if layout not in BUILT_IN]


def layouts_for_agents(editor: Editor, layouts: Sequence[Layout]) -> Sequence[Layout]:
    """Return those of the enabled `layouts` that the note for agents should describe."""
    if tuple(layouts[: len(BUILT_IN)]) != BUILT_IN:
        return layouts  # The project has chosen them.
    in_use = layouts_in_use(editor, layouts)
    if in_use or unchecked_workflows(editor.workspace):
        return in_use
    # With no sign of any workflow, the project is about to start with the default.
    return layouts
