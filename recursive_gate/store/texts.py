"""Parses blobs into documents, file lists and receipts, and caches the results.

The parsers are imported inside the methods that use them. With a warm cache the commit hook parses
little or nothing, and importing them would be a large part of its time.
"""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any

from recursive_gate.documents.document import Document, Entry, Listing, unreadable_document
from recursive_gate.documents.forms import Comparison, Form
from recursive_gate.documents.receipts import Receipt, read_receipt
from recursive_gate.documents.text import DATA_LIMIT, DOCUMENT_LIMIT, TOO_LARGE, sha256, to_text
from recursive_gate.errors import Unreadable
from recursive_gate.files import REGULAR, SUBMODULE, File, join
from recursive_gate.repo.repository import Repository
from recursive_gate.runs.kinds import ADDENDUM, RECEIPT
from recursive_gate.runs.layouts import ROLES
from recursive_gate.runs.locator import PathLocation
from recursive_gate.store.cache import Cache

if TYPE_CHECKING:
    from recursive_gate.documents.header import ParsedDocument
    from recursive_gate.store.lookahead import Lookahead

# Only these roles, and addenda, are parsed differently from any other document.
_SPECIAL_ROLES = ("requirements", "summary", "tests", "qa")
# The roles whose documents may list the code that changed.
_ROLES_WITH_FILE_LISTS = ROLES[ROLES.index("summary") :]

# How much text stays parsed in memory, in case its file lists are needed next.
_MAX_PARSED_CHARACTERS = 8 << 20
_MAX_LISTINGS = 256

# How many documents make it worth starting a second process.
_MIN_LOOKAHEAD_DOCUMENTS = 100
# How many documents this process takes back from the second one at a time, rather than wait.
_TAKE_BACK_BATCH = 16

# How a blob is parsed: by a Form, or by its lock header as "addendum", a special role or "".
_Reading = str | Form
# A blob id and a reading. The same blob may be parsed in several ways.
_Source = tuple[str, _Reading]
# A function of `documents.notes`, which extracts entries from a note.
_NoteReader = Callable[["ParsedDocument"], Sequence[Entry]]


