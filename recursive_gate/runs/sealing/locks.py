"""Seals the documents that one commit locks, on behalf of `HeaderSealing`."""

from __future__ import annotations

from collections.abc import Sequence

from recursive_gate.documents.document import Document
from recursive_gate.runs.kinds import ADDENDUM, MISFILED, PHASE
from recursive_gate.runs.locator import PathLocation
from recursive_gate.runs.record import FaultyLock, Seal
from recursive_gate.runs.record_builder import RecordBuilder, WrittenDocument


def seal_locked_documents(builder: RecordBuilder, written: Sequence[WrittenDocument]) -> None:
    """Seal each newly locked document, or record that its lock is faulty."""
    tolerated = builder.locator.settings.tolerated
    # Taken before the loop, so that no document of this commit counts as earlier than another.
    already_sealed = {path: tuple(folder.seals) for path, folder in builder.changed.items()}
    newly_locked_phases: dict[str, set[str]] = {}

    for location, file, document in written:
        path = location.folder
        name = location.name
        if _undoes_provisional_seal(builder, location, document):
            builder.reopen(path, name)

        folder = builder.edit(path)
        if name in folder.seals or not document.claims_lock or location.kind == MISFILED:
            continue

        earlier: tuple[str, ...] = ()
        if location.kind == PHASE:
            earlier = already_sealed[path]
            newly_locked_phases.setdefault(path, set()).add(name)

        if document.seals(tolerated):
            builder.add_seal(path, name, Seal(document.digest, file.blob, builder.commit, earlier))
        elif location.kind in (PHASE, ADDENDUM):
            folder.faulty_locks.setdefault(name, FaultyLock(file.blob, earlier))

    for path, names in newly_locked_phases.items():
        builder.record_locked_phases(path, names)


def _undoes_provisional_seal(
    builder: RecordBuilder, location: PathLocation, document: Document
) -> bool:
    """Return whether a draft or a new valid lock replaces a text whose seal is not yet final."""
    if (location.folder, location.name) not in builder.provisional:
        return False
    seal = builder.current_seal(location.folder, location.name)
    if seal is None or seal.digest == document.digest:
        return False
    is_draft = document.readable and not document.claims_lock
    return is_draft or document.seals(builder.locator.settings.tolerated)
