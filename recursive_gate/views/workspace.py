"""The working tree's runs, for the commands that describe or change them."""

from __future__ import annotations

import os
from functools import cached_property

from recursive_gate.approvals.checking import changes_with_approvals
from recursive_gate.changes.branches import Fork
from recursive_gate.changes.build import build_changes, load_head
from recursive_gate.changes.ranges import CommitRange, LoadedRange, resolve_range
from recursive_gate.errors import GateError, nearest
from recursive_gate.files import basename
from recursive_gate.gate.judge import Options, judge
from recursive_gate.gate.report import Report
from recursive_gate.model.change import Change, FileStatus
from recursive_gate.repo.snapshot import Snapshot, index, staged_paths
from recursive_gate.runs.run import Member, Run
from recursive_gate.store.session import Session


class Workspace:
    def __init__(self, session: Session, base: str | None = None, snapshot: Snapshot | None = None) -> None:
        self.session = session
        self.snapshot = snapshot or session.working_tree()
        self._base = base
        self.range = resolve_range(session, self.snapshot, base, branch=session.repo.branch())
        self.policy = session.policy(self.snapshot)
        self.store = LoadedRange(session, self.range).store(self.policy.config.settings)
        self._head = load_head(self.store, self.range)
        self.record = self._head.record

    @cached_property
    def staged_paths(self) -> frozenset[str]:
        return frozenset(staged_paths(self.session.repo))

    @cached_property
    def index(self) -> Snapshot:
        return index(self.session.repo)

    def holding(self, contents: dict[str, bytes]) -> Workspace:
        """The workspace as it would be with these files written."""
        return Workspace(self.session, self._base, self.snapshot.holding(contents))

    def as_staged(self) -> Workspace | None:
        """The commit that is being prepared, if there is one."""
        return Workspace(self.session, self._base, self.index) if self.staged_paths else None

    def report(self, *, merge: bool = False) -> Report:
        return judge(self.session, self.range._replace(merge=merge or self.range.merge), Options()).report

    @cached_property
    def change(self) -> Change:
        (change,) = changes_with_approvals(self.store, LoadedRange(self.session, self.range), self._head)
        return change

    def unlisted(self) -> list[str]:
        """The files of this change that no locked list names."""
        (change,) = build_changes(self.store, LoadedRange(self.session, self.range._replace(merge=True)), self._head)
        return [file.path for file in change.files if file.status.is_fault]

    def unlisted_earlier(self, run: Run) -> list[str]:
        """The run's unlisted files in steps that are already on this branch, as an audit or a push reports them."""
        if not self.snapshot.commit or not run.opened:
            return []
        start = self.session.repo.objects.commit(run.opened).first_parent
        earlier = CommitRange(self.session.commit(self.snapshot.commit), Fork("", start, start), steps=True)
        changes = build_changes(self.store, LoadedRange(self.session, earlier), load_head(self.store, earlier))
        own = (file for change in changes for file in change.files_of(run) if file.status.is_fault)
        runless = (file for change in changes for file in change.files_that_are(FileStatus.NO_RUN) if file.required)
        return sorted({file.path for file in (*own, *runless) if not file.resolved_in})

    def find(self, path: str) -> tuple[Run, Member]:
        path = path or "."
        place = self.store.locator.locate(path)
        run = self.store.run(self.record, place.folder) if place else None
        member = run.member_at(path) if run else None
        if run and member:
            return run, member
        if place and os.path.lexists(os.path.join(self.session.repo.top, path)):
            raise GateError(f"{path} is not a document that git will commit", "check .gitignore")
        if (named := self.store.run(self.record, path)) and named.current:
            example = named.path_of(named.next or named.current)
            raise GateError(f"{path} is a run, not a document", f"name one of its documents, such as {example}")
        if path == "." or self.snapshot.file(path):
            raise GateError(
                f"{path} is not a workflow document", "name one in a run folder, or add it to `locked-paths`"
            )
        if run:
            meant = nearest(basename(path), [member.name for member in run.members], 0.6)
        else:
            members = (member for other in self.store.runs(self.record) for member in other.members)
            meant = max((member.path for member in members if member.path.endswith(f"/{path}")), default=None)
        raise GateError(f"{path} does not exist", f"did you mean {meant}?" if meant else "see `recursive-gate status`")


def from_top(session: Session, start: str, given: str) -> str:
    """A path as the user typed it, made relative to the top. Hints print paths from the top, so those work anywhere."""
    top = session.repo.top
    if not os.path.lexists(os.path.join(start, given)):
        given = given.replace("\\", "/")
    folder, name = os.path.split(os.path.abspath(_likeliest(given, start, top)))
    inside = os.path.join(folder, name)
    if not f"{inside}{os.sep}".startswith(os.path.join(top, "")):
        inside = os.path.join(os.path.realpath(folder), name)
    path = os.path.relpath(inside, top).replace(os.sep, "/")
    if path == ".." or path.startswith("../"):
        raise GateError(f"{given} is outside the repository", f"name a path inside {top}")
    return "" if path == "." else path


def _likeliest(given: str, start: str, top: str) -> str:
    """The reading under which the file exists, or else its folder."""
    from_here, from_the_top = os.path.join(start, given), os.path.join(top, given.lstrip("/"))
    for path in (from_here, from_the_top):
        if os.path.lexists(path):
            return path
    for path in (from_here, from_the_top):
        if os.path.isdir(os.path.dirname(path)):
            return path
    # Documents write the top as `/`.
    is_absolute = os.path.isabs(given) and not given.startswith(("/.", "/rlm/"))
    return given if is_absolute else from_the_top
