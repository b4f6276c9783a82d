"""Computes the record after a commit: which documents it seals, and which seal wins in a merge."""

from __future__ import annotations

from collections.abc import Container, Sequence

from recursive_gate.files import REGULAR, UNCOMMITTED, File, join
from recursive_gate.runs import moves
from recursive_gate.runs.kinds import RECEIPT
from recursive_gate.runs.locator import Locator, PathLocation
from recursive_gate.runs.record import FileVersion, Folder, Record, Seal
from recursive_gate.runs.record_builder import RecordBuilder, TextReader, WrittenDocument
from recursive_gate.runs.sealing import STRATEGIES

# A path in the record, and its new contents. The file is None if the path is deleted.
Edit = tuple[PathLocation, File | None]


def advance(
    parents: Sequence[Record],
    edits: Sequence[Edit],
    commit: str,
    locator: Locator,
    texts: TextReader,
) -> Record:
    """Return the record after a commit. `edits` is its diff against its first parent."""
    first_parent, *merged = parents or [Record()]
    if not edits and not merged:
        return first_parent

    builder = RecordBuilder(first_parent, merged, commit, locator)
    if merged:
        _start_merge(builder)

    written = _apply_edits(builder, edits, texts)
    edited = {(location.folder, location.name) for location, _ in edits}
    moves.follow_renumbering(builder, edited)

    for sealing in STRATEGIES:
        documents = [item for item in written if item.location.sealing is sealing]
        if documents:
            sealing.seal_documents(builder, documents, texts)

    lost = moves.follow_to_other_runs(builder)
    # A document whose seal is still provisional may be deleted.
    for path, name in lost & builder.provisional:
        builder.reopen(path, name)
        del builder.edit(path).files[name]
        lost.remove((path, name))

    opened = _open_runs(builder, written)
    if opened:
        _finalize_landed_runs(builder, opened)
    return builder.finish(lost)


def overrule(
    record: Record,
    authority: Record,
    locator: Locator,
    texts: TextReader,
    only: Container[str] | None = None,
) -> Record:
    """Return `record` with the seals of `authority` in place of its own.

    If `only` is given, this applies just to the documents at those paths.
    """
    builder = RecordBuilder(record, [], UNCOMMITTED, locator)
    _inherit(builder, authority, theirs_wins=True, only=only)
    _require_their_texts(builder, authority, texts, only)
    lost = moves.follow_to_other_runs(builder)
    return builder.finish(lost)


def _start_merge(builder: RecordBuilder) -> None:
    # Under `seal-at: merge`, what a branch sealed does not count. The merge seals the result.
    if not builder.locator.settings.seal_at_merge:
        for other in builder.merged:
            _inherit(builder, other, theirs_wins=False)
    builder.provisional.clear()


def _inherit(
    builder: RecordBuilder, other: Record, *, theirs_wins: bool, only: Container[str] | None = None
) -> None:
    """Copy the seals and faulty locks of another record."""
    for path in builder.before.differing_folders(other):
        their_folder = other.folder(path)
        if their_folder is None:
            continue
        for name, seal in their_folder.seals.items():
            if only is None or join(path, name) in only:
                _inherit_seal(builder, path, name, seal, theirs_wins)
        _inherit_faulty_locks(builder, path, their_folder)


def _inherit_seal(
    builder: RecordBuilder, path: str, name: str, theirs: Seal, theirs_wins: bool
) -> None:
    ours = builder.current_seal(path, name)
    if ours and ours.digest == theirs.digest:
        if theirs_wins and ours.locked_phases != theirs.locked_phases:
            builder.edit(path).seals[name] = ours._replace(locked_phases=theirs.locked_phases)
        return

    # Our seal stays, unless our run was renumbered to make way for theirs and gave up this path.
    if ours and not theirs_wins and not ours.moved_to:
        return

    folder = builder.edit(path)
    was_reopened = folder.reopened.pop(name, None) is not None
    rival = ""
    if ours and not was_reopened:
        rival = ours.digest
    folder.seals[name] = theirs._replace(moved_to="", overruled_digest=rival)
    builder.provisional.discard((path, name))


