"""How one commit carries the record forward: which locks seal, and which seals win."""

from __future__ import annotations

from collections.abc import Container, Sequence

from recursive_gate.documents.document import Document
from recursive_gate.documents.forms import keeps_amendments
from recursive_gate.files import UNCOMMITTED, File, join
from recursive_gate.runs import moves
from recursive_gate.runs.kinds import ADDENDUM, MISFILED, PHASE, RECEIPT
from recursive_gate.runs.locator import Locator, PathLocation
from recursive_gate.runs.record import FaultyLock, FileVersion, Folder, Record, Reopening, Seal
from recursive_gate.runs.record_builder import RecordBuilder
from recursive_gate.runs.sealing.by_header import activates_run
from recursive_gate.runs.triggers import Read as Read
from recursive_gate.runs.triggers import seals_due

Edit = tuple[PathLocation, File | None]
_Written = tuple[PathLocation, File, Document]


def advance(parents: Sequence[Record], edits: Sequence[Edit], commit: str, locator: Locator, read: Read) -> Record:
    """The record after a commit that makes `edits` to its first parent."""
    first, *merged = parents or [Record()]
    if not edits and not merged:
        return first
    revision = RecordBuilder(first, merged, commit, locator)
    if not locator.settings.seal_at_merge:
        for other in merged:
            _inherit(revision, other, overrule=False)
    if merged:
        revision.provisional.clear()
    written = [(place, file, read(place, file)) for place, file in edits if file and place.kind != RECEIPT]
    digests = {place: document.digest for place, _, document in written}
    for place, file in edits:
        _hold(revision, place, file, digests.get(place, ""))
    moves.follow_renumbering(revision, {(place.folder, place.name) for place, _ in edits})
    _seal_by_header(revision, [item for item in written if item[0].form is None])
    _seal_by_git(revision, [item for item in written if item[0].form], read)
    lost = moves.follow_to_other_runs(revision)
    for path, name in lost & revision.provisional:
        _reopen(revision, path, name)
        del revision.edit(path).files[name]
        lost.remove((path, name))
    _open_runs(revision, written)
    return revision.finish(lost)


def overrule(record: Record, authority: Record, locator: Locator, only: Container[str] | None = None) -> Record:
    """`record` with the seals of `authority` winning over its own: everywhere, or `only` at some paths."""
    revision = RecordBuilder(record, [], UNCOMMITTED, locator)
    _inherit(revision, authority, overrule=True, only=only)
    return revision.finish(moves.follow_to_other_runs(revision))


def _inherit(revision: RecordBuilder, other: Record, *, overrule: bool, only: Container[str] | None = None) -> None:
    for path in revision.before.differing(other):
        theirs = other.folder(path)
        if theirs is None:
            continue
        for name, seal in theirs.seals.items():
            if only is None or join(path, name) in only:
                _inherit_seal(revision, path, name, seal, overrule)
            if overrule and only is None and seal.amendments:
                _insist_on_amendments(revision, path, name, seal)
        mine = revision.current(path)
        for name, attempt in theirs.faulty_locks.items():
            if not mine or (name not in mine.faulty_locks and name not in mine.seals):
                revision.edit(path).faulty_locks[name] = attempt


def _inherit_seal(revision: RecordBuilder, path: str, name: str, seal: Seal, overrule: bool) -> None:
    mine = revision.current(path)
    own = mine.seals.get(name) if mine else None
    if own and own.digest == seal.digest:
        if overrule and own.beside != seal.beside:
            revision.edit(path).seals[name] = own._replace(beside=seal.beside)
        return
    # A run that was renumbered to make way for another gives up its old path.
    if own and not (overrule or own.moved_to):
        return
    folder = revision.edit(path)
    was_reopened = folder.reopened.pop(name, None) is not None
    rival = own.digest if own and not was_reopened else ""
    folder.seals[name] = seal._replace(moved_to="", rival=rival)
    revision.provisional.discard((path, name))


def _insist_on_amendments(revision: RecordBuilder, path: str, name: str, seal: Seal) -> None:
    folder = revision.current(path)
    assert folder
    own = folder.seals[name]
    if not keeps_amendments(seal.amendments, own.amendments):
        revision.edit(path).seals[name] = own._replace(blob=seal.blob, amendments=seal.amendments)


def _hold(revision: RecordBuilder, place: PathLocation, file: File | None, digest: str) -> None:
    files = revision.edit(place.folder).files
    if file is None:
        files.pop(place.name, None)
        return
    # The commit that wrote this text stays its author through merges and changes of line ends.
    known = (held for held in revision.held_in_parents(place.folder, place.name) if held.blob)
    same = (held for held in known if held.blob == file.blob or (digest and held.digest == digest))
    files[place.name] = FileVersion(*file, digest, next((held.commit for held in same), revision.commit))


