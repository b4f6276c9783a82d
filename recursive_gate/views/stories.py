"""Builds `Report.stories`: what happened to each run's documents, and which code it changed."""

from __future__ import annotations

from collections.abc import Collection, Iterable

from recursive_gate.changes.sides import StoredSide
from recursive_gate.files import net_change
from recursive_gate.gate.judge import Judgement
from recursive_gate.model.change import FileStatus, OwnedFile
from recursive_gate.model.story import Delivery, FileRow, Listed, Story
from recursive_gate.rules.diff.lists import DIFF_NO_SUMMARY, DIFF_UNLISTED
from recursive_gate.rules.finding import ERROR, Finding
from recursive_gate.runs.run import Run, document_label
from recursive_gate.views.events import EventLog
from recursive_gate.views.members import member_rows, read_sign_off

# A list in one step does not cover what another step did to the file. So a file that changed in
# several steps is shown with the first of these that applies to any of them.
_LISTED_PRECEDENCE = (Listed.NOT, Listed.PATTERN, Listed.NAMED, Listed.RENAMED, Listed.UNASKED)
_UNLISTED_RULES = (DIFF_UNLISTED.id, DIFF_NO_SUMMARY.id)


def build_stories(judgement: Judgement, folders: Collection[str] | None) -> tuple[Story, ...]:
    """Return the story of each run at the end of an audit, or only of those in `folders`."""
    head = judgement.head
    event_log = EventLog(judgement.store, judgement.loaded.commits, head)
    files_by_folder = _files_by_folder(judgement)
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
        files = files_by_folder.get(run.folder, [])
        stories.append(_build_story(run, former_folders, event_log, files, findings, head))
    return tuple(stories)


def _files_by_folder(judgement: Judgement) -> dict[str, list[OwnedFile]]:
    """Map each run's final folder to the code changes that belong to the run."""
    by_folder: dict[str, list[OwnedFile]] = {}
    for change in judgement.changes:
        for file in change.files:
            folders = {judgement.head.final_folder(run) for run in file.runs}
            for folder in folders:
                by_folder.setdefault(folder, []).append(file)
    return by_folder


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
    files: list[OwnedFile],
    findings: list[Finding],
    head: StoredSide,
) -> Story:
    assert run.id and run.layout and run.current_phase
    events = []
    for event in event_log.events_of(run.folder):
        events.append(event._replace(name=document_label(run.folder, event.name)))
    deliveries = _deliveries(files, event_log)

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
        files=tuple(_file_rows(run, files, findings, head)),
        deliveries=tuple(deliveries),
        commits=tuple(event_log.sort_commits(commits)),
        former_folders=tuple(former_folders),
        sign_off=read_sign_off(run.member_for("qa")),
        by_git=not run.sealing.has_lock_header,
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


def _file_rows(
    run: Run, files: list[OwnedFile], findings: list[Finding], head: StoredSide
) -> list[FileRow]:
    """Return a row for each file that the run changed or wrongly listed, sorted by path."""
    changes_by_path: dict[str, list[OwnedFile]] = {}
    for file in files:
        changes_by_path.setdefault(file.path, []).append(file)
    missing_entries = _worst_finding_by_path(
        finding for finding in findings if finding.rule in _UNLISTED_RULES
    )
    wrong_entries = _worst_finding_by_path(finding for finding in findings if finding.entry)

    rows = []
    for path, changes in changes_by_path.items():
        listed = min(
            (_how_listed(run, change, head) for change in changes), key=_LISTED_PRECEDENCE.index
        )
        if listed is Listed.NOT:
            fingerprint = missing_entries.get(path, "")
        else:
            fingerprint = wrong_entries.get(path, "")
        rows.append(FileRow(path, _net_action(changes), listed, fingerprint))

    for path, fingerprint in wrong_entries.items():
        if path not in changes_by_path:
            rows.append(FileRow(path, "", Listed.NAMED, fingerprint))
    return sorted(rows)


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


def _how_listed(run: Run, file: OwnedFile, head: StoredSide) -> Listed:
    claims = [claim for claim in file.claims if head.final_folder(claim.run) == run.folder]
    if not claims:
        if file.status is FileStatus.NEEDS_NO_LIST:
            return Listed.UNASKED
        return Listed.NOT
    if file.other_name:
        return Listed.RENAMED
    if all(claim.is_broad for claim in claims):
        return Listed.PATTERN
    return Listed.NAMED
