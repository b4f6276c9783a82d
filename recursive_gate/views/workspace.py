"""The working tree and its runs, for the commands that describe or change them."""

from __future__ import annotations

import os
from functools import cached_property

from recursive_gate.approvals.checking import approvals_by_run, changes_with_approvals
from recursive_gate.changes.branches import Fork
from recursive_gate.changes.build import build_changes, load_head
from recursive_gate.changes.ranges import CommitRange, LoadedRange, resolve_range
from recursive_gate.changes.sides import StoredSide
from recursive_gate.errors import GateError, closest_match
from recursive_gate.files import basename
from recursive_gate.gate.judge import Options, judge
from recursive_gate.gate.report import Report
from recursive_gate.model.approval import DocumentApproval
from recursive_gate.model.change import Change, FileStatus, OwnedFile
from recursive_gate.repo.snapshot import Snapshot, index_snapshot, staged_paths
from recursive_gate.runs.member import Member
from recursive_gate.runs.run import Run, find_run_folders
from recursive_gate.store.session import Session
from recursive_gate.wording import list_first_few

# How alike a mistyped name and a document's name must be, from 0 to 1, to suggest the document.
_MIN_SIMILARITY = 0.6


class Workspace:
    """A snapshot of the repository, with its policy, its record and the range that leads to it.

    The snapshot is the working tree, unless another is given. The range starts at `base`, or else
    where `check` would start it.
    """

    def __init__(
        self, session: Session, base: str | None = None, snapshot: Snapshot | None = None
    ) -> None:
        self.session = session
        self.snapshot = snapshot or session.working_tree()
        self._base = base
        self.range = resolve_range(session, self.snapshot, base, branch=session.repo.branch())
        self.policy = session.policy(self.snapshot)
        self.store = LoadedRange(session, self.range).store(self.policy.config.settings)
        self.head = load_head(self.store, self.range)
        self.record = self.head.record

    @cached_property
    def staged_paths(self) -> frozenset[str]:
        """The paths that have staged changes."""
        return frozenset(staged_paths(self.session.repo))

    @cached_property
    def index(self) -> Snapshot:
        """The files in git's index."""
        return index_snapshot(self.session.repo)

    @cached_property
    def change(self) -> Change:
        """The whole range as one change."""
        loaded = LoadedRange(self.session, self.range)
        (change,) = changes_with_approvals(self.store, loaded, self.head)
        return change

    def with_files(self, contents: dict[str, bytes]) -> Workspace:
        """Return the workspace as it would be with these files written. Nothing is written."""
        return Workspace(self.session, self._base, self.snapshot.with_files(contents))

    def as_staged(self) -> Workspace | None:
        """Return a workspace for the index, or None if nothing is staged."""
        if not self.staged_paths:
            return None
        return Workspace(self.session, self._base, self.index)

    def report(self, *, merge: bool = False) -> Report:
        """Check the range. With `merge`, check it as if it were landing now."""
        commit_range = self.range
        if merge:
            commit_range = commit_range._replace(merge=True)
        return judge(self.session, commit_range, Options(with_old_errors=True)).report

    def approvals_by_folder(self, runs: list[Run]) -> dict[str, list[DocumentApproval]]:
        """Map each run's folder to its approvals, both those signed and those still needed."""
        head = StoredSide(self.store, self.snapshot, self.record)
        return approvals_by_run(LoadedRange(self.session, self.range), head, runs, [self.change])

    @cached_property
    def files_at_merge(self) -> tuple[OwnedFile, ...]:
        """The changed code as a merge would see it, when only locked file lists count."""
        loaded = LoadedRange(self.session, self.range._replace(merge=True))
        (change,) = build_changes(self.store, loaded, self.head)
        return change.files

    def unlisted_files(self) -> list[str]:
        """Return the changed files that no locked file list covers."""
        return [file.path for file in self.files_at_merge if file.status.is_fault]

    def unlisted_committed_files(self, run: Run) -> list[str]:
        """Return the files that the run left unlisted in commits that are already on this branch.

        These are the files that an audit or a push would report.
        """
        if not self.snapshot.commit or not run.opened:
            return []

        start = self.session.repo.objects.commit(run.opened).first_parent
        tip = self.session.commit_snapshot(self.snapshot.commit)
        since_run_began = CommitRange(tip, Fork("", start, start), steps=True)
        loaded = LoadedRange(self.session, since_run_began)

        unlisted = []
        for change in build_changes(self.store, loaded, load_head(self.store, since_run_began)):
            for file in change.files_of(run):
                if file.status.is_fault:
                    unlisted.append(file)
            for file in change.files_with_status(FileStatus.NO_RUN):
                if file.required:
                    unlisted.append(file)
        return sorted({file.path for file in unlisted if not file.resolved_in})

    def find(self, path: str) -> tuple[Run, Member]:
        """Return the document at `path`, with its run. If there is none, raise `GateError`."""
        path = path or "."
        location = self.store.locator.locate(path)
        if location is None:
            raise self._not_found_error(path, run=None)

        run = self.store.run(self.record, location.folder)
        if run:
            member = run.member_at(path)
            if member:
                return run, member
        if os.path.lexists(os.path.join(self.session.repo.top, path)):
            raise GateError(f"{path} is not a document that git will commit", "check .gitignore")
        raise self._not_found_error(path, run)

    def find_run(self, name: str) -> Run:
        """Return the run with this id, number or folder. If there is not one, raise `GateError`."""
        runs = self.runs_named(name)
        if not runs:
            # This raises the error that suggests the nearest name.
            find_run_folders([run.folder for run in self.store.runs(self.record)], name)
            raise GateError(f"there is no run {name}", "see `recursive-gate status`")
        if len(runs) > 1:
            folders = list_first_few([run.folder for run in runs])
            raise GateError(f"{name} could be {folders}", "name the run by its folder")
        return runs[0]

    def runs_named(self, name: str) -> list[Run]:
        """Return the runs with this id, number or folder.

        One that is archived or deleted counts only if no other matches.
        """
        try:
            folders = find_run_folders(dict(self.record.lazy_folders()), name)
        except GateError:
            return []

        runs = []
        for folder in folders:
            run = self.store.run(self.record, folder)
            if run and run.layout and self.head.final_folder(run) == folder:
                runs.append(run)
        current_runs = [run for run in runs if run.exists and not run.is_archived]
        return current_runs or runs

    def _not_found_error(self, path: str, run: Run | None) -> GateError:
        """Return the error for a path that is not a document. `run` is the run that it is in."""
        named_run = self.store.run(self.record, path)
        if named_run and named_run.current_phase:
            example = named_run.path_of(named_run.next or named_run.current_phase)
            return GateError(
                f"{path} is a run, not a document", f"name one of its documents, such as {example}"
            )

        if path == "." or self.snapshot.file(path):
            return GateError(
                f"{path} is not a workflow document",
                "name one in a run folder, or add it to `locked-paths`",
            )

        suggestion = self._suggest_document(path, run)
        if suggestion:
            return GateError(f"{path} does not exist", f"did you mean {suggestion}?")
        return GateError(f"{path} does not exist", "see `recursive-gate status`")

    def _suggest_document(self, path: str, run: Run | None) -> str | None:
        if run:
            names = [member.name for member in run.members]
            return closest_match(basename(path), names, _MIN_SIMILARITY)

        # The user may have typed only the end of the path. Suggest the match that sorts last.
        matches = []
        for other_run in self.store.runs(self.record):
            for member in other_run.members:
                if member.path.endswith(f"/{path}"):
                    matches.append(member.path)
        return max(matches, default=None)


