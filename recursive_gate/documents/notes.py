"""The paths that subagent records claim and that memory notes watch."""

from __future__ import annotations

from recursive_gate.documents import braces, entries
from recursive_gate.documents.document import Entry
from recursive_gate.documents.file_lists import entries_under
from recursive_gate.documents.header import Parsed
from recursive_gate.documents.stances import Stance


def subagent_claims(parsed: Parsed) -> list[Entry]:
    return entries_under(parsed, "claimed file impact", ("created", "modified"))


def watched_paths(parsed: Parsed) -> list[Entry]:
    """Empty unless the note is CURRENT. A path that it owns is firm."""
    if not any(field.value.upper() == "CURRENT" for field in parsed.named("status")[:1]):
        return []
    return [
        Entry(path, field.line, firm=field.name == "ownspaths")
        for field in (*parsed.named("ownspaths"), *parsed.named("watchpaths"))
        for item in field.items
        for written, stance, _, _ in entries.in_item(item)
        if stance is Stance.CLAIMED
        for path in (braces.expand(written) or [written])
    ]
