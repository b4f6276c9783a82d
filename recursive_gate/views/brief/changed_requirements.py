"""Points out requirements and acceptance criteria that are reworded or removed beside code.

They need not be sealed. They may be in a run, or in a file that all runs share, such as one of
OpenSpec's living specs.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from recursive_gate.documents import edits
from recursive_gate.documents.forms import RequirementForm
from recursive_gate.files import Delta, File
from recursive_gate.model.change import Change
from recursive_gate.model.review import Attention, Kind
from recursive_gate.runs.patterns import matches
from recursive_gate.views.brief.context import BriefContext
from recursive_gate.wording import list_first_few

if TYPE_CHECKING:
    from recursive_gate.documents.tracing.definitions import Definition

_DEFINING_ROLES = ("requirements", "plan")
_MAX_REQUIREMENTS_NAMED = 3

# What may change without changing a requirement: the number of a list item, and a box.
_NUMBER_OR_BOX = re.compile(r"^[ \t]*+\d++[.)]|\[[ xX~-]\]", re.MULTILINE)
# A word, a number, or a sign that compares.
_WORD = re.compile(r"[^\W_]++|[<>=\u2264\u2265]")


# A requirement before and after a change. The second is None if it was removed.
_Versions = tuple["Definition", "Definition | None"]


class _ChangedDocument(NamedTuple):
    """A changed file that may define requirements."""

    delta: Delta
    form: RequirementForm
    folder: str | None  # That of its run. None if all runs share it.


def changed_requirements(context: BriefContext, change: Change) -> Iterator[Attention]:
    """Yield an item for each document whose requirements change in the same step as code."""
    if not change.files:
        return
    documents = list(_changed_documents(change))
    blobs = []
    for document in documents:
        blobs += [file.blob for file in (document.delta.old, document.delta.new) if file]
    objects = context.head.tree.repo.objects
    objects.prefetch(objects.without_unstored(blobs))

    for document in documents:
        item = _item_for(context, change, document)
        if item:
            yield item


def _changed_documents(change: Change) -> Iterator[_ChangedDocument]:
    new_files = {delta.new for delta in change.deltas.values()}
    for path, delta in change.deltas.items():
        if delta.old is None or not path.endswith(".md") or delta.old in new_files:
            continue
        location = change.locator.locate(path)
        if location is None:
            form = _form_of_shared_file(change, delta)
            if form:
                yield _ChangedDocument(delta, form, None)
            continue

        run = change.head.run(location.folder)
        member = run.member_at(path) if run else None
        # The edit of a sealed text is left to its finding, which hides it if it is a redaction.
        if run and run.layout and member and member.role in _DEFINING_ROLES and not member.altered:
            yield _ChangedDocument(delta, run.layout.requirements, run.folder)


def _form_of_shared_file(change: Change, delta: Delta) -> RequirementForm | None:
    """Return how a file outside the runs defines requirements, if it is one that does."""
    for layout in change.settings.layouts:
        form = layout.requirements
        if not matches(layout.own_files, delta.path):
            continue
        # A file of ids is replaced at each milestone, so its deletion says nothing.
        if form.is_named or (delta.new and delta.path.endswith(form.defined_in)):
            return form
    return None


def _item_for(
    context: BriefContext, change: Change, document: _ChangedDocument
) -> Attention | None:
    """Return the item for one document's changed requirements, or None if it has none."""
    versions = _changed_definitions(change, document)
    if versions and document.folder is None:
        versions = _without_explained(change, document.form, versions)
    if not versions:
        return None

    diff = []
    for before, after in versions:
        diff += edits.unified_diff(before.text, after.text if after else "")
    names = list_first_few([before.id for before, _ in versions], _MAX_REQUIREMENTS_NAMED)
    message = f"{names} changed beside code"
    if document.folder is None and document.form.is_named:
        message += ", and no archived change says so"

    folder = None
    run = change.head.run(document.folder) if document.folder else None
    if run:
        folder = context.head.final_folder(run)
    return Attention(Kind.AMENDED, document.delta.path, message, folder, diff=tuple(diff))


def _changed_definitions(change: Change, document: _ChangedDocument) -> list[_Versions]:
    """Return both versions of each requirement that a document rewords or removes."""
    old = _definitions(change, document.delta.old, document.form)
    new = _definitions(change, document.delta.new, document.form)
    # A requirement that only got another number or place has not changed.
    unchanged = {_words(one.text) for one in old} & {_words(one.text) for one in new}
    new_by_id = {one.id: one for one in new if _words(one.text) not in unchanged}

    versions = []
    for before in old:
        if _words(before.text) not in unchanged:
            versions.append((before, new_by_id.get(before.id)))
    return versions


def _without_explained(
    change: Change, form: RequirementForm, versions: Sequence[_Versions]
) -> list[_Versions]:
    """Return the changes to a shared file that no run archived by this change asks for."""
    if not form.is_named:
        # A file of ids is rewritten for each milestone, which drops the finished ones.
        return [(before, after) for before, after in versions if after]

    texts = []
    for run, member in change.added_documents:
        if run.is_archived:
            texts.append(change.texts.text(member.version.file))
    archived_words = _words("\n".join(texts))

    unexplained = []
    for before, after in versions:
        # A change names what it removes or renames, and spells out each line that it adds.
        expected = [before.id]
        if after:
            expected += set(after.text.split("\n")) - set(before.text.split("\n"))
        if not all(_words(text) in archived_words for text in expected):
            unexplained.append((before, after))
    return unexplained


def _definitions(change: Change, file: File | None, form: RequirementForm) -> list[Definition]:
    # Imported here, so that a brief with a warm cache seldom loads the readers.
    from recursive_gate.documents.markdown import Markdown
    from recursive_gate.documents.tracing.definitions import read_definitions

    if file is None:
        return []
    return read_definitions(Markdown(change.texts.text(file)), form)


def _words(text: str) -> str:
    """Return a text without its markup and wrapping."""
    return " ".join(_WORD.findall(_NUMBER_OR_BOX.sub("", text)))
