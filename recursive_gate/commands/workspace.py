"""The working tree's runs, for the commands that describe or change them."""

from __future__ import annotations

import os
from functools import cached_property

from recursive_gate.changes.ranges import compare
from recursive_gate.commands.check import Options, report_on
from recursive_gate.errors import GateError, nearest
from recursive_gate.files import basename
from recursive_gate.gate.judging import change_in
from recursive_gate.gate.report import Report
from recursive_gate.repo.snapshot import Snapshot, index, staged_paths
from recursive_gate.rules.finding import ERROR
from recursive_gate.runs.run import Member, Run
from recursive_gate.store.session import Session


class Workspace:
    def __init__(self, session: Session, base: str | None = None, snapshot: Snapshot | None = None) -> None:
        self.session = session
        self.snapshot = snapshot or session.working_tree()
        self._base = base
        self.comparison = compare(session, self.snapshot, base, branch=session.repo.branch())
        self.policy = session.policy(self.snapshot)
        self.store = session.store(self.policy.config.settings)
        self.change = change_in(self.store, self.comparison)
        self.record = self.change.head.record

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
        return report_on(self.session, self.comparison._replace(merge=merge or self.comparison.merge), Options())

    def unlisted_earlier(self, run: Run) -> list[str]:
        """The run's unlisted files in steps that are already on this branch, as an audit or a push reports them."""
        from recursive_gate.gate.steps import Steps

        repo, head = self.session.repo, self.snapshot.commit
        if not head or not run.opened:
            return []
        commits = repo.commits([head], repo.objects.commit(run.opened).first_parent)
        findings = [found for step in Steps(self.store, commits, from_the_start=True) for found in step.findings]
        unlisted = (found for found in findings if found.rule == "diff-unlisted" and found.folder == run.folder)
        runless = (found for found in findings if found.rule == "diff-no-run" and found.severity == ERROR)
        return sorted({found.path for found in (*unlisted, *runless) if not found.resolved_in})

    def find(self, path: str) -> tuple[Run, Member]:
        path = path or "."
        place = self.store.locator.locate(path)
        run = self.store.run(self.record, place.folder) if place else None
        member = run.member_at(path) if run else None
        if run and member:
            return run, member
        if place and os.path.lexists(os.path.join(self.session.repo.top, path)):
            raise GateError(f"{path} is not a document that git will commit", "check .gitignore")
        if path == "." or self.snapshot.file(path):
            raise GateError(
                f"{path} is not a workflow document", "name one in a run folder, or add it to `locked-paths`"
            )
        meant = nearest(basename(path), [member.name for member in run.members], 0.6) if run else None
        raise GateError(f"{path} does not exist", f"did you mean {meant}?" if meant else "see `recursive-gate status`")


def from_top(session: Session, start: str, given: str) -> str:
    """A path as the user typed it, made relative to the top. Hints print paths from the top, so those work anywhere."""
    top = session.repo.top
    given = given.replace("\\", "/") if not os.path.lexists(os.path.join(start, given)) else given
    options = [os.path.join(start, given), os.path.join(top, given.lstrip("/"))]
    for exists in (os.path.lexists, lambda path: os.path.isdir(os.path.dirname(path))):
        if chosen := next(filter(exists, options), None):
            break
    else:
        chosen = given if os.path.isabs(given) and not given.startswith(("/.", "/rlm/")) else options[1]
    folder, name = os.path.split(os.path.abspath(chosen))
    inside = os.path.join(folder, name)
    if not f"{inside}{os.sep}".startswith(os.path.join(top, "")):
        inside = os.path.join(os.path.realpath(folder), name)
    path = os.path.relpath(inside, top).replace(os.sep, "/")
    if path == ".." or path.startswith("../"):
        raise GateError(f"{given} is outside the repository", f"name a path inside {top}")
    return "" if path == "." else path
