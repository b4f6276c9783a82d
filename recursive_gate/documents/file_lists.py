"""Reads the file lists of a document: those in its header, and those in its body.

docs/documents.md says what counts as a list. The work is done in `lists/`.
"""

from __future__ import annotations

from recursive_gate.documents.document import Listing
from recursive_gate.documents.header import Field, ParsedDocument, field_name
from recursive_gate.documents.inline import visible_text
from recursive_gate.documents.lists import titles
from recursive_gate.documents.lists.collector import EntryCollector
from recursive_gate.documents.lists.items import paths_in_item
from recursive_gate.documents.lists.scanner import ListScanner
from recursive_gate.documents.markdown import normalize_words
from recursive_gate.documents.words import file_lists as vocabulary


def read_listing(
    parsed: ParsedDocument, *, addendum: bool = False, headings: tuple[str, ...] = ()
) -> Listing:
    """Return the entries of a document's file lists.

    In an `addendum`, a path in backticks counts under any heading. `headings` are more titles,
    or keys of the front matter, that start a list.

    Raise Unreadable if the lists are past the limit on brace patterns or on wildcard patterns.
    """
    collector = EntryCollector()

    list_keys = ("outputs", *vocabulary.LIST_KEYS, *map(field_name, headings))
    for field in parsed.fields:
        if field.strings:
            _read_front_matter_field(collector, field, list_keys)
        elif field.name == "outputs":
            for line, item in enumerate(field.items, field.line):
                collector.add(titles.IN_LIST, paths_in_item(visible_text(item)), line)

    scanner = ListScanner(collector, extra_titles=tuple(map(normalize_words, headings)))
    scanner.scan(parsed.markdown, titles.IN_MENTIONS if addendum else titles.IN_PROSE)
    return collector.listing()


def _read_front_matter_field(
    collector: EntryCollector, field: Field, list_keys: tuple[str, ...]
) -> None:
    for string in field.strings:
        if field.name in list_keys:
            # A nested key, such as `created:`, works like a heading inside the list.
            context = (
                titles.context_under(normalize_words(string.key), titles.IN_LIST) or titles.IN_LIST
            )
            collector.add(context, paths_in_item(string.text), string.line)
        if field.name in vocabulary.PLAN_KEYS:
            collector.add(titles.IN_PLAN, paths_in_item(string.text), string.line)