def _require_their_texts(
    builder: RecordBuilder, authority: Record, texts: TextReader, only: Container[str] | None
) -> None:
    """Give each seal the authority's sealed text, if its own has lost words or amendments.

    Comparing digests is not enough. Without lock headers, a digest covers neither the amendments
    nor every character.
    """
    for path in builder.before.differing_folders(authority):
        their_folder = authority.folder(path)
        if their_folder is None:
            continue
        for name, theirs in their_folder.seals.items():
            ours = builder.current_seal(path, name)
            location = builder.locator.locate(join(path, name))
            if ours is None or location is None or ours.blob == theirs.blob:
                continue
            if only is not None and join(path, name) not in only:
                continue

            comparison = texts.compare(location, theirs.blob, File(REGULAR, ours.blob))
            # With `only`, the authority's amendments may be newer than the branch.
            lacks_amendments = only is None and not comparison.keeps_amendments
            if lacks_amendments or not comparison.keeps_text:
                seal = ours._replace(blob=theirs.blob, amendments=theirs.amendments)
                builder.edit(path).seals[name] = seal


def _inherit_faulty_locks(builder: RecordBuilder, path: str, their_folder: Folder) -> None:
    our_folder = builder.current(path)
    for name, faulty_lock in their_folder.faulty_locks.items():
        if our_folder and (name in our_folder.faulty_locks or name in our_folder.seals):
            continue
        builder.edit(path).faulty_locks[name] = faulty_lock


def _apply_edits(
    builder: RecordBuilder, edits: Sequence[Edit], texts: TextReader
) -> list[WrittenDocument]:
    """Update the files of each folder, and return the documents that were added or modified."""
    written = []
    for location, file in edits:
        files = builder.edit(location.folder).files
        if file is None:
            files.pop(location.name, None)
            continue

        digest = ""
        if location.kind != RECEIPT:
            document = texts.document(location, file)
            digest = document.digest
            written.append(WrittenDocument(location, file, document))
        commit = _commit_that_wrote(builder, location, file, digest)
        files[location.name] = FileVersion(file.mode, file.blob, digest, commit)
    return written


def _commit_that_wrote(
    builder: RecordBuilder, location: PathLocation, file: File, digest: str
) -> str:
    """Return the commit that wrote a text. A merge or a change of line endings does not count."""
    for version in builder.versions_in_parents(location.folder, location.name):
        if not version.blob:
            continue
        if version.blob == file.blob or (digest and version.digest == digest):
            return version.commit
    return builder.commit


def _open_runs(builder: RecordBuilder, written: Sequence[WrittenDocument]) -> set[str]:
    """Mark the runs that become active in this commit, and return their folders."""
    opened = set()
    for location, _, document in written:
        folder = builder.edit(location.folder)
        if folder.opened is None and location.sealing.opens_run(location, document):
            builder.changed[location.folder] = folder._replace(opened=builder.commit)
            opened.add(location.folder)
    return opened


def _finalize_landed_runs(builder: RecordBuilder, opened: set[str]) -> None:
    """Make the seals of finished runs final, now that other runs have been `opened`.

    No merge commit may ever say that a run has landed, but the start of the next run implies it.
    """
    candidates = {path for path, _ in builder.provisional} - opened
    landed = {path for path in candidates if _was_ready_to_land(builder, path)}
    builder.provisional -= {(path, name) for path, name in builder.provisional if path in landed}


def _was_ready_to_land(builder: RecordBuilder, path: str) -> bool:
    folder = builder.before.folder(path)
    if folder is None:
        return False
    for name in folder.seals:
        location = builder.locator.locate(join(path, name))
        if location and location.sealing.is_ready_to_land_after(location):
            return True
    return False
