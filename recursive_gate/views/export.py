"""The data behind `export`: each finished run that has no errors, with its documents and code."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from recursive_gate.changes.sides import StoredSide
from recursive_gate.files import REGULAR, STEM, File, join
from recursive_gate.gate.report import Report
from recursive_gate.model.story import State, Story
from recursive_gate.model.tracing import trace_requirements
from recursive_gate.rules.finding import ERROR
from recursive_gate.store.session import Session
from recursive_gate.views.members import folder_on_disk
from recursive_gate.wording import list_first_few


class SkippedRun(NamedTuple):
    """A run that is not exported, and the reason."""

    run: str
    reason: str


def export_runs(
    session: Session, report: Report, revision: str, *, include_waived: bool = False
) -> Iterator[dict[str, Any] | SkippedRun]:
    """Yield the JSON object for each run, or the reason that the run is left out.

    `report` must come from an audit of `revision` that was asked for stories.
    """
    if not report.stories:
        return
    commit = session.repo.require_commit(revision)
    settings = session.config(session.commit_snapshot(commit)).settings
    head = StoredSide.at(session.store(settings), commit)

    rules_by_folder = _broken_rules_by_folder(report, include_waived)
    for story in report.stories:
        name = story.folder.removesuffix(STEM)
        rules = []
        for folder in (*story.former_folders, story.folder):
            rules += rules_by_folder.get(folder, [])

        if rules:
            yield SkippedRun(name, f"it has errors: {list_first_few(list(dict.fromkeys(rules)))}")
        elif story.next:
            finished = "final" if story.by_git else "locked"
            yield SkippedRun(name, f"it is not finished: {story.next} is not {finished}")
        else:
            yield _run_fields(session, head, report, story)


def _broken_rules_by_folder(report: Report, include_waived: bool) -> dict[str | None, list[str]]:
    """Map each run folder to the rule of each error that keeps it out of the export."""
    rules: dict[str | None, list[str]] = {}
    for finding in report.findings:
        if finding.severity != ERROR:
            continue
        if not finding.waived:
            rules.setdefault(finding.folder, []).append(finding.rule)
        elif not include_waived:
            rules.setdefault(finding.folder, []).append(f"{finding.rule} (waived)")
    return rules


def _run_fields(session: Session, head: StoredSide, report: Report, story: Story) -> dict[str, Any]:
    return {
        "schema": 1,
        "run": story.id,
        "folder": story.folder,
        "layout": story.layout,
        "documents": _documents(session, story),
        "requirements": _requirements(session, head, story),
        "diff": _listed_diff(session, story),
        "commits": [{"id": commit, **report.commits[commit]._asdict()} for commit in story.commits],
    }


def _requirements(session: Session, head: StoredSide, story: Story) -> list[dict[str, object]]:
    run = head.run(story.folder)
    if run is None:
        return []
    return [requirement.to_json() for requirement in trace_requirements(run, head, session.texts)]


def _documents(session: Session, story: Story) -> list[dict[str, Any]]:
    documents = []
    for member in story.members:
        if not member.blob:
            continue
        documents.append(
            {
                "path": join(folder_on_disk(story.folder), member.name),
                "kind": member.kind,
                "phase": member.phase.removesuffix(".md") or None,
                "role": member.role or None,
                "locked": member.state not in (State.DRAFT, State.EDITABLE),
                "text": session.texts.text(File(REGULAR, member.blob)),
            }
        )
    return documents


def _listed_diff(session: Session, story: Story) -> str:
    """Return the patches of the run's code, commit by commit, without the unlisted files."""
    repo = session.repo
    patches = []
    for delivery in story.deliveries:
        commit = repo.objects.commit(delivery.commit)
        patch_by_path = repo.diffs.patches(repo.tree_of(commit.first_parent), commit.tree)
        for path in delivery.files:
            if path in patch_by_path and path not in delivery.unlisted:
                patches.append(patch_by_path[path])
    return "".join(patches)
