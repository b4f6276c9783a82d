"""Each run's history: what happened to its documents, and which code it changed."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence

from recursive_gate.changes.sides import StoredSide
from recursive_gate.files import net_change
from recursive_gate.gate.judge import Judgement
from recursive_gate.model.change import FileStatus, Owned
from recursive_gate.model.story import Delivery, FileRow, Listed, Story
from recursive_gate.rules.diff.lists import DIFF_NO_SUMMARY, DIFF_UNLISTED
from recursive_gate.rules.finding import ERROR, Finding
from recursive_gate.runs.run import Run, label
from recursive_gate.views.events import Chronicle
from recursive_gate.views.members import member_rows, sign_off_in


def stories_of(judgement: Judgement, folders: Collection[str] | None) -> tuple[Story, ...]:
    """Of the runs at the end of an audit, or of those in `folders`."""
    head = judgement.head
    chronicle = Chronicle(judgement.store, judgement.loaded.commits, head)
    owned: dict[str, list[Owned]] = {}
    for change in judgement.changes:
        for file in change.files:
            for folder in set(map(head.final_folder, file.runs)):
                owned.setdefault(folder, []).append(file)
    findings: dict[str | None, list[Finding]] = {}
    for found in judgement.report.findings:
        findings.setdefault(found.folder, []).append(found)

    stories = []
    for run, former in _runs(head):
        if folders is None or run.folder in folders:
            own = [found for folder in (*former, run.folder) for found in findings.get(folder, ())]
            stories.append(_story(run, former, chronicle, owned.get(run.folder, []), own, head))
    return tuple(stories)


def _runs(head: StoredSide) -> Iterator[tuple[Run, list[str]]]:
    """Each with the folders that it has left."""
    folders = sorted(folder for folder, _ in head.record.lazy_folders())
    runs = [run for run in map(head.run, folders) if run and run.layout]
    former: dict[str, list[str]] = {}
    for run in filter(_has_moved, runs):
        former.setdefault(head.final_folder(run), []).append(run.folder)
    return ((run, former.get(run.folder, [])) for run in runs if not _has_moved(run))


def _has_moved(run: Run) -> bool:
    return all(member.seal and member.seal.moved_to for member in run.phases.values())


def _story(
    run: Run, former: list[str], chronicle: Chronicle, files: list[Owned], findings: list[Finding], head: StoredSide
) -> Story:
    assert run.id and run.layout and run.current
    events = chronicle.of(run.folder)
    delivered: dict[str, list[Owned]] = {}
    for file in files:
        for commit in file.steps:
            delivered.setdefault(commit, []).append(file)
    repairs = [found.resolved_in for found in findings if found.resolved_in]
    return Story(
        id=run.id,
        folder=run.folder,
        layout=run.layout.name,
        phase=label(run.folder, run.current.file),
        role=run.current.role,
        next=label(run.folder, run.next.file) if run.next else None,
        members=member_rows(run),
        events=tuple(event._replace(name=label(run.folder, event.name)) for event in events),
        files=tuple(sorted(_file_rows(run, files, findings, head))),
        deliveries=tuple(_delivery(commit, delivered[commit]) for commit in chronicle.in_order(delivered)),
        commits=tuple(chronicle.in_order([*(event.commit for event in events), *delivered, *repairs])),
        former_folders=tuple(former),
        sign_off=sign_off_in(run.member_for("qa")),
        by_git=run.by_git,
    )


def _delivery(commit: str, files: Sequence[Owned]) -> Delivery:
    unlisted = frozenset(file.path for file in files if not file.claims and file.status is not FileStatus.UNASKED)
    return Delivery(commit, tuple(sorted({file.path for file in files})), unlisted)


def _file_rows(run: Run, files: list[Owned], findings: list[Finding], head: StoredSide) -> Iterator[FileRow]:
    by_path: dict[str, list[Owned]] = {}
    for file in files:
        by_path.setdefault(file.path, []).append(file)
    omissions = _most_pressing(found for found in findings if found.rule in (DIFF_UNLISTED.id, DIFF_NO_SUMMARY.id))
    overclaims = _most_pressing(found for found in findings if found.entry)
    for path, changes in by_path.items():
        net = net_change([file.delta] for file in changes)
        action = net[0].action if net else changes[-1].delta.action
        # A list of one step does not answer for what another step did to the file.
        ways = {_how_listed(run, file, head) for file in changes}
        listed = next(way for way in (Listed.NOT, Listed.PATTERN, *Listed) if way in ways)
        yield FileRow(path, action, listed, (overclaims if listed else omissions).get(path, ""))
    for path in overclaims.keys() - by_path.keys():
        yield FileRow(path, "", Listed.NAMED, overclaims[path])


def _most_pressing(findings: Iterable[Finding]) -> dict[str, str]:
    """For each file, the fingerprint of its gravest open finding, or else of one that is settled."""
    ranked = sorted(findings, key=lambda found: (not found.waived, not found.resolved_in, found.severity == ERROR))
    return {path: found.fingerprint for found in ranked for path in found.files or (found.path,)}


def _how_listed(run: Run, file: Owned, head: StoredSide) -> Listed:
    claims = [claim for claim in file.claims if head.final_folder(claim.run) == run.folder]
    if not claims:
        return Listed.UNASKED if file.status is FileStatus.UNASKED else Listed.NOT
    if file.other_name:
        return Listed.RENAMED
    return Listed.PATTERN if all(claim.is_broad for claim in claims) else Listed.NAMED
