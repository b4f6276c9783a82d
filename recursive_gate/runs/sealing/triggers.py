"""Seals the documents whose trigger fires in one commit, on behalf of `EventSealing`."""

from __future__ import annotations

from collections.abc import Sequence

from recursive_gate.documents.forms import Form, Trigger, keeps_amendments
from recursive_gate.files import File, join
from recursive_gate.runs.locator import PathLocation
from recursive_gate.runs.record import FileVersion, Folder, Seal
from recursive_gate.runs.record_builder import ReadDocument, RecordBuilder, WrittenDocument


def seal_triggered_documents(
    builder: RecordBuilder, written: Sequence[WrittenDocument], read: ReadDocument
) -> None:
    """Update the seals of the `written` documents, and seal whatever is now due in their runs."""
    for item in written:
        _update_existing_seal(builder, item)

    # Writing one document can seal another, so each whole folder is checked.
    for path in dict.fromkeys(item.location.folder for item in written):
        new_seals = _new_seals(builder, builder.edit(path), read)
        for name, seal in new_seals.items():
            builder.add_seal(path, name, seal)
        builder.record_locked_phases(path, set(new_seals))


def _update_existing_seal(builder: RecordBuilder, written: WrittenDocument) -> None:
    """Add new amendments to the document's seal, or undo a provisional seal that it breaks."""
    location, file, document = written
    folder = builder.edit(location.folder)
    seal = folder.seals.get(location.name)
    if seal is None:
        return

    amendments = document.outline.amendments
    is_intact = document.digest == seal.digest and keeps_amendments(seal.amendments, amendments)
    if is_intact:
        if amendments != seal.amendments:
            folder.seals[location.name] = seal._replace(blob=file.blob, amendments=amendments)
    elif (location.folder, location.name) in builder.provisional:
        builder.reopen(location.folder, location.name)


def _new_seals(builder: RecordBuilder, folder: Folder, read: ReadDocument) -> dict[str, Seal]:
    """Return a seal for each unsealed document in the folder whose trigger has fired, by name."""
    seals = {}
    for name, version in folder.files.items():
        if name in folder.seals or not version.blob:
            continue
        location = builder.locator.locate(join(folder.path, name))
        # A file that `locked-paths` names may be in the same folder, and has no form.
        if location is None or location.form is None:
            continue
        if not _has_fired(builder, folder, location, location.form, read):
            continue

        if location.form.trigger is Trigger.SIBLING:
            version = _version_before_sibling(builder, location, location.form) or version
        document = read(location, _as_file(version))
        if document.outline.has_sealed_part:
            amendments = document.outline.amendments
            seals[name] = Seal(document.digest, version.blob, builder.commit, amendments=amendments)
    return seals


def _has_fired(
    builder: RecordBuilder, folder: Folder, location: PathLocation, form: Form, read: ReadDocument
) -> bool:
    if form.trigger is Trigger.NEVER:
        return False
    if form.trigger is Trigger.COMMIT:
        return True
    if form.trigger is Trigger.STATUS:
        document = read(location, _as_file(folder.files[location.name]))
        return form.seals_under(document.status)
    if form.trigger is Trigger.ARCHIVE:
        run_location = builder.locator.run_location(folder.path)
        return run_location is not None and run_location.is_archive

    # The other two triggers watch a sibling document.
    sibling = folder.files.get(form.sibling)
    sibling_location = builder.locator.locate(join(folder.path, form.sibling))
    if sibling is None or not sibling.blob or sibling_location is None:
        return False
    if form.trigger is Trigger.SIBLING:
        return True
    return read(sibling_location, _as_file(sibling)).outline.is_ticked


def _version_before_sibling(
    builder: RecordBuilder, location: PathLocation, form: Form
) -> FileVersion | None:
    """Return the document's version in the first parent, if this commit adds its sibling.

    That version is the one that seals. Otherwise, the commit that adds a summary could rewrite the
    plan to fit it.
    """
    folder = builder.before.folder(location.folder)
    if folder is None or form.sibling in folder.files:
        return None
    return folder.files.get(location.name)


def _as_file(version: FileVersion) -> File:
    return File(version.mode, version.blob)