class TextStore:
    """Returns the parsed content of blobs, from memory, the cache, a second process or git."""

    def __init__(self, repo: Repository, cache: Cache) -> None:
        self._repo = repo
        self._objects = repo.objects
        self._cache = cache
        self._documents: dict[_Source, Document] = {}
        self._comparisons: dict[str, Comparison] = {}  # By cache key.
        self._listings: dict[str, Listing] = {}  # By cache key.
        self._receipts: dict[str, Receipt] = {}  # By blob id.
        self._note_entries: dict[tuple[_NoteReader, str], Sequence[Entry]] = {}
        self._parsed: dict[str, ParsedDocument] = {}  # By blob id, oldest first.
        self._parsed_characters = 0
        self._lookahead: Lookahead | None = None
        # An ordered set of what was given to the second process and has not been collected yet.
        self._delegated: dict[_Source, None] = {}

    def close(self) -> None:
        """End the second process, if there is one."""
        if self._lookahead:
            self._lookahead.close()

    # Documents

    def document(self, location: PathLocation, file: File) -> Document:
        """Return a file parsed as the kind of document that belongs at `location`."""
        if not file.is_regular:
            return unreadable_document(file.blob, _why_not_regular(file))
        if _is_never_parsed(location):
            return Document(file.blob)

        source = (file.blob, _reading_for(location))
        if source in self._delegated:
            self._collect(source)
        elif source not in self._documents:
            self.preload([(location, file)])
        return self._documents[source]

    def preload(
        self,
        files: Iterable[tuple[PathLocation, File | None]],
        list_headings: tuple[str, ...] | None = None,
    ) -> None:
        """Load many documents at once, which is much faster than one at a time.

        If their file lists will be needed next, pass the project's own headings for such lists as
        `list_headings`. A second process may then read those too.
        """
        # Keep the order given: git reads a pack several times faster if similar blobs are adjacent.
        locations: dict[_Source, PathLocation] = {}
        receipt_blobs = []
        for location, file in files:
            if not file or not file.is_regular or _is_never_parsed(location):
                continue
            if location.kind == RECEIPT:
                receipt_blobs.append(file.blob)
            else:
                locations[file.blob, _reading_for(location)] = location

        uncached = self._load_cached(locations)
        document_blobs = self._objects.without_unstored(blob for blob, _ in uncached)
        self._objects.prefetch(receipt_blobs + document_blobs)
        self._delegate({source: locations[source] for source in uncached}, list_headings)
        self._parse_documents([source for source in uncached if source not in self._delegated])

    def _load_cached(self, sources: Iterable[_Source]) -> list[_Source]:
        """Load these documents from the cache, and return those that still have to be parsed."""
        wanted = {}
        for source in sources:
            if source not in self._documents and source not in self._delegated:
                wanted[_document_key(*source)] = source
        for key, document in self._cache.get_many(list(wanted)).items():
            source = wanted.pop(key)
            self._documents[source] = document
        return list(wanted.values())

    def _parse_documents(self, sources: list[_Source]) -> None:
        readings_by_blob: dict[str, list[_Reading]] = {}
        for blob, reading in sources:
            document = self._lookahead_result(_document_key(blob, reading))
            if document:
                self._add_document(blob, reading, document)
            else:
                readings_by_blob.setdefault(blob, []).append(reading)

        for blob, data in self._objects.blobs(list(readings_by_blob), DOCUMENT_LIMIT):
            for reading in readings_by_blob[blob]:
                self._add_document(blob, reading, self._parse_document(blob, data, reading))

    def _parse_document(self, blob: str, data: bytes | None, reading: _Reading) -> Document:
        if data is None:
            return unreadable_document(blob, TOO_LARGE)
        if isinstance(reading, Form):
            from recursive_gate.documents.outline_limits import read_within_limits

            return read_within_limits(data, reading)

        from recursive_gate.documents.reader import read_and_parse

        document, parsed = read_and_parse(data, reading)
        if parsed and blob not in self._parsed:
            self._keep_parsed(blob, parsed)
        return document

    def _add_document(self, blob: str, reading: _Reading, document: Document) -> None:
        self._documents[blob, reading] = document
        self._save(blob, _document_key(blob, reading), document)

    def _save(self, blob: str, key: str, value: object) -> None:
        # A file on disk can change while we run, and a git filter can make it differ from its blob.
        if blob not in self._objects.unstored:
            self._cache.put(key, value)

    # Comparisons

    def compare(self, location: PathLocation, sealed_blob: str, file: File) -> Comparison:
        """Return what `file` keeps of the document's sealed version."""
        if file.blob == sealed_blob and file.is_regular:
            return Comparison(is_identical=True)

        sealed = self.document(location, File(REGULAR, sealed_blob))
        present = self.document(location, file)
        form = location.form
        if form is None or form.is_unread or not (sealed.readable and present.readable):
            is_same = present.digest == sealed.digest
            return Comparison(keeps_text=is_same, is_identical=is_same)

        old, new = sealed.outline, present.outline
        if old.sealed_hash == new.sealed_hash and old.appended_hash == new.appended_hash:
            return Comparison(is_identical=True)
        return self._compare_texts(form, sealed_blob, file.blob)

    def meaning_hash(self, form: Form, blob: str) -> str:
        """Return a hash of what a readable document without a lock header says."""
        key = f"meaning {blob} {_form_digest(form)}"
        meaning: str | None = self._cache.get(key)
        if meaning is None:
            from recursive_gate.documents.comparison import meaning_hash
            from recursive_gate.documents.parts import Parts

            meaning = meaning_hash(Parts(self._decode(blob), form))
            self._save(blob, key, meaning)
        return meaning

    def _compare_texts(self, form: Form, sealed_blob: str, blob: str) -> Comparison:
        key = f"comparison {sealed_blob} {blob} {_form_digest(form)}"
        comparison: Comparison | None = self._comparisons.get(key) or self._cache.get(key)
        if comparison is None:
            from recursive_gate.documents.comparison import compare
            from recursive_gate.documents.parts import Parts

            sealed = Parts(self._decode(sealed_blob), form)
            comparison = compare(sealed, Parts(self._decode(blob), form))
            if sealed_blob not in self._objects.unstored:
                self._save(blob, key, comparison)
        self._comparisons[key] = comparison
        return comparison

    # The second process

    def _delegate(
        self, locations: dict[_Source, PathLocation], list_headings: tuple[str, ...] | None
    ) -> None:
        """Hand documents to a second process, if there are enough of them and it is not in use."""
        if self._lookahead or not self._repo.has_work_tree:
            return
        sources = []
        for source, location in locations.items():
            if _can_delegate(location, lists_wanted=list_headings is not None):
                sources.append(source)
        if len(sources) < _MIN_LOOKAHEAD_DOCUMENTS:
            return

        # Imported here because few commands get this far.
        from recursive_gate.store.lookahead import Lookahead, ParseJob

        jobs = []
        for blob, reading in sources:
            location = locations[blob, reading]
            listing_key = ""
            if list_headings is not None:
                listing_key = _listing_key(blob, reading == "addendum", list_headings, None)
            job = ParseJob(
                path=self._repo.disk_path(join(location.folder, location.name)),
                blob=blob,
                reading=str(reading),
                document_key=_document_key(blob, reading),
                listing_key=listing_key,
                headings=list_headings or (),
            )
            jobs.append(job)
        self._lookahead = Lookahead(jobs)
        self._delegated = dict.fromkeys(sources)

    def _collect(self, source: _Source) -> None:
        """Load a delegated document.

        Until the second process has it ready, parse documents from the far end of its queue. So
        this finishes even if that process has died.
        """
        blob, reading = source
        while source in self._delegated:
            document = self._lookahead_result(_document_key(blob, reading))
            if document:
                del self._delegated[source]
                self._add_document(blob, reading, document)
            else:
                self._parse_documents(self._take_back_batch())

    def _take_back_batch(self) -> list[_Source]:
        """Remove the last few delegated documents from the queue, and return them in order."""
        batch: list[_Source] = []
        while self._delegated and len(batch) < _TAKE_BACK_BATCH:
            source, _ = self._delegated.popitem()
            batch.append(source)
        batch.reverse()
        return batch

    def _lookahead_result(self, key: str) -> Any:
        if self._lookahead is None:
            return None
        return self._lookahead.result(key)

    # File lists

    def listing(
        self, blob: str, addendum: bool, headings: tuple[str, ...], form: Form | None = None
    ) -> Listing:
        """Return the files that a document lists.

        If `form` names the sections that have the lists, no other section counts.
        """
        if form and not form.lists and not form.plans_files:
            return Listing()
        key = _listing_key(blob, addendum, headings, form)
        if key in self._listings:
            return self._listings[key]

        listing: Listing | None = self._cache.get(key)
        if listing is None:
            listing = self._lookahead_result(key)
            if listing is None:
                listing = self._parse_listing(blob, addendum, headings, form)
            self._save(blob, key, listing)

        # As a command moves through history, it asks again only about the runs at hand.
        if len(self._listings) > _MAX_LISTINGS:
            self._listings.clear()
        self._listings[key] = listing
        return listing

    def _parse_listing(
        self, blob: str, addendum: bool, headings: tuple[str, ...], form: Form | None
    ) -> Listing:
        from recursive_gate.documents.file_lists import read_listing

        try:
            if form and form.lists:
                return read_listing(self._parse_list_sections(blob, form), headings=form.lists)
            return read_listing(self._parse_markdown(blob), addendum=addendum, headings=headings)
        except Unreadable:
            # The document has the finding `doc-unreadable`, which names the limit.
            return Listing()

    # Receipts, notes and plain text

    def receipt(self, file: File) -> Receipt:
        """Return a file parsed as a receipt. If it cannot be read, the receipt says why."""
        if not file.is_regular:
            return Receipt(_why_not_regular(file))
        if file.blob not in self._receipts:
            data = self._objects.blob(file.blob, DATA_LIMIT)
            if data is None:
                self._receipts[file.blob] = Receipt("it is larger than the limit of 1 MiB")
            else:
                self._receipts[file.blob] = read_receipt(data)
        return self._receipts[file.blob]

    def subagent_claims(self, file: File) -> Sequence[Entry]:
        """Return the files that a subagent's note claims to have changed."""
        from recursive_gate.documents.notes import subagent_claims

        return self._read_note(subagent_claims, file)

    def watched_paths(self, file: File) -> Sequence[Entry]:
        """Return the paths that a memory note watches."""
        from recursive_gate.documents.notes import watched_paths

        return self._read_note(watched_paths, file)

    def text(self, file: File) -> str:
        """Return the text of a file, or "" if it is not a text file."""
        if not file.is_regular:
            return ""
        try:
            return self._decode(file.blob)
        except Unreadable:
            return ""

    def data(self, blob: str) -> bytes | None:
        """Return the content of a blob, or None if it is too large for a document."""
        return self._objects.blob(blob, DOCUMENT_LIMIT)

    def _read_note(self, read: _NoteReader, file: File) -> Sequence[Entry]:
        key = (read, file.blob)
        if key not in self._note_entries:
            entries: Sequence[Entry] = ()
            if file.is_regular:
                try:
                    entries = read(self._parse_markdown(file.blob))
                except Unreadable:
                    entries = ()
            self._note_entries[key] = entries
        return self._note_entries[key]

    # Markdown

    def _decode(self, blob: str) -> str:
        return to_text(self.data(blob) or b"")

    def _parse_markdown(self, blob: str) -> ParsedDocument:
        from recursive_gate.documents import header

        if blob in self._parsed:
            return self._parsed[blob]
        return header.parse(self._decode(blob))

    def _parse_list_sections(self, blob: str, form: Form) -> ParsedDocument:
        from recursive_gate.documents import header
        from recursive_gate.documents.parts import Parts

        return header.parse(Parts(self._decode(blob), form).file_lists_text())

    def _keep_parsed(self, blob: str, parsed: ParsedDocument) -> None:
        """Keep a parsed text in memory, and drop the oldest ones to stay within the limit."""
        self._parsed[blob] = parsed
        self._parsed_characters += len(parsed.markdown.text)
        while self._parsed_characters > _MAX_PARSED_CHARACTERS:
            oldest_blob = next(iter(self._parsed))
            oldest = self._parsed.pop(oldest_blob)
            self._parsed_characters -= len(oldest.markdown.text)


