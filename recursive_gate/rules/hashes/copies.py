"""A phase is written for its own run."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator

from recursive_gate.documents.document import Document
from recursive_gate.files import join
from recursive_gate.model.change import Change
from recursive_gate.rules.finding import Finding
from recursive_gate.rules.messages import noun
from recursive_gate.rules.rule import Level, Rule
from recursive_gate.runs.kinds import PHASE
from recursive_gate.runs.run import Member, Run
from recursive_gate.wording import waive

# A copy with a new header is looked for among this many runs before its own, so that the cost does not grow.
_RECENT_RUNS = 5


def _copies(change: Change) -> Iterator[Finding]:
    for path, delta in change.deltas.items():
        place = change.locator.locate(path) if delta.new else None
        run = change.head.run(place.folder) if place and place.kind == PHASE else None
        member = run.member_at(path) if run else None
        if not (run and member and member.locked_document) or _was_sealed(change, run, member):
            continue
        if original := _original(change, run, member, member.locked_document):
            message = f"{noun(member)} is copied from the run {original.id}"
            hint = f"write it for this run, or have a maintainer land: {waive(DOC_COPIED.id, path)}"
            yield DOC_COPIED.about(run, member, message, hint)


def _was_sealed(change: Change, run: Run, member: Member) -> bool:
    before = change.base.record.folder(run.folder)
    return before is not None and member.name in before.seals


def _original(change: Change, run: Run, member: Member, document: Document) -> Run | None:
    # Every run sets up its worktree in the same way.
    body = "" if member is run.member_for("worktree") else document.body_digest
    for folder in _suspects(change, run, document):
        other = change.head.run(folder)
        twin = other.phases.get(member.name) if other else None
        if other is None or twin is None or twin.document is None:
            continue
        if twin.document.digest == document.digest:
            if document.run_named != run.id and (document.run_named or _came_first(change, other, run)):
                return other
        elif body and twin.document.body_digest == body and _came_first(change, other, run):
            return other
    return None


def _suspects(change: Change, run: Run, document: Document) -> list[str]:
    """The run that its header names, those that hold its very text, and the latest beside it."""
    parent = posixpath.dirname(run.folder)
    slots = [(folder, slot) for folder, slot in change.head.record.lazy_folders() if folder != run.folder]
    named = [folder for folder, _ in slots if folder == join(parent, document.run_named)]
    holding = [folder for folder, slot in slots if document.digest[:8] in slot.texts]
    earlier = sorted(folder for folder, _ in slots if folder < run.folder and folder.startswith(parent))
    recent = earlier[-_RECENT_RUNS:] if document.body_digest else []
    return list(dict.fromkeys([*named, *holding, *recent]))


def _came_first(change: Change, other: Run, run: Run) -> bool:
    return change.base.record.lazy_folder(other.folder) is not None or other.folder < run.folder


DOC_COPIED = Rule(
    "doc-copied",
    "hashes",
    Level.WARNING,
    "A phase is the text of another run's",
    check_change=_copies,
    strict=True,
    priority=1,
    plural="{} phases are copies of another run's",
    draft_hint="write it for this run",
)
