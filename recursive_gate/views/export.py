"""`export`: finished runs whose record holds, with their documents and code."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from recursive_gate.files import REGULAR, STEM, File, join
from recursive_gate.gate.report import Report
from recursive_gate.model.story import State, Story
from recursive_gate.rules.finding import ERROR
from recursive_gate.store.session import Session
from recursive_gate.views.members import home_of
from recursive_gate.wording import some


class LeftOut(NamedTuple):
    run: str
    why: str


def export(session: Session, report: Report, *, include_waived: bool = False) -> Iterator[dict[str, Any] | LeftOut]:
    """One run at a time. `report` is an audit with stories."""
    faults: dict[str | None, dict[str, None]] = {}
    for finding in report.findings:
        if finding.severity == ERROR and not (finding.waived and include_waived):
            faults.setdefault(finding.folder, {})[f"{finding.rule} (waived)" if finding.waived else finding.rule] = None
    for story in report.stories:
        name = story.folder.removesuffix(STEM)
        rules = [rule for folder in (*story.former_folders, story.folder) for rule in faults.get(folder, ())]
        if rules:
            yield LeftOut(name, f"it has errors: {some(list(dict.fromkeys(rules)))}")
        elif story.next:
            yield LeftOut(name, f"it is not finished: {story.next} is not {'final' if story.by_git else 'locked'}")
        else:
            yield _line(session, report, story)


def _line(session: Session, report: Report, story: Story) -> dict[str, Any]:
    repo = session.repo
    documents = [
        {
            "path": join(home_of(story.folder), member.name),
            "kind": member.kind,
            "phase": member.phase.removesuffix(".md") or None,
            "role": member.role or None,
            "locked": member.state not in (State.DRAFT, State.EDITABLE),
            "text": session.texts.text(File(REGULAR, member.blob)),
        }
        for member in story.members
        if member.blob
    ]
    patches = []
    for delivery in story.deliveries:
        commit = repo.objects.commit(delivery.commit)
        by_path = repo.diffs.patches(repo.tree_of(commit.first_parent), commit.tree)
        patches += [by_path[path] for path in delivery.files if path in by_path and path not in delivery.unlisted]
    return {
        "schema": 1,
        "run": story.id,
        "folder": story.folder,
        "layout": story.layout,
        "documents": documents,
        "diff": "".join(patches),
        "commits": [{"id": commit, **report.commits[commit]._asdict()} for commit in story.commits],
    }
