"""Merges the occurrences of each path in a document into one entry, and enforces the limits."""

from __future__ import annotations

from recursive_gate.documents import braces
from recursive_gate.documents.document import DELETED, Entry, Listing
from recursive_gate.documents.list_limits import PATH_LIMIT, WILDCARD_LIMIT, too_many_paths
from recursive_gate.documents.lists.paths import (
    Certainty,
    PathReference,
    PathReferences,
    looks_like_file,
)
from recursive_gate.documents.lists.titles import IGNORED_MODES, IN_LIST, ListContext, ListMode
from recursive_gate.errors import Unreadable


class EntryCollector:
    """Keeps each path once, with the strongest thing that the document says about it."""

    def __init__(self) -> None:
        self._listed: dict[str, Entry] = {}
        self._retracted: dict[str, Entry] = {}
        self._planned: dict[str, Entry] = {}
        self._entries_by_mode = {
            ListMode.MENTION: self._listed,
            ListMode.LIST: self._listed,
            ListMode.RETRACTED: self._retracted,
            ListMode.PLANNED: self._planned,
        }
        self._path_count = 0
        self._expanded_length = 0
        self._wildcard_patterns: set[str] = set()

    def listing(self) -> Listing:
        return Listing(
            entries=tuple(self._listed.values()),
            retracted=tuple(self._retracted.values()),
            planned=tuple(self._planned.values()),
        )

    def add(
        self, context: ListContext, references: PathReferences, line: int, may_claim: bool = True
    ) -> None:
        """Add the paths of one line. Without `may_claim`, none of them is claimed."""
        mode = context.mode
        # The first word of any item or cell is passed too, in case it is a name like "Makefile".
        self._count_paths(sum(map(_is_written_as_path, references)), line)
        if mode in IGNORED_MODES:
            return
        entries = self._entries_by_mode[mode]
        may_claim = may_claim and mode is not ListMode.MENTION

        for reference in references:
            action = reference.action or context.action
            known = entries.get(reference.path)
            if known and known.is_claimed and not action:
                continue  # There is nothing more to learn about this path.
            if not reference.is_quoted and _needs_quotes(reference.path, mode):
                continue

            certainty = reference.certainty
            if certainty is Certainty.DENIED:
                if mode is not ListMode.RETRACTED:
                    continue
                certainty = Certainty.CLAIMED  # "`a.py`: unchanged" agrees with a retraction.

            if may_claim and certainty is Certainty.CLAIMED:
                entry = Entry(reference.path, line, True, False, action)
            else:
                entry = Entry(reference.path, line, False, certainty is Certainty.MENTIONED)
            if known is None or _is_stronger(entry, known):
                self._store(entries, entry, mode)
            elif entry.action and known.action != DELETED:
                entries[entry.text] = known._replace(action=entry.action)

    def add_plain_path(self, context: ListContext, path: str, line: int) -> None:
        """Add an item that is one plain path. Most items are, so this is a fast path for `add`."""
        if context != IN_LIST or "*" in path:
            self.add(context, (PathReference(path, Certainty.CLAIMED),), line)
            return
        self._count_paths(1, line)
        if path not in self._listed or not self._listed[path].is_claimed:
            self._listed[path] = Entry(path, line, True)

    def _count_paths(self, count: int, line: int) -> None:
        self._path_count += count
        if self._path_count > PATH_LIMIT:
            raise too_many_paths(line)

    def _store(self, entries: dict[str, Entry], entry: Entry, mode: ListMode) -> None:
        entries[entry.text] = entry
        self._check_wildcard_limit(entry)
        if "{" in entry.text:
            for path in self._expand_braces(entry, mode):
                entries[path] = entry._replace(text=path)
                self._check_wildcard_limit(entries[path])

    def _check_wildcard_limit(self, entry: Entry) -> None:
        # Only claims are matched as patterns. In other entries, a `*` is often just emphasis.
        if not entry.is_claimed or ("*" not in entry.text and "?" not in entry.text):
            return
        self._wildcard_patterns.add(entry.text)
        if len(self._wildcard_patterns) > WILDCARD_LIMIT:
            cause = f"its file lists go past the limit of {WILDCARD_LIMIT:,} wildcard patterns"
            raise Unreadable(cause, entry.line)

    def _expand_braces(self, entry: Entry, mode: ListMode) -> list[str]:
        try:
            if self._expanded_length > braces.DOCUMENT_BYTES:
                raise Unreadable("its brace patterns together expand past the limit of 4 MiB")
            paths = braces.expand(entry.text)
        except Unreadable as error:
            # Only a claim makes the document unreadable. Other entries just stay unexpanded.
            if entry.is_claimed and mode is not ListMode.PLANNED:
                raise Unreadable(error.cause, entry.line) from None
            return []
        self._expanded_length += sum(map(len, paths))
        return paths


def _is_written_as_path(reference: PathReference) -> bool:
    return reference.is_quoted or "." in reference.path or "/" in reference.path


def _needs_quotes(path: str, mode: ListMode) -> bool:
    """Return whether a path counts only if it is in backticks or a link."""
    if mode is ListMode.PLANNED:
        return not looks_like_file(path)
    return mode is ListMode.MENTION


def _is_stronger(entry: Entry, known: Entry) -> bool:
    if entry.is_claimed != known.is_claimed:
        return entry.is_claimed
    return known.is_mention and not entry.is_mention
