"""Each run's history: what happened to its documents, and which code it changed."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import NamedTuple

from recursive_gate.commands.events import Event, events_in
from recursive_gate.gate.steps import Step
from recursive_gate.matching.change import Change
from recursive_gate.matching.coverage import Coverage
from recursive_gate.repo.objects import Commit
from recursive_gate.rules.diff.lists import unlisted_files
from recursive_gate.runs.locator import NOTE
from recursive_gate.runs.record import Record
from recursive_gate.runs.run import Member, Run
from recursive_gate.store.runs import RunStore


class Paper(NamedTuple):
    """A document of the run at the tip."""

    name: str
    kind: str  # phase, addendum, stray or note
    phase: str  # The file name of the phase that it is or adds to; may be empty.
    role: str
    state: str  # sealed, draft, faulty, altered or deleted
    blob: str


class FileRow(NamedTuple):
    path: str
    changed: str  # added, modified or deleted; empty if it did not change.
    listed: str  # named, pattern or renamed; empty if no list has it.


class Delivery(NamedTuple):
    """A commit on the first-parent chain that holds some of a run's code."""

    commit: str
    files: tuple[str, ...]


class Story(NamedTuple):
    id: str
    folder: str
    layout: str
    phase: str  # The file name of the furthest phase that has begun.
    role: str
    next: str | None  # None once the run is complete.
    papers: tuple[Paper, ...]  # In phase order, addenda after their phase.
    events: tuple[Event, ...]  # Oldest first.
    files: tuple[FileRow, ...]
    deliveries: tuple[Delivery, ...]  # Oldest first.

    @property
    def commits(self) -> list[str]:
        return list(
            dict.fromkeys([*(event.commit for event in self.events), *(part.commit for part in self.deliveries)])
        )


class Chronicle:
    """Collects stories as an audit goes through its steps."""

    def __init__(self, store: RunStore, tip: Record, commits: Sequence[Commit]) -> None:
        self._store = store
        self._tip = tip
        self._places = {commit.id: place for place, commit in enumerate(commits)}
        self._events = events_in(store, commits)
        self._files: dict[str, dict[str, FileRow]] = {}
        self._deliveries: dict[str, dict[str, set[str]]] = {}

    def add(self, step: Step) -> None:
        """Steps come newest first."""
        change = step.change
        for run in change.in_play:
            coverage = Coverage(change, [pair for pair in change.lists if pair[0].folder == run.folder])
            unlisted = set(unlisted_files(change, coverage))
            own = [path for path in change.code if path not in unlisted] + _unlisted_in(change, run, unlisted)
            folder = self._final_folder(run)
            rows = self._files.setdefault(folder, {})
            # Code that was committed while the run was unfinished is listed by a later step.
            final = self._store.run(self._tip, folder) if unlisted else None
            lists = [(final, member) for member in final.lists if member.locked] if final else []
            in_the_end = Coverage(change, lists)
            for path in own:
                delta = change.deltas[path]
                changed = "added" if not delta.old else "deleted" if not delta.new else "modified"
                listed = _how_listed(path, coverage) or _how_listed(path, in_the_end)
                rows[path] = FileRow(path, changed, listed or ("" if path in unlisted else "renamed"))
            for found in step.findings:
                if found.entry and found.folder == run.folder:
                    rows.setdefault(found.files[0], FileRow(found.files[0], "", "named"))
            deliveries = self._deliveries.setdefault(folder, {})
            deliveries.setdefault(step.commit.id, set()).update(step.own_paths.intersection(own))
            for commit, files in step.taken:
                is_own = change.is_code if len(change.in_play) == 1 else set(own).__contains__
                deliveries.setdefault(commit, set()).update(filter(is_own, files))

    def stories(self, folders: Collection[str] | None) -> tuple[Story, ...]:
        runs = (self._store.run(self._tip, folder) for folder in sorted(folder for folder, _ in self._tip.slots()))
        return tuple(
            self._story(run)
            for run in runs
            if run and run.layout and not _has_moved(run) and (folders is None or run.folder in folders)
        )

    def _story(self, run: Run) -> Story:
        assert run.layout and run.id and run.current
        deliveries = sorted(
            self._deliveries.get(run.folder, {}).items(), key=lambda pair: self._places.get(pair[0], -1)
        )
        return Story(
            run.id,
            run.folder,
            run.layout.name,
            run.current.file,
            run.current.role,
            run.next.file if run.next else None,
            papers_of(run),
            tuple(self._events.get(run.folder, ())),
            tuple(sorted(self._files.get(run.folder, {}).values())),
            tuple(Delivery(commit, tuple(sorted(files))) for commit, files in deliveries if files),
        )

    def _final_folder(self, run: Run) -> str:
        path = run.folder
        name = next(iter(run.phases))
        while (folder := self._tip.folder(path)) and name in folder.seals and folder.seals[name].moved_to:
            path = folder.seals[name].moved_to
        return path


def papers_of(run: Run) -> tuple[Paper, ...]:
    places = {phase: place for place, phase in enumerate(run.sequence)}
    members = [member for member in run.members if member.kind != NOTE or member.seal]
    members.sort(
        key=lambda member: (places[member.phase] if member.phase else len(places), member.name not in run.phases)
    )
    return tuple(
        Paper(
            member.name,
            member.kind,
            member.phase.file if member.phase else "",
            member.phase.role if member.phase else "",
            state_of(member),
            member.held.blob,
        )
        for member in members
    )


def state_of(member: Member) -> str:
    if member.document is None:
        return "deleted"
    if member.seal:
        return "altered" if member.altered else "sealed"
    return "faulty" if member.locked else "draft"


def _has_moved(run: Run) -> bool:
    return all(member.seal and member.seal.moved_to for member in run.phases.values())


def _how_listed(path: str, coverage: Coverage) -> str:
    return "named" if path in coverage.exact else "pattern" if path in coverage.broad else ""


def _unlisted_in(change: Change, run: Run, unlisted: set[str]) -> list[str]:
    """Of the code that a run does not list, what is still its own: among several runs, only what none lists."""
    if len(change.in_play) == 1:
        return list(unlisted)
    return unlisted_files(change, Coverage(change, change.lists)) if run.has_locked("summary") else []
