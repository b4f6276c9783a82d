"""Builds `Story.files`: each file that a run changed or listed, and what its lists say of it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from recursive_gate.changes.sides import StoredSide
from recursive_gate.files import net_change
from recursive_gate.model import entry_paths
from recursive_gate.model.change import Change, FileStatus, OwnedFile
from recursive_gate.model.coverage import Claim
from recursive_gate.model.story import FileRow, Listed
from recursive_gate.rules.diff.lists import DIFF_NO_SUMMARY, DIFF_UNLISTED
from recursive_gate.rules.finding import ERROR, Finding
from recursive_gate.runs.run import Run

# A file that changed in several steps is shown with the first of these that applies to any of them.
_LISTED_PRECEDENCE = (Listed.PATTERN, Listed.NAMED, Listed.RENAMED, Listed.UNASKED)
_UNLISTED_RULES = (DIFF_UNLISTED.id, DIFF_NO_SUMMARY.id)


class _StepFile(NamedTuple):
    """A changed file, and the index of the change at which it is judged."""

    change_index: int
    file: OwnedFile


class FileHistory:
    """The code that an audit's changes hold, by run and by path."""

    def __init__(self, changes: Sequence[Change], head: StoredSide) -> None:
        self._head = head
        self._by_folder: dict[str, list[OwnedFile]] = {}
        self._by_path: dict[str, list[_StepFile]] = {}
        # For each run's folder, the paths that its lists name although they match none of its
        # changes. Each has the index of the change that adds the list.
        self._unmatched: dict[str, dict[str, int]] = {}

        for index, change in enumerate(changes):
            for file in change.files:
                self._by_path.setdefault(file.path, []).append(_StepFile(index, file))
                for folder in {head.final_folder(run) for run in file.runs}:
                    self._by_folder.setdefault(folder, []).append(file)
            for claim in change.unmatched:
                path = _path_of_entry(change, claim)
                if path:
                    self._unmatched.setdefault(head.final_folder(claim.run), {})[path] = index

    def files_of(self, run: Run) -> list[OwnedFile]:
        """Return the code changes that belong to a run, oldest first."""
        return self._by_folder.get(run.folder, [])

    def rows_of(self, run: Run, findings: Sequence[Finding]) -> list[FileRow]:
        """Return a row for each file that the run changed or listed, sorted by path."""
        missing_entries = _worst_finding_by_path(
            finding for finding in findings if finding.rule in _UNLISTED_RULES
        )
        wrong_entries = _worst_finding_by_path(finding for finding in findings if finding.entry)

        changes_by_path: dict[str, list[OwnedFile]] = {}
        for file in self.files_of(run):
            changes_by_path.setdefault(file.path, []).append(file)

        rows = {}
        for path, fingerprint in wrong_entries.items():
            rows[path] = FileRow(path, "", Listed.NAMED, fingerprint)
        for path, list_index in self._unmatched.get(run.folder, {}).items():
            row = self._row_outside_run(path, list_index)
            if row:
                rows[path] = row._replace(finding=wrong_entries.get(path, ""))
        for path, changes in changes_by_path.items():
            row = self._changed_row(run, changes)
            if row.listed in (Listed.NOT, Listed.PARTLY):
                rows[path] = row._replace(finding=missing_entries.get(path, ""))
            else:
                rows[path] = row._replace(finding=wrong_entries.get(path, ""))
        return sorted(rows.values())

    def _row_outside_run(self, path: str, list_index: int) -> FileRow | None:
        """Return a row for a listed file whose change was committed outside any run, or None.

        This happens when code is committed apart from its documents. The change that counts is the
        last one up to the list, or else the first one after it.
        """
        changes = self._by_path.get(path)
        if not changes:
            return None

        nearest = changes[0].file
        for change_index, file in changes:
            if change_index <= list_index:
                nearest = file
        if nearest.runs:
            return None
        # The commit that landed it is the one that the review lists as having no run.
        commit = nearest.steps[-1]
        return FileRow(path, nearest.delta.action, Listed.NAMED, commit=commit, is_outside_run=True)

    def _changed_row(self, run: Run, changes: list[OwnedFile]) -> FileRow:
        """Return the row for a run's changes to one file, without its finding."""
        path = changes[0].path
        ways = set()
        unlisted = []
        for change in changes:
            way = self._how_listed(run, change)
            if way is Listed.NOT:
                unlisted.append(change)
            else:
                ways.add(way)

        action = _net_action(changes)
        if not unlisted:
            return FileRow(path, action, min(ways, key=_LISTED_PRECEDENCE.index))

        # A list for one pull request does not cover what another did to the file.
        is_in_a_list = bool(ways - {Listed.UNASKED}) or path in self._unmatched.get(run.folder, {})
        if is_in_a_list:
            return FileRow(path, action, Listed.PARTLY, commit=_commit_of(unlisted[-1]))
        return FileRow(path, action, Listed.NOT)

    def _how_listed(self, run: Run, file: OwnedFile) -> Listed:
        claims = []
        for claim in file.claims:
            if self._head.final_folder(claim.run) == run.folder:
                claims.append(claim)

        if not claims:
            if file.status is FileStatus.NEEDS_NO_LIST:
                return Listed.UNASKED
            return Listed.NOT
        if file.other_name or not any(self._is_as_written(claim) for claim in claims):
            return Listed.RENAMED
        if all(claim.is_broad for claim in claims):
            return Listed.PATTERN
        return Listed.NAMED

    def _is_as_written(self, claim: Claim) -> bool:
        """Return False for an entry that got a new name, because the base renamed its file."""
        return claim.entry in self._head.listing(claim.member).entries


def _path_of_entry(change: Change, claim: Claim) -> str | None:
    """Return the file that an entry names, if it names one."""
    if not entry_paths.names_a_file(claim.entry.text):
        return None
    existing_path = entry_paths.existing_path(change, claim.run, claim.reading)
    # The file may have been deleted before the list was written, or be added after it.
    return existing_path or next(iter(claim.reading.paths), None)


def _commit_of(file: OwnedFile) -> str:
    """Return the last commit that changed a file, or else the merge that landed the change."""
    return file.commit or file.steps[-1]


def _net_action(changes: list[OwnedFile]) -> str:
    """Return what the changes to one file add up to. If they cancel out, return the last."""
    net = net_change([change.delta] for change in changes)
    if net:
        return net[0].action
    return changes[-1].delta.action


def _worst_finding_by_path(findings: Iterable[Finding]) -> dict[str, str]:
    """Map each file to the fingerprint of its most serious finding.

    A finding that is still open outranks one that is resolved or waived.
    """

    def seriousness(finding: Finding) -> tuple[bool, bool, bool]:
        return not finding.waived, not finding.resolved_in, finding.severity == ERROR

    fingerprints = {}
    # The most serious finding comes last, and overwrites the others.
    for finding in sorted(findings, key=seriousness):
        for path in finding.files or (finding.path,):
            fingerprints[path] = finding.fingerprint
    return fingerprints
