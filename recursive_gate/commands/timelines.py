"""Each run's history: what happened to its documents, and which code it changed."""

from __future__ import annotations

from collections.abc import Collection
from typing import NamedTuple

from recursive_gate.commands.events import Event, events_in
from recursive_gate.gate.judge import Judgement
from recursive_gate.matching.change import Owned
from recursive_gate.runs.locator import NOTE
from recursive_gate.runs.run import Member, Run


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


def stories_of(judgement: Judgement, folders: Collection[str] | None) -> tuple[Story, ...]:
    """Of the runs at the end of an audit, or of those in `folders`."""
    head = judgement.head
    events = events_in(judgement.store, judgement.span.commits)
    places = {commit.id: place for place, commit in enumerate(judgement.span.commits)}
    rows: dict[str, dict[str, FileRow]] = {}
    deliveries: dict[str, dict[str, list[str]]] = {}
    for change in judgement.changes:
        for file in change.files:
            for folder in map(head.final_folder, file.runs):
                rows.setdefault(folder, {})[file.path] = _row(file)
                for commit in file.steps:
                    deliveries.setdefault(folder, {}).setdefault(commit, []).append(file.path)
    for found in judgement.report.findings:
        if found.entry and found.folder:
            rows.setdefault(found.folder, {}).setdefault(found.files[0], FileRow(found.files[0], "", "named"))

    stories = []
    for run in filter(None, map(head.run, sorted(folder for folder, _ in head.record.slots()))):
        if not run.layout or _has_moved(run) or (folders is not None and run.folder not in folders):
            continue
        assert run.id and run.current
        delivered = sorted(deliveries.get(run.folder, {}).items(), key=lambda pair: places.get(pair[0], -1))
        story = Story(
            id=run.id,
            folder=run.folder,
            layout=run.layout.name,
            phase=run.current.file,
            role=run.current.role,
            next=run.next.file if run.next else None,
            papers=papers_of(run),
            events=tuple(events.get(run.folder, ())),
            files=tuple(sorted(rows.get(run.folder, {}).values())),
            deliveries=tuple(Delivery(commit, tuple(sorted(files))) for commit, files in delivered),
        )
        stories.append(story)
    return tuple(stories)


def _row(file: Owned) -> FileRow:
    changed = file.delta.action
    if not file.claims:
        return FileRow(file.path, changed, "")
    if file.other_name:
        return FileRow(file.path, changed, "renamed")
    return FileRow(file.path, changed, "pattern" if file.is_broad else "named")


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