def to_repo_path(session: Session, cwd: str, typed_path: str) -> str:
    """Return a path that the user typed, relative to the top of the repository.

    The path may be relative to `cwd` or to the top. Hints print paths from the top, and this makes
    them work in any folder. The top itself is returned as "".
    """
    top = session.repo.top
    if not os.path.lexists(os.path.join(cwd, typed_path)):
        typed_path = typed_path.replace("\\", "/")

    absolute = os.path.abspath(_most_likely_path(typed_path, cwd, top))
    if not f"{absolute}{os.sep}".startswith(os.path.join(top, "")):
        # The path may lead into the repository through a symbolic link.
        folder, name = os.path.split(absolute)
        absolute = os.path.join(os.path.realpath(folder), name)

    path = os.path.relpath(absolute, top).replace(os.sep, "/")
    if path == ".." or path.startswith("../"):
        raise GateError(f"{typed_path} is outside the repository", f"name a path inside {top}")
    if path == ".":
        return ""
    return path


def _most_likely_path(typed_path: str, cwd: str, top: str) -> str:
    """Resolve the path from `cwd` or from the top: where the file exists, or else its folder."""
    from_cwd = os.path.join(cwd, typed_path)
    from_repository = os.path.join(top, typed_path.lstrip("/"))
    for path in (from_cwd, from_repository):
        if os.path.lexists(path):
            return path
    for path in (from_cwd, from_repository):
        if os.path.isdir(os.path.dirname(path)):
            return path

    # Documents write the top of the repository as "/", as in "/.recursive/run/07-login".
    if os.path.isabs(typed_path) and not typed_path.startswith(("/.", "/rlm/")):
        return typed_path
    return from_repository
