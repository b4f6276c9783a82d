"""Moves a seal along with its document: to another addendum number, or to another run folder."""

from __future__ import annotations

import re
from collections.abc import Container

from recursive_gate.files import join
from recursive_gate.runs.addendum_numbers import unnumbered
from recursive_gate.runs.kinds import ADDENDUM, LOOSE
from recursive_gate.runs.record import DocumentKey, FileVersion, Folder, MovedEdit, Record, Seal
from recursive_gate.runs.record_builder import RecordBuilder


def follow_renumbering(builder: RecordBuilder, edited: Container[DocumentKey]) -> None:
    """Move the seal of each renumbered addendum to its new name, which frees the old name.

    If the base branch has the addendum under its old number, `seals.overrule` puts that seal back.
    """
    for folder in builder.changed.values():
        new_names = {}
        for name, seal in folder.seals.items():
            if _has_text(folder, name, seal.digest):
                continue
            new_name = _find_new_name(builder, folder, name, edited)
            if new_name:
                new_names[name] = new_name
        if new_names:
            _rename_seals(builder, folder, new_names)


def _has_text(folder: Folder, name: str, digest: str) -> bool:
    return name in folder.files and folder.files[name].digest == digest


def _find_new_name(
    builder: RecordBuilder, folder: Folder, old_name: str, edited: Container[DocumentKey]
) -> str | None:
    """Return the name under which a sealed addendum now stands with another number, if any."""
    path = folder.path
    seal = folder.seals[old_name]
    if builder.kind(path, old_name) != ADDENDUM:
        return None

    # What a merge's first parent has sealed has already landed, and keeps its number. The exception
    # is a merge that adds another addendum with the same number.
    is_inherited = not builder.was_sealed(path, old_name)
    if builder.merged and not is_inherited and not _find_rival(builder, path, old_name, seal):
        return None

    for new_name in folder.files:
        changed_here = is_inherited or (path, old_name) in edited or (path, new_name) in edited
        if not changed_here or not _has_text(folder, new_name, seal.digest):
            continue
        if unnumbered(new_name) == unnumbered(old_name):
            return new_name
    return None


def _rename_seals(builder: RecordBuilder, folder: Folder, new_names: dict[str, str]) -> None:
    path = folder.path
    # All the seals are taken out first, because one addendum's new name may be another's old one.
    old_seals = {}
    for old_name in new_names:
        old_seals[old_name] = folder.seals.pop(old_name)

    for old_name, new_name in new_names.items():
        folder.seals.setdefault(new_name, old_seals[old_name])
        if old_name in folder.files and not folder.files[old_name].blob:
            del folder.files[old_name]
        if (path, old_name) in builder.provisional:
            builder.provisional.remove((path, old_name))
            builder.provisional.add((path, new_name))

    # A freed name goes to the addendum that a merged branch sealed under it.
    for old_name, seal in old_seals.items():
        rival = _find_rival(builder, path, old_name, seal)
        if rival:
            folder.seals.setdefault(old_name, rival)


def _find_rival(builder: RecordBuilder, path: str, name: str, seal: Seal) -> Seal | None:
    """Return the seal of a different text that a merged branch has under the same name."""
    for record in builder.merged:
        theirs = _seal_in(record, path, name)
        if theirs and theirs.digest != seal.digest:
            return theirs
    return None


def _seal_in(record: Record, path: str, name: str) -> Seal | None:
    folder = record.folder(path)
    if folder is None:
        return None
    return folder.seals.get(name)


def follow_to_other_runs(builder: RecordBuilder) -> set[DocumentKey]:
    """Move the seal of each missing document to the run folder that now has the document.

    Return the missing documents that are in no other.
    """
    lost = _mark_missing(builder)
    if not lost or not builder.changed:
        return lost

    # The unchanged folders have already been searched for whatever was lost before this commit.
    has_new_loss = bool(lost - builder.before.lost)
    copies = _index_intact_copies(builder, include_unchanged=has_new_loss)
    for path, name in sorted(lost):
        seal = builder.current_seal(path, name)
        assert seal
        target = copies.get((name, seal.digest))
        if not target:
            target = _target_in_merged_branch(builder, path, name, seal)
        if target and _may_move(builder, path, name):
            _move_seal(builder, path, name, target)
            lost.remove((path, name))
    return lost - _follow_changed_texts(builder, lost)


def _follow_changed_texts(builder: RecordBuilder, lost: set[DocumentKey]) -> set[DocumentKey]:
    """Move the seals of the documents that this commit moves with another text, and return them.

    Such a document was edited or formatted, before the move or in it. If that breaks its seal, it
    is reported at its new path.
    """
    added = _index_added_documents(builder)
    moved = set()
    taken = set()
    for path, name in sorted(lost - builder.before.lost - builder.provisional):
        if not _may_move(builder, path, name):
            continue
        candidates = []
        for key in _match_keys(builder.before.folder(path), name, builder):
            candidates += added.get((name, key), [])
        target = next((folder for folder in candidates if (folder, name) not in taken), None)
        if target:
            _move_seal_of_changed_text(builder, path, name, target)
            moved.add((path, name))
            taken.add((target, name))
    return moved


def _index_added_documents(builder: RecordBuilder) -> dict[tuple[str, str], list[str]]:
    """Return the folders to which this commit adds a document, by its name and match key."""
    accounted_for = set()
    for folder in builder.changed.values():
        for name, seal in folder.seals.items():
            accounted_for.add((seal.moved_to, name))

    added: dict[tuple[str, str], list[str]] = {}
    for path, folder in sorted(builder.changed.items()):
        old_folder = builder.before.folder(path)
        for name in folder.files:
            is_new = old_folder is None or name not in old_folder.files
            if is_new and (path, name) not in accounted_for and _may_move(builder, path, name):
                for key in _match_keys(folder, name, builder):
                    added.setdefault((name, key), []).append(path)
    return added


