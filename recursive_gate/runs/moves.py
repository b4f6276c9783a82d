"""Seals follow their documents: to another run folder, or to another addendum number."""

from __future__ import annotations

from collections.abc import Container

from recursive_gate.runs.kinds import ADDENDUM, LOOSE
from recursive_gate.runs.numbers import unnumbered
from recursive_gate.runs.record import FileVersion, Folder, Key, Seal
from recursive_gate.runs.record_builder import RecordBuilder


def follow_renumbering(revision: RecordBuilder, edited: Container[Key]) -> None:
    """Frees the old number of an addendum that has a new one. A base that holds the old one overrules this."""
    for path, folder in revision.changed.items():
        numbers = {
            old: new
            for old, seal in folder.seals.items()
            if not _holds(folder, old, seal.digest) and (new := _new_number(revision, folder, old, edited))
        }
        seals = {old: folder.seals.pop(old) for old in numbers}
        for old, new in numbers.items():
            folder.seals.setdefault(new, seals[old])
            if old in folder.files and not folder.files[old].blob:
                del folder.files[old]
            if (path, old) in revision.provisional:
                revision.provisional.remove((path, old))
                revision.provisional.add((path, new))
        for old, seal in seals.items():
            if rival := _rival(revision, path, old, seal):
                folder.seals.setdefault(old, rival)


def _holds(folder: Folder, name: str, digest: str) -> bool:
    return name in folder.files and folder.files[name].digest == digest


def _new_number(revision: RecordBuilder, folder: Folder, old: str, edited: Container[Key]) -> str | None:
    path, seal = folder.path, folder.seals[old]
    if revision.kind(path, old) != ADDENDUM:
        return None
    is_inherited = not revision.was_sealed(path, old)
    # What a merge's first parent holds has landed, unless the merge is what brings its rival.
    if revision.merged and not is_inherited and not _rival(revision, path, old, seal):
        return None
    for new in folder.files:
        is_news = is_inherited or (path, old) in edited or (path, new) in edited
        if is_news and _holds(folder, new, seal.digest) and unnumbered(new) == unnumbered(old):
            return new
    return None


def _rival(revision: RecordBuilder, path: str, name: str, seal: Seal) -> Seal | None:
    """Another text that a merged branch has sealed under this name."""
    for other in revision.merged:
        folder = other.folder(path)
        theirs = folder.seals.get(name) if folder else None
        if theirs and theirs.digest != seal.digest:
            return theirs
    return None


def follow_to_other_runs(revision: RecordBuilder) -> set[Key]:
    """Gives each missing document's seal to its whole copy in another run folder. Returns those that have none."""
    lost = _mark_missing(revision)
    if not lost or not revision.changed:
        return lost
    copies = _whole_copies(revision, everywhere=bool(lost - revision.before.lost))
    for path, name in sorted(lost):
        folder = revision.current(path)
        assert folder
        seal = folder.seals[name]
        target = copies.get((name, seal.digest)) or _moved_in_a_merged_branch(revision, path, name, seal)
        if target and _may_move(revision, path, name):
            _move(revision, path, name, target)
            lost.remove((path, name))
    return lost


def _mark_missing(revision: RecordBuilder) -> set[Key]:
    lost = {(path, name) for path, name in revision.before.lost if path not in revision.changed}
    for path, folder in revision.changed.items():
        for name, seal in folder.seals.items():
            if name not in folder.files:
                gone = (held.commit for held in revision.held_in_parents(path, name) if not held.blob)
                folder.files[name] = FileVersion("", "", "", next(gone, revision.commit))
            if not folder.files[name].blob and not seal.moved_to:
                lost.add((path, name))
            elif folder.files[name].blob and seal.moved_to:
                folder.seals[name] = seal._replace(moved_to="")
    return lost


def _whole_copies(revision: RecordBuilder, everywhere: bool) -> dict[tuple[str, str], str]:
    """The folder that holds each sealed name and digest."""
    others = sorted(path for path, _ in revision.before.lazy_folders()) if everywhere else []
    copies: dict[tuple[str, str], str] = {}
    for path in [*sorted(revision.changed), *others]:
        folder = revision.current(path)
        assert folder
        for name, seal in folder.seals.items():
            if _holds(folder, name, seal.digest) and _may_move(revision, path, name):
                copies.setdefault((name, seal.digest), path)
    return copies


def _move(revision: RecordBuilder, path: str, name: str, target: str) -> None:
    source, there = revision.edit(path), revision.edit(target)
    seal = source.seals[name]
    source.seals[name] = seal._replace(moved_to=target)
    if revision.was_sealed(target, name):
        # A copy that was made first does not clear what the original lacked.
        copy = there.seals[name]
        there.seals[name] = copy._replace(beside=tuple(other for other in copy.beside if other in seal.beside))
    else:
        there.seals[name] = seal
    if (path, name) not in revision.provisional:
        revision.provisional.discard((target, name))
    site = revision.locator.run_location(target)
    origin = revision.before.folder(path)
    if site and site.is_archive and origin:
        for other, held in there.files.items():
            if other in origin.files and origin.files[other].blob == held.blob != "":
                there.archived[other] = held.blob


def _moved_in_a_merged_branch(revision: RecordBuilder, path: str, name: str, seal: Seal) -> str | None:
    """A copy that was changed after its move answers for that itself."""
    for other in revision.merged:
        target = path
        while (there := other.folder(target)) and name in there.seals and there.seals[name].moved_to:
            target = there.seals[name].moved_to
        here = revision.current(target)
        found = here.seals.get(name) if here else None
        if target != path and found and found.digest == seal.digest and not found.moved_to:
            return target
    return None


def _may_move(revision: RecordBuilder, path: str, name: str) -> bool:
    return revision.kind(path, name) not in (None, LOOSE)
