"""Checks that the configuration protects what its author meant it to."""

from __future__ import annotations

from collections.abc import Iterator

from recursive_gate.files import CONFIG_FILE
from recursive_gate.runs.paths import is_workflow_file
from recursive_gate.runs.patterns import matches
from recursive_gate.setup.doctor.result import Check, Status
from recursive_gate.setup.editor import Editor


def check_settings(editor: Editor) -> Iterator[Check]:
    """Note a `require-run` that matches none of a project's files, as one from an example may."""
    workspace = editor.workspace
    patterns = workspace.policy.config.settings.require_run
    if not patterns:
        return

    committed = workspace.session.commit_snapshot(workspace.snapshot.commit)
    paths = [path for path, _ in committed.files_under("") if not is_workflow_file(path)]
    # A project that has no files yet may well name the folders that it is going to have.
    if paths and not any(matches(patterns, path) for path in paths):
        message = f"`require-run` in {CONFIG_FILE} matches no file, so it protects no code yet"
        yield Check("settings", Status.NOTE, message, "name the folders that hold your code")
