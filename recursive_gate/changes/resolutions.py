"""Notes the faults that a later file list resolves.

    ───S───X───A      S finishes a run and leaves extra.py unlisted; the addendum A lists extra.py

The file stays UNLISTED at S, with `resolved_in` set to A. A check drops such a finding, and an
audit still shows it. If A changes extra.py again, its list covers only that change.
"""

from __future__ import annotations

from typing import NamedTuple

from recursive_gate.changes.intervals import final_version
from recursive_gate.changes.ownership import StepFiles
from recursive_gate.changes.sides import StoredSide
from recursive_gate.changes.steps import Step
from recursive_gate.model.change import FileStatus, OwnedFile
from recursive_gate.model.coverage import Claim, Coverage
from recursive_gate.runs.member import Member
from recursive_gate.runs.run import Run

# Stands in for the run's folder where code has no run. An addendum of any run can resolve that.
_NO_RUN = ""


class _FileFault(NamedTuple):
    """Identifies a file at fault. No two files of one step have the same path and status."""

    step: Step
    path: str
    status: FileStatus


_FaultsByPath = dict[str, list[_FileFault]]


def mark_resolved(results: list[StepFiles], head: StoredSide) -> list[StepFiles]:
    """Return the steps' files with `resolved_in` set. `head` is the end of the range."""
    resolver = _FaultResolver(head)
    for result in results:
        resolver.apply_lists(result.step)
        resolver.add_faults(result)
    if not resolver.resolved_in:
        return results

    marked = []
    for result in results:
        files = []
        for file in result.files:
            fault = _FileFault(result.step, file.path, file.status)
            if fault in resolver.resolved_in:
                file = file._replace(resolved_in=resolver.resolved_in[fault])
            files.append(file)
        marked.append(result._replace(files=files))
    return marked


class _FaultResolver:
    """Is given the steps oldest first, and keeps track of the faults that are still open."""

    def __init__(self, head: StoredSide) -> None:
        self._head = head
        self._open_by_folder: dict[str, _FaultsByPath] = {}
        self.resolved_in: dict[_FileFault, str] = {}  # The commit that resolves each fault.

    def add_faults(self, result: StepFiles) -> None:
        for file in result.files:
            if not _can_be_resolved(file):
                continue
            folder = _NO_RUN
            if file.runs:
                folder = self._head.final_folder(file.runs[0])
            faults = self._open_by_folder.setdefault(folder, {})
            faults.setdefault(file.path, []).append(_FileFault(result.step, file.path, file.status))

    def apply_lists(self, step: Step) -> None:
        if not self._open_by_folder:
            return
        for run, member in step.lists:
            folder = self._head.final_folder(run)
            final_run = self._head.run(folder)
            final_member = final_version(member, final_run)
            if final_member is None or not (final_run or run).may_land_code:
                continue
            self._resolve(folder, step, run, final_member)
            if member in run.addenda:
                self._resolve(_NO_RUN, step, run, final_member)

    def _resolve(self, folder: str, step: Step, run: Run, member: Member) -> None:
        """Resolve the open faults of a folder that a sealed list names. A pattern is not enough."""
        faults = self._open_by_folder.get(folder)
        if not faults or not member.seal:
            return

        claims = [Claim(run, member, entry) for entry in step.head.listing(member).entries]
        unchanged_paths = [path for path in faults if path not in step.deltas]
        for path in Coverage(claims, unchanged_paths, step.head.tree).named_paths():
            for fault in faults.pop(path):
                self.resolved_in[fault] = member.seal.commit or step.commit


def _can_be_resolved(file: OwnedFile) -> bool:
    if file.status is FileStatus.NO_RUN:
        return file.required
    return file.status.is_fault
