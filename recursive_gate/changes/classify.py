"""Sorts the paths that a step changes. Each is the first of these that fits:

    record    a file in a run's folder, a ledger, a memory note or a signature
    tooling   the workflow's own files, such as AGENTS.md and the gate's configuration
    ignored   a match of `ignore-paths`
    code      anything else

Only code has to be on a file list.
"""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from recursive_gate.files import CONFIG_FILE, File, basename
from recursive_gate.model.approval import is_signature, runs_sharing_signature_folder
from recursive_gate.model.entry_paths import is_source
from recursive_gate.runs import paths
from recursive_gate.runs.locator import Locator
from recursive_gate.runs.patterns import matches
from recursive_gate.runs.run_locations import RunLocation

if TYPE_CHECKING:
    from recursive_gate.changes.steps import Step


class PathClassifier:
    """Says which of one step's changed paths are code, and which are the workflow's files."""

    def __init__(self, locator: Locator, step: Step) -> None:
        self._locator = locator
        self._step = step
        self._record_paths = {path for path in step.deltas if self._is_record(path)}
        other_paths = step.deltas.keys() - self._record_paths
        self._tooling_paths = {path for path in other_paths if self._is_tooling_file(path)}

    def is_code(self, path: str) -> bool:
        """Return whether a file list has to cover the path."""
        if path in self._record_paths or path in self._tooling_paths:
            return False
        return not matches(self._locator.settings.ignored, path)

    def is_workflow_file(self, path: str) -> bool:
        """Return whether the path is tooling, or a source file that is written into the record."""
        if path in self._record_paths:
            return self._is_source_in_record(path)
        return path in self._tooling_paths

    def _is_source_in_record(self, path: str) -> bool:
        # The record needs no file list, so it must not become a place to keep code.
        file = self._step.deltas[path].new
        if file is None or not is_source(path, file):
            return False
        if file in self._deleted_files:
            return False  # It has only moved.

        run = self._step.head.run_around(path)
        if run is None:
            return paths.is_ledger(path) or self._locator.is_own_file(path)
        return not path.startswith(f"{run.folder}/evidence/")

    @cached_property
    def _deleted_files(self) -> set[File | None]:
        return {delta.old for delta in self._step.deltas.values() if not delta.new}

    def _is_tooling_file(self, path: str) -> bool:
        if not paths.is_setup_file(path):
            return paths.is_workflow_file(path) or self._locator.is_instruction(path)

        # The files that `init` writes can hold commands. They are tooling in the change that
        # adopts the gate. After that they are code wherever a run is active or required.
        config = self._step.deltas.get(CONFIG_FILE)
        if config and not config.old:
            return True
        settings = self._locator.settings
        if self._step.active_runs or settings.refuses_runless:
            return False
        return not matches(settings.require_run, path)

    def _is_record(self, path: str) -> bool:
        if paths.is_ledger(path) or self._is_ledger_beside_runs(path):
            return True
        if self._locator.is_own_file(path) and not paths.is_workflow_file(path):
            return True
        # A run that is one file has no folder of its own, so its signatures lie outside it.
        if is_signature(path) and self._is_signature_of_run(path):
            return True
        for location in self._locator.run_locations(path):
            if self._is_in_run(location, path):
                return True
        return False

    def _is_signature_of_run(self, path: str) -> bool:
        sides = (self._step.head, self._step.base)
        return any(runs_sharing_signature_folder(side.record, path) for side in sides)

    def _is_in_run(self, location: RunLocation, path: str) -> bool:
        if self._locator.is_run_ignored(location.folder):
            return True

        old_run = self._step.base.run(location.folder)
        new_run = self._step.head.run(location.folder)
        if old_run and old_run.layout:
            return True
        if not new_run or not new_run.layout:
            return False

        # The step creates the run. Dropping a requirements file into an existing package must not
        # turn the package's code into a record.
        if not location.is_shared or path.endswith(".md"):
            return True
        return not self._was_package(location.folder)

    def _was_package(self, folder: str) -> bool:
        for path, _ in self._step.base.tree.files_under(folder):
            if not path.endswith((".md", "/.gitkeep")):
                return True
        return False

    def _is_ledger_beside_runs(self, path: str) -> bool:
        """Return whether the path is a ledger that a layout keeps beside its folder of runs."""
        name = basename(path)
        if name not in paths.LEDGERS.values():
            return False

        home = path.removesuffix(name)
        roots: tuple[str, ...] = ()
        for layout in self._locator.settings.layouts:
            for root in layout.ledgers_beside:
                roots += (f"{home}{root}/",)

        head = self._step.head
        for folder, _ in head.record.lazy_folders():
            if folder.startswith(roots):
                run = head.run(folder)
                if run and run.layout:
                    return True
        return False
