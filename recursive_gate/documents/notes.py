"""Reads the paths that subagent records claim, and those that memory notes watch."""

from __future__ import annotations

from collections.abc import Iterator

from recursive_gate.documents import braces
from recursive_gate.documents.blocks import BlockKind
from recursive_gate.documents.document import Entry
from recursive_gate.documents.header import ParsedDocument
from recursive_gate.documents.lists.items import paths_in_item
from recursive_gate.documents.lists.paths import Certainty
from recursive_gate.documents.logical_lines import LABEL, logical_lines
from recursive_gate.documents.markdown import Markdown, Section, normalize_words

# A subagent's record lists its files in these parts of this section.
_IMPACT_TITLE = "claimed file impact"
_IMPACT_PARTS = ("created", "modified")


def subagent_claims(parsed: ParsedDocument) -> list[Entry]:
    """Return the files that a subagent's record says it created or modified."""
    entries: list[Entry] = []
    impact_end = 0
    for section in parsed.markdown.sections:
        if section.title.startswith(_IMPACT_TITLE):
            impact_end = max(impact_end, section.end)
        if section.start < impact_end:
            entries.extend(_claims_in_section(parsed.markdown, section))
    return entries


def _claims_in_section(markdown: Markdown, section: Section) -> Iterator[Entry]:
    # A part starts at a heading, or at a label that is not nested in a list.
    is_wanted_part = section.title in _IMPACT_PARTS
    for line in logical_lines(markdown.blocks(section)):
        text = line.text
        if line.outer_depth <= 0 and (label := LABEL.match(text)):
            is_wanted_part = normalize_words(label[1]) in _IMPACT_PARTS
            text = text[label.end() :].strip()
        if is_wanted_part and line.kind is not BlockKind.FENCE:
            for path in _claimed_paths(text):
                yield Entry(path, line.number, is_claimed=True)


def watched_paths(parsed: ParsedDocument) -> list[Entry]:
    """Return the paths that a memory note owns or watches, if its status is CURRENT.

    The paths that it owns count as claimed, and those that it only watches do not.
    """
    statuses = parsed.fields_named("status")
    if not statuses or statuses[0].value.upper() != "CURRENT":
        return []
    entries = []
    for field in parsed.fields_named("ownspaths") + parsed.fields_named("watchpaths"):
        is_owned = field.name == "ownspaths"
        for item in field.items:
            for pattern in _claimed_paths(item):
                for path in braces.expand(pattern) or [pattern]:
                    entries.append(Entry(path, field.line, is_claimed=is_owned))
    return entries


def _claimed_paths(item: str) -> Iterator[str]:
    for reference in paths_in_item(item):
        if reference.certainty is Certainty.CLAIMED:
            yield reference.path
