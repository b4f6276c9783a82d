"""When git alone seals a document."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from recursive_gate.documents.document import Document
from recursive_gate.documents.forms import Form, Trigger
from recursive_gate.files import File, join
from recursive_gate.runs.locator import PathLocation
from recursive_gate.runs.record import FileVersion, Folder, Seal
from recursive_gate.runs.record_builder import RecordBuilder

Read = Callable[[PathLocation, File], Document]


def seals_due(revision: RecordBuilder, folder: Folder, read: Read) -> Iterator[tuple[PathLocation, Seal]]:
    """The documents of a folder that this commit seals."""
    for name, held in folder.files.items():
        place = revision.locator.locate(join(folder.path, name))
        if name in folder.seals or not held.blob or place is None or place.form is None:
            continue
        if not _is_due(revision, folder, place, place.form, read):
            continue
        if place.form.trigger is Trigger.SIBLING:
            held = _before_its_sibling(revision, place, place.form) or held
        document = read(place, File(held.mode, held.blob))
        if document.outline.has_sealed_part:
            amendments = document.outline.amendments
            yield place, Seal(document.digest, held.blob, revision.commit, amendments=amendments)


def _is_due(revision: RecordBuilder, folder: Folder, place: PathLocation, form: Form, read: Read) -> bool:
    if form.trigger is Trigger.STATUS:
        held = folder.files[place.name]
        return form.seals_under(read(place, File(held.mode, held.blob)).status)
    if form.trigger is Trigger.ARCHIVE:
        site = revision.locator.run_location(folder.path)
        return site is not None and site.is_archive
    if not form.sibling:
        return form.trigger is Trigger.COMMIT
    sibling = folder.files.get(form.sibling)
    where = revision.locator.locate(join(folder.path, form.sibling))
    if not (sibling and sibling.blob and where):
        return False
    return form.trigger is Trigger.SIBLING or read(where, File(sibling.mode, sibling.blob)).outline.is_ticked


def _before_its_sibling(revision: RecordBuilder, place: PathLocation, form: Form) -> FileVersion | None:
    """A plan must not be bent to fit its summary in the commit that brings it."""
    before = revision.before.folder(place.folder)
    if before is None or form.sibling in before.files:
        return None
    return before.files.get(place.name)
