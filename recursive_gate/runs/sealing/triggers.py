"""Seals the documents whose trigger fires in one commit, on behalf of `EventSealing`."""

from __future__ import annotations

from collections.abc import Sequence

from recursive_gate.documents.forms import Form, Trigger
from recursive_gate.files import join
from recursive_gate.runs.locator import PathLocation
from recursive_gate.runs.record import FileVersion, Folder, Seal
from recursive_gate.runs.record_builder import RecordBuilder, TextReader, WrittenDocument


def seal_triggered_documents(
    builder: RecordBuilder, written: Sequence[WrittenDocument], texts: TextReader
) -> None:
    """Update the seals of the `written` documents, and seal whatever is now due in their runs."""
    for item in written:
        key = (item.location.folder, item.location.name)
        if not _follow_allowed_edit(builder, item, texts) and key in builder.provisional:
            builder.reopen(*key)

    # Writing one document can seal another, so each whole folder is checked.
    for path in dict.fromkeys(item.location.folder for item in written):
        new_seals = _new_seals(builder, builder.edit(path), texts)
        for name, seal in new_seals.items():
            builder.add_seal(path, name, seal)
        builder.record_locked_phases(path, set(new_seals))

    # A document that has just sealed as it stood before this commit may gain an amendment in it.
    for item in written:
        _follow_allowed_edit(builder, item, texts)


def _follow_allowed_edit(
    builder: RecordBuilder, written: WrittenDocument, texts: TextReader
) -> bool:
    """Make a sealed document's new version the sealed one. Return False if it breaks the seal.

    From then on its new amendments must stay, and its formatting need not be parsed again.
    """
    location, file, document = written
    folder = builder.edit(location.folder)
    seal = folder.seals.get(location.name)
    if seal is None:
        return True

    comparison = texts.compare(location, seal.blob, file)
    if not comparison.keeps_seal:
        return False
    if comparison.adds_amendments:
        seal = seal._replace(amendments=document.outline.amendments)
    if not comparison.is_identical:
        folder.seals[location.name] = seal._replace(blob=file.blob)
    return True


def _new_seals(builder: RecordBuilder, folder: Folder, texts: TextReader) -> dict[str, Seal]:
    """Return a seal for each unsealed document in the folder whose trigger has fired, by name."""
    seals = {}
    for name, version in folder.files.items():
        if name in folder.seals or not version.blob:
            continue
        location = builder.locator.locate(join(folder.path, name))
        # A file that `locked-paths` names may be in the same folder, and has no form.
        if location is None or location.form is None:
            continue
        if not _has_fired(builder, folder, location, location.form, texts):
            continue

        if location.form.trigger is Trigger.SIBLING:
            version = _version_before_sibling(builder, location, location.form) or version
        document = texts.document(location, version.file)
        if document.outline.has_sealed_part:
            amendments = document.outline.amendments
            seals[name] = Seal(document.digest, version.blob, builder.commit, amendments=amendments)
    return seals


def _has_fired(
    builder: RecordBuilder, folder: Folder, location: PathLocation, form: Form, texts: TextReader
) -> bool:
    if form.trigger is Trigger.NEVER:
        return False
    if form.trigger is Trigger.COMMIT:
        return True
    if form.trigger is Trigger.STATUS:
        document = texts.document(location, folder.files[location.name].file)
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
    return texts.document(sibling_location, sibling.file).outline.is_ticked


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
