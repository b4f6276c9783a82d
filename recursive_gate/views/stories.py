"""Builds `Report.stories`: what happened to each run's documents, and which code it changed."""

from __future__ import annotations

from collections.abc import Collection

from recursive_gate.changes.sides import StoredSide
from recursive_gate.gate.judge import Judgement
from recursive_gate.model.change import FileStatus, OwnedFile
from recursive_gate.model.requirements import TracedRequirement
from recursive_gate.model.review import Review, ReviewedRun
from recursive_gate.model.story import Delivery, Story
from recursive_gate.model.tracing import trace_requirements
from recursive_gate.rules.finding import Finding
from recursive_gate.runs.run import Run, document_label
from recursive_gate.views.events import EventLog
from recursive_gate.views.members import member_rows, read_sign_off
from recursive_gate.views.story_files import FileHistory


def build_stories(judgement: Judgement, folders: Collection[str] | None) -> tuple[Story, ...]:
    """Return the story of each run at the end of an audit, or only of those in `folders`."""
    head = judgement.head
    event_log = EventLog(judgement.store, judgement.loaded.commits, head)
    file_history = FileHistory(judgement.changes, head)
    review = judgement.report.review or Review()
    reviewed = {run.folder: run for run in review.runs}
    findings_by_folder: dict[str | None, list[Finding]] = {}
    for finding in judgement.report.findings:
        findings_by_folder.setdefault(finding.folder, []).append(finding)

    stories = []
    for run, former_folders in _runs_with_former_folders(head):
        if folders is not None and run.folder not in folders:
            continue
        findings = []
        for folder in (*former_folders, run.folder):
            findings += findings_by_folder.get(folder, [])
        story = _build_story(run, former_folders, event_log, file_history, findings)
        stories.append(story._replace(requirements=_requirements_of(run, judgement, reviewed)))
    return tuple(stories)


def _requirements_of(
    run: Run, judgement: Judgement, reviewed: dict[str, ReviewedRun]
) -> tuple[TracedRequirement, ...]:
    # The review has already traced the runs that the range works on.
    if run.folder in reviewed:
        return reviewed[run.folder].trace
    return trace_requirements(run, judgement.head, judgement.store.texts)


def _runs_with_former_folders(head: StoredSide) -> list[tuple[Run, list[str]]]:
    """Return each run where it is now, with the folders that it was moved from."""
    runs = []
    former_folders: dict[str, list[str]] = {}
    for folder in sorted(path for path, _ in head.record.lazy_folders()):
        run = head.run(folder)
        if run is None or run.layout is None:
            continue
        if _has_moved_away(run):
            former_folders.setdefault(head.final_folder(run), []).append(run.folder)
        else:
            runs.append(run)
    return [(run, former_folders.get(run.folder, [])) for run in runs]


def _has_moved_away(run: Run) -> bool:
    return all(member.seal and member.seal.moved_to for member in run.phases.values())


def _build_story(
    run: Run,
    former_folders: list[str],
    event_log: EventLog,
    file_history: FileHistory,
    findings: list[Finding],
) -> Story:
    assert run.id and run.layout and run.current_phase
    events = []
    for event in event_log.events_of(run.folder):
        events.append(event._replace(name=document_label(run.folder, event.name)))
    deliveries = _deliveries(file_history.files_of(run), event_log)

    commits = [event.commit for event in events]
    commits += [delivery.commit for delivery in deliveries]
    commits += [finding.resolved_in for finding in findings if finding.resolved_in]

    next_file = None
    if run.next:
        next_file = document_label(run.folder, run.next.file)

    return Story(
        id=run.id,
        folder=run.folder,
        layout=run.layout.name,
        phase=document_label(run.folder, run.current_phase.file),
        role=run.current_phase.role,
        next=next_file,
        members=member_rows(run),
        events=tuple(events),
        files=tuple(file_history.rows_of(run, findings)),
        deliveries=tuple(deliveries),
        commits=tuple(event_log.sort_commits(commits)),
        former_folders=tuple(former_folders),
        sign_off=read_sign_off(run.member_for("qa")),
        by_git=not run.sealing.has_lock_header,
        is_abandoned=run.is_abandoned,
    )


def _deliveries(files: list[OwnedFile], event_log: EventLog) -> list[Delivery]:
    """Group the run's code changes by the commit that they landed in, oldest first."""
    by_commit: dict[str, list[OwnedFile]] = {}
    for file in files:
        for commit in file.steps:
            by_commit.setdefault(commit, []).append(file)

    deliveries = []
    for commit in event_log.sort_commits(by_commit):
        paths = set()
        unlisted = set()
        for file in by_commit[commit]:
            paths.add(file.path)
            if not file.claims and file.status is not FileStatus.NEEDS_NO_LIST:
                unlisted.add(file.path)
        deliveries.append(Delivery(commit, tuple(sorted(paths)), frozenset(unlisted)))
    return deliveries