def _match_keys(folder: Folder | None, name: str, builder: RecordBuilder) -> list[str]:
    """Return what a document is recognised by in another folder, the surest first.

    That is its digest. Without lock headers, it is also the name of its run without the numbers.
    """
    if folder is None or name not in folder.files or not folder.files[name].blob:
        return []
    digest = folder.files[name].digest
    location = builder.locator.locate(join(folder.path, name))
    if location is None:
        return []
    if location.sealing.has_lock_header:
        return [digest]
    if name not in folder.seals:
        return []  # Whatever it has become, it no longer claims to be agreed.
    return [digest, _name_without_numbers(folder.path)]


def _name_without_numbers(folder: str) -> str:
    """Return "use go" for `docs/adr/0007-use-go*`, and "login" for `phases/01-login/01-02*`."""
    for part in reversed(folder.split("/")):
        words = re.findall(r"[^\W\d_]+", part)  # Runs of letters.
        if words:
            return " ".join(words)
    return folder


def _move_seal_of_changed_text(builder: RecordBuilder, path: str, name: str, target: str) -> None:
    _move_seal(builder, path, name, target)
    folder = builder.edit(target)
    folder.faulty_locks.pop(name, None)

    seal = folder.seals[name]
    digest = folder.files[name].digest
    if seal.moved_edit is None or seal.moved_edit.digest != digest:
        folder.seals[name] = seal._replace(moved_edit=MovedEdit(join(path, name), digest))


def _mark_missing(builder: RecordBuilder) -> set[DocumentKey]:
    """Give each missing sealed document an empty version. Return those not known to have moved."""
    lost = {(path, name) for path, name in builder.before.lost if path not in builder.changed}
    for path, folder in builder.changed.items():
        for name, seal in folder.seals.items():
            if name not in folder.files:
                commit = _commit_that_removed(builder, path, name)
                folder.files[name] = FileVersion(mode="", blob="", digest="", commit=commit)

            exists = bool(folder.files[name].blob)
            if not exists and not seal.moved_to:
                lost.add((path, name))
            elif exists and seal.moved_to:
                # The document has come back.
                folder.seals[name] = seal._replace(moved_to="")
    return lost


def _commit_that_removed(builder: RecordBuilder, path: str, name: str) -> str:
    for version in builder.versions_in_parents(path, name):
        if not version.blob:
            return version.commit
    return builder.commit


def _index_intact_copies(
    builder: RecordBuilder, *, include_unchanged: bool
) -> dict[tuple[str, str], str]:
    """Return the folder of each intact sealed document, by the document's name and digest."""
    paths = sorted(builder.changed)
    if include_unchanged:
        paths += sorted(path for path, _ in builder.before.lazy_folders())

    copies: dict[tuple[str, str], str] = {}
    for path in paths:
        folder = builder.current(path)
        assert folder
        for name, seal in folder.seals.items():
            if _has_text(folder, name, seal.digest) and _may_move(builder, path, name):
                copies.setdefault((name, seal.digest), path)
    return copies


def _may_move(builder: RecordBuilder, path: str, name: str) -> bool:
    return builder.kind(path, name) not in (None, LOOSE)


def _target_in_merged_branch(
    builder: RecordBuilder, path: str, name: str, seal: Seal
) -> str | None:
    """Return the folder to which a merged branch moved a document.

    The copy there need not be intact. If it was edited after the move, it is reported there.
    """
    for record in builder.merged:
        target = _last_folder_moved_to(record, path, name)
        if target == path:
            continue
        target_seal = builder.current_seal(target, name)
        if target_seal and target_seal.digest == seal.digest and not target_seal.moved_to:
            return target
    return None


def _last_folder_moved_to(record: Record, path: str, name: str) -> str:
    seal = _seal_in(record, path, name)
    while seal and seal.moved_to:
        path = seal.moved_to
        seal = _seal_in(record, path, name)
    return path


def _move_seal(builder: RecordBuilder, path: str, name: str, target: str) -> None:
    source_folder = builder.edit(path)
    target_folder = builder.edit(target)
    seal = source_folder.seals[name]
    source_folder.seals[name] = seal._replace(moved_to=target)

    if builder.was_sealed(target, name):
        # Copying first and deleting later must not hide that the original lacked a phase.
        copy = target_folder.seals[name]
        beside = tuple(phase for phase in copy.locked_phases if phase in seal.locked_phases)
        target_folder.seals[name] = copy._replace(locked_phases=beside)
    else:
        # In a merge, only the branch that moved an edited document knows where it was edited.
        inherited = target_folder.seals.get(name, seal)
        target_folder.seals[name] = seal._replace(
            moved_edit=inherited.moved_edit or seal.moved_edit
        )

    # A final seal stays final.
    if (path, name) not in builder.provisional:
        builder.provisional.discard((target, name))

    location = builder.locator.run_location(target)
    original = builder.before.folder(path)
    if location and location.is_archive and original:
        _record_unchanged_files(original, target_folder)


def _record_unchanged_files(original: Folder, archived: Folder) -> None:
    for name, version in archived.files.items():
        old_version = original.files.get(name)
        if version.blob and old_version and old_version.blob == version.blob:
            archived.archived[name] = version.blob
