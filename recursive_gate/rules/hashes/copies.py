"""A phase must be written for its own run, not copied from another."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator

from recursive_gate.documents.document import Document
from recursive_gate.files import join
from recursive_gate.model.change import Change
from recursive_gate.rules.finding import Finding
from recursive_gate.rules.messages import waiver_hint
from recursive_gate.rules.rule import Level, Rule
from recursive_gate.runs.kinds import PHASE
from recursive_gate.runs.member import Member
from recursive_gate.runs.run import Run
from recursive_gate.wording import command

# A copy with a new header can only be found by reading the other run. Look at this many earlier
# runs, so that the cost does not grow with the repository.
RECENT_RUNS = 5


def _check_phases_are_not_copied(change: Change) -> Iterator[Finding]:
    """Yield a finding for each newly locked phase that repeats the same phase of another run."""
    for run, member, document in _newly_locked_phases(change):
        original = _find_original(change, run, member, document)
        if original is None:
            continue
        hint = f"write it for this run, then run: {command('lock', member.path)}"
        if member.seal and member.seal.commit:
            hint = f"redo the commit that locked it, or {waiver_hint(DOC_COPIED.id, member.path)}"
        yield DOC_COPIED.about_document(
            run,
            member,
            f"{member.sealing.noun(member)} is copied from the run {original.id}",
            hint,
        )


def _newly_locked_phases(change: Change) -> Iterator[tuple[Run, Member, Document]]:
    for path, delta in change.deltas.items():
        if delta.new is None:
            continue
        location = change.locator.locate(path)
        if location is None or location.kind != PHASE:
            continue
        run = change.head.run(location.folder)
        if run is None:
            continue
        member = run.member_at(path)
        if member and member.locked_document and not _is_sealed_at_base(change, run, member):
            yield run, member, member.locked_document


def _is_sealed_at_base(change: Change, run: Run, member: Member) -> bool:
    folder = change.base.record.folder(run.folder)
    return folder is not None and member.name in folder.seals


def _find_original(change: Change, run: Run, member: Member, document: Document) -> Run | None:
    """Return the run that the document was copied from, if any."""
    # Every run sets up its worktree in the same way, so there an equal body proves nothing.
    compare_bodies = bool(document.body_digest) and member is not run.member_for("worktree")

    for folder in _candidate_folders(change, run, document):
        other_run = change.head.run(folder)
        if other_run is None:
            continue
        other = other_run.phases.get(member.name)
        if other is None or other.document is None:
            continue

        if other.document.digest == document.digest:
            is_copy = _is_the_copy(change, run, other_run, document)
        elif compare_bodies and other.document.body_digest == document.body_digest:
            is_copy = _came_first(change, other_run, run)
        else:
            is_copy = False
        if is_copy:
            return other_run
    return None


def _is_the_copy(change: Change, run: Run, other_run: Run, document: Document) -> bool:
    """Return whether, of two identical texts, the one in `run` is the copy.

    The `Run:` field says which run the text was written for. Without one, the older run wins.
    """
    if document.declared_run_id:
        return document.declared_run_id != run.id
    return _came_first(change, other_run, run)


def _candidate_folders(change: Change, run: Run, document: Document) -> list[str]:
    """Return the folders of the runs that the document may have come from, likeliest first.

    They are the run that its header names, the runs that hold the very same text, and the latest
    runs before its own.
    """
    parent = posixpath.dirname(run.folder)
    named_folder = join(parent, document.declared_run_id)
    named = []
    with_same_text = []
    earlier = []
    for folder, lazy_folder in change.head.record.lazy_folders():
        if folder == run.folder:
            continue
        if folder == named_folder:
            named.append(folder)
        if document.digest[:8] in lazy_folder.digest_prefixes:
            with_same_text.append(folder)
        if folder < run.folder and folder.startswith(parent):
            earlier.append(folder)

    candidates = named + with_same_text
    if document.body_digest:
        candidates += sorted(earlier)[-RECENT_RUNS:]
    return list(dict.fromkeys(candidates))


def _came_first(change: Change, other_run: Run, run: Run) -> bool:
    """Return whether `other_run` is the older one: the base has it, or its name sorts first."""
    is_at_base = change.base.record.lazy_folder(other_run.folder) is not None
    return is_at_base or other_run.folder < run.folder


DOC_COPIED = Rule(
    id="doc-copied",
    group="hashes",
    default=Level.WARNING,
    summary="A document is copied from another run",
    check_change=_check_phases_are_not_copied,
    strict=True,
    priority=1,
    plural="{} documents are copied from other runs",
    draft_hint="write it for this run",
)
