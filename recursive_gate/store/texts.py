"""What blobs say. Each is parsed once, and remembered in the cache."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

from recursive_gate.documents.document import Document, Entry, Listing, unreadable
from recursive_gate.documents.forms import Form
from recursive_gate.documents.receipts import Receipt, read_receipt
from recursive_gate.documents.text import DATA_LIMIT, DOCUMENT_LIMIT, sha256, to_text
from recursive_gate.errors import Unreadable
from recursive_gate.files import SUBMODULE, File, join
from recursive_gate.repo.repository import Repository
from recursive_gate.runs.kinds import ADDENDUM, RECEIPT
from recursive_gate.runs.layouts import ROLES
from recursive_gate.runs.locator import PathLocation
from recursive_gate.store.cache import Cache

if TYPE_CHECKING:
    from recursive_gate.documents.header import Parsed
    from recursive_gate.store.lookahead import Lookahead

# Only these roles, and addenda, are read in a way of their own.
_READ_SPECIALLY = ("requirements", "summary", "tests", "qa")
# How much text stays parsed, in case its file lists are asked for.
_CHARACTERS_KEPT = 8 << 20
# The phases that may say what code changed, and how many such documents repay starting a second process.
_MAY_LIST = ROLES[ROLES.index("summary") :]
_MANY_DOCUMENTS = 100
# How many this process takes back from the second one, while it waits for a document.
_TAKEN_AT_A_TIME = 16

_Key = tuple[str, str | Form]  # A blob, and the way in which it is read.


class TextStore:
    def __init__(self, repo: Repository, cache: Cache) -> None:
        self._repo = repo
        self._objects = repo.objects
        self._cache = cache
        self._documents: dict[_Key, Document] = {}
        self._listings: dict[str, Listing] = {}
        self._receipts: dict[str, Receipt] = {}
        self._entries: dict[tuple[str, str], Sequence[Entry]] = {}
        self._parsed: dict[str, Parsed] = {}
        self._characters = 0
        self._lookahead: Lookahead | None = None
        self._shared: dict[_Key, None] = {}  # Left to the lookahead and not yet collected, in its order.

    def close(self) -> None:
        if self._lookahead:
            self._lookahead.close()

    def document(self, place: PathLocation, file: File) -> Document:
        if not file.is_regular:
            return unreadable(file.blob, _irregular(file))
        if _is_unread(place):
            return Document(file.blob)
        key = _key(place, file)
        if key in self._shared:
            self._collect(key)
        elif key not in self._documents:
            self.preload([(place, file)])
        return self._documents[key]

    def preload(self, files: Iterable[tuple[PathLocation, File | None]], lists: tuple[str, ...] | None = None) -> None:
        """Reads many documents in one stream. `lists`, the project's own headings, says that their lists come next."""
        regular = [(place, file) for place, file in files if file and file.is_regular and not _is_unread(place)]
        # In the order given: git reads a pack several times faster when like blobs come together.
        places = {_key(place, file): place for place, file in regular if place.kind != RECEIPT}
        names = {_name(*key): key for key in places if key not in self._documents and key not in self._shared}
        for name, document in self._cache.get_many(list(names)).items():
            self._documents[names.pop(name)] = document
        receipts = [file.blob for place, file in regular if place.kind == RECEIPT]
        self._objects.prefetch([*receipts, *(blob for blob, _ in names.values() if blob not in self._objects.unstored)])
        self._share({key: places[key] for key in names.values()}, lists)
        self._read_all([key for key in names.values() if key not in self._shared])

    def _share(self, unread: dict[_Key, PathLocation], headings: tuple[str, ...] | None) -> None:
        """Leaves documents to a second process, if they are many. If lists come next, only those that may hold any."""
        keys = [key for key, place in unread.items() if place.form is None and (headings is None or _may_list(place))]
        if self._lookahead or len(keys) < _MANY_DOCUMENTS or not self._repo.has_work_tree:
            return
        from recursive_gate.store.lookahead import Job, Lookahead

        jobs = []
        for blob, reading in keys:
            place = unread[blob, reading]
            path = self._repo.on_disk(join(place.folder, place.name))
            listing = "" if headings is None else _listing_name(blob, reading == "addendum", headings, None)
            jobs.append(Job(path, blob, str(reading), _name(blob, reading), listing, headings or ()))
        self._lookahead = Lookahead(jobs)
        self._shared = dict.fromkeys(keys)

    def _collect(self, key: _Key) -> None:
        """Takes a document from the second process. Until it is ready, helps from the other end of the queue."""
        while key in self._shared:
            if document := self._ready(_name(*key)):
                del self._shared[key]
                self._store(*key, document)
            else:
                last = [self._shared.popitem()[0] for _ in range(min(_TAKEN_AT_A_TIME, len(self._shared)))]
                self._read_all(last[::-1])

    def _ready(self, name: str) -> Any:
        return self._lookahead.answer(name) if self._lookahead else None

    def _read_all(self, keys: list[_Key]) -> None:
        readings: dict[str, list[str | Form]] = {}
        for blob, reading in keys:
            if document := self._ready(_name(blob, reading)):
                self._store(blob, reading, document)
            else:
                readings.setdefault(blob, []).append(reading)
        for blob, data in self._objects.blobs(list(readings), DOCUMENT_LIMIT):
            for reading in readings[blob]:
                self._store(blob, reading, self._read(blob, data, reading))

    def _store(self, blob: str, reading: str | Form, document: Document) -> None:
        self._documents[blob, reading] = document
        self._remember(blob, _name(blob, reading), document)

    def _read(self, blob: str, data: bytes | None, reading: str | Form) -> Document:
        if data is None:
            return unreadable(blob, "it is larger than the limit of 16 MiB")
        if isinstance(reading, Form):
            from recursive_gate.documents.outlines import read_outline

            return read_outline(data, reading)
        from recursive_gate.documents.reader import read_and_parse

        document, parsed = read_and_parse(data, reading)
        if parsed and blob not in self._parsed:
            self._keep(blob, parsed)
        return document

    def listing(self, blob: str, addendum: bool, headings: tuple[str, ...], form: Form | None = None) -> Listing:
        """Where `form` says where the lists are, nothing else is one."""
        if form and not (form.lists or form.plans_files):
            return Listing()
        name = _listing_name(blob, addendum, headings, form)
        if name not in self._listings:
            listing = self._cache.get(name)
            if listing is None:
                listing = self._ready(name) or self._read_listing(blob, addendum, headings, form)
                self._remember(blob, name, listing)
            if len(self._listings) > 256:
                self._listings.clear()  # History moves on; only the runs at hand are asked for again.
            self._listings[name] = listing
        return self._listings[name]

    def _read_listing(self, blob: str, addendum: bool, headings: tuple[str, ...], form: Form | None) -> Listing:
        from recursive_gate.documents.file_lists import read_listing

        try:
            if form and form.lists:
                return read_listing(self._parse_lists(blob, form), headings=form.lists)
            return read_listing(self._parse(blob), addendum=addendum, headings=headings)
        except Unreadable:
            return Listing()  # A draft past a limit lists nothing; a locked one is already a finding.

    def receipt(self, file: File) -> Receipt:
        if not file.is_regular:
            return Receipt(_irregular(file))
        if file.blob not in self._receipts:
            data = self._objects.blob(file.blob, DATA_LIMIT)
            too_large = Receipt("it is larger than the limit of 1 MiB")
            self._receipts[file.blob] = too_large if data is None else read_receipt(data)
        return self._receipts[file.blob]

    def subagent_claims(self, file: File) -> Sequence[Entry]:
        return self._note("subagent_claims", file)

    def watched_paths(self, file: File) -> Sequence[Entry]:
        return self._note("watched_paths", file)

    def text(self, file: File) -> str:
        """Empty for anything that is not text."""
        try:
            return to_text(self.data(file.blob) or b"") if file.is_regular else ""
        except Unreadable:
            return ""

    def data(self, blob: str) -> bytes | None:
        return self._objects.blob(blob, DOCUMENT_LIMIT)

    def _note(self, reading: str, file: File) -> Sequence[Entry]:
        if (reading, file.blob) not in self._entries:
            from recursive_gate.documents import notes

            try:
                found = getattr(notes, reading)(self._parse(file.blob)) if file.is_regular else ()
            except Unreadable:
                found = ()
            self._entries[reading, file.blob] = found
        return self._entries[reading, file.blob]

    def _parse(self, blob: str) -> Parsed:
        from recursive_gate.documents import header

        return self._parsed.get(blob) or header.parse(to_text(self.data(blob) or b""))

    def _parse_lists(self, blob: str, form: Form) -> Parsed:
        from recursive_gate.documents import header
        from recursive_gate.documents.parts import Parts

        return header.parse(Parts(to_text(self.data(blob) or b""), form).only_lists())

    def _keep(self, blob: str, parsed: Parsed) -> None:
        self._parsed[blob] = parsed
        self._characters += len(parsed.markdown.text)
        while self._characters > _CHARACTERS_KEPT:
            oldest = self._parsed.pop(next(iter(self._parsed)))
            self._characters -= len(oldest.markdown.text)

    def _remember(self, blob: str, name: str, value: object) -> None:
        # A file on disk can change under us, or differ from its blob by a filter.
        if blob not in self._objects.unstored:
            self._cache.put(name, value)


def _is_unread(place: PathLocation) -> bool:
    return place.form is not None and place.form.is_unread


def _may_list(place: PathLocation) -> bool:
    return place.form is None and (place.kind == ADDENDUM or place.role in _MAY_LIST)


def _listing_name(blob: str, addendum: bool, headings: tuple[str, ...], form: Form | None) -> str:
    return f"listing {blob} {addendum} {headings!a} {_short(form) if form else ''}"


def _name(blob: str, reading: str | Form) -> str:
    return f"document {blob} {_short(reading) if isinstance(reading, Form) else reading}"


@cache
def _short(form: Form) -> str:
    return sha256(ascii(form))[:16]


def _key(place: PathLocation, file: File) -> _Key:
    if place.form:
        return file.blob, place.form
    if place.kind == ADDENDUM:
        return file.blob, "addendum"
    return file.blob, place.role if place.role in _READ_SPECIALLY else ""


def _irregular(file: File) -> str:
    return "it is a submodule" if file.mode == SUBMODULE else "it is a symbolic link"