def _seal_by_header(revision: RecordBuilder, written: Sequence[_Written]) -> None:
    settings = revision.locator.settings
    earlier = {path: tuple(folder.seals) for path, folder in revision.changed.items()}
    new_phases: dict[str, set[str]] = {}
    for place, file, document in written:
        key = place.folder, place.name
        folder = revision.edit(place.folder)
        is_good = document.seals(settings.tolerated)
        is_draft = document.readable and not document.claims_lock
        is_provisional = key in revision.provisional and place.name in folder.seals
        if is_provisional and (is_good or is_draft) and document.digest != folder.seals[place.name].digest:
            _reopen(revision, *key)
        if place.name in folder.seals or not document.claims_lock or place.kind == MISFILED:
            continue
        before = earlier[place.folder] if place.kind == PHASE else ()
        if is_good:
            _make_seal(revision, place, Seal(document.digest, file.blob, revision.commit, before))
        elif place.kind in (PHASE, ADDENDUM):
            folder.faulty_locks.setdefault(place.name, FaultyLock(file.blob, before))
        if place.kind == PHASE:
            new_phases.setdefault(place.folder, set()).add(place.name)
    for path, names in new_phases.items():
        _note_what_is_beside(revision, revision.edit(path), names)


def _seal_by_git(revision: RecordBuilder, written: Sequence[_Written], read: Read) -> None:
    for place, file, document in written:
        folder = revision.edit(place.folder)
        seal, amendments = folder.seals.get(place.name), document.outline.amendments
        if seal is None:
            continue
        if document.digest == seal.digest and keeps_amendments(seal.amendments, amendments):
            if amendments != seal.amendments:
                folder.seals[place.name] = seal._replace(blob=file.blob, amendments=amendments)
        elif (place.folder, place.name) in revision.provisional:
            _reopen(revision, place.folder, place.name)
    for path in dict.fromkeys(place.folder for place, _, _ in written):
        folder = revision.edit(path)
        due = list(seals_due(revision, folder, read))
        for place, seal in due:
            _make_seal(revision, place, seal)
        _note_what_is_beside(revision, folder, {place.name for place, _ in due})


def _make_seal(revision: RecordBuilder, place: PathLocation, seal: Seal) -> None:
    folder = revision.edit(place.folder)
    if attempt := folder.faulty_locks.pop(place.name, None):
        seal = seal._replace(earlier=attempt.earlier, faulty_blob=attempt.blob)
    reopening = folder.reopened.get(place.name)
    if reopening and (reopening.seal.digest, reopening.seal.amendments) == (seal.digest, seal.amendments):
        seal = folder.reopened.pop(place.name).seal
    folder.seals[place.name] = seal
    if revision.locator.settings.seal_at_merge and not revision.merged:
        revision.provisional.add((place.folder, place.name))


def _note_what_is_beside(revision: RecordBuilder, folder: Folder, new_phases: set[str]) -> None:
    """Until a seal is final, the phases that it lacks may still arrive."""
    locked = [name for name in (*folder.seals, *folder.faulty_locks) if revision.kind(folder.path, name) == PHASE]
    for name in locked:
        seal = folder.seals.get(name)
        if seal and (name in new_phases or (folder.path, name) in revision.provisional):
            folder.seals[name] = seal._replace(beside=tuple(sorted({*locked, *seal.beside})))


def _reopen(revision: RecordBuilder, path: str, name: str) -> None:
    folder = revision.edit(path)
    folder.reopened.setdefault(name, Reopening(folder.seals.pop(name), revision.commit))
    revision.provisional.remove((path, name))


def _open_runs(revision: RecordBuilder, written: Sequence[_Written]) -> None:
    opened = set()
    for place, _, document in written:
        folder = revision.edit(place.folder)
        if folder.opened is None and (place.form or activates_run(place.kind, place.role, document)):
            revision.changed[place.folder] = folder._replace(opened=revision.commit)
            opened.add(place.folder)
    if not opened:
        return
    # Once another run begins, one that has its summary, or that git has sealed, is taken to have landed.
    waiting = {path for path, _ in revision.provisional} - opened
    landed = {path for path in waiting if _had_summary(revision, path)}
    revision.provisional -= {key for key in revision.provisional if key[0] in landed}


def _had_summary(revision: RecordBuilder, path: str) -> bool:
    folder = revision.before.folder(path)
    places = (revision.locator.locate(join(path, name)) for name in (folder.seals if folder else ()))
    return any(place and (place.form or place.role == "summary") for place in places)