def _reading_for(location: PathLocation) -> _Reading:
    if location.form:
        return location.form
    if location.kind == ADDENDUM:
        return "addendum"
    if location.role in _SPECIAL_ROLES:
        return location.role
    return ""


def _is_never_parsed(location: PathLocation) -> bool:
    return bool(location.form and location.form.is_unread)


def _can_delegate(location: PathLocation, *, lists_wanted: bool) -> bool:
    """Return whether a document is one for the second process.

    That process parses only documents with a lock header. If file lists are wanted, it gets only
    the documents that may have one.
    """
    if not location.sealing.has_lock_header:
        return False
    if not lists_wanted:
        return True
    return location.kind == ADDENDUM or location.role in _ROLES_WITH_FILE_LISTS


def _why_not_regular(file: File) -> str:
    if file.mode == SUBMODULE:
        return "it is a submodule"
    return "it is a symbolic link"


def _document_key(blob: str, reading: _Reading) -> str:
    if isinstance(reading, Form):
        return f"document {blob} {_form_digest(reading)}"
    return f"document {blob} {reading}"


def _listing_key(blob: str, addendum: bool, headings: tuple[str, ...], form: Form | None) -> str:
    return f"listing {blob} {addendum} {headings!a} {_form_digest(form)}"


@functools.cache
def _form_digest(form: Form | None) -> str:
    return sha256(ascii(form))[:16]
