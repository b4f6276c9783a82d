"""A document's gate lines and TODO boxes: whether it has earned a lock."""

from __future__ import annotations

import re

from recursive_gate.documents.markdown import COLON, LEAD, Markdown

_HEADINGS = {
    "Coverage": ("coverage gate",),
    "Approval": ("approval gate",),
    "Audit": ("audit verdict", "audit gate"),
    "TDD Compliance": ("tdd compliance",),
}
_NAMES = {name.lower(): name for name in _HEADINGS}
_GATE = re.compile(rf"\n{LEAD}(coverage|approval|audit|tdd compliance){COLON}([^\n]*+)", re.IGNORECASE | re.ASCII)
_PASS = re.compile(r"\W*+pass(?:ed)?\b(?!\W*+(?:or\W++)?fail(?:ed)?\W*+$| ?[/|] ?fail)", re.IGNORECASE)
_VERDICT = re.compile(r"\W*+(?:pass|fail|pending|blocked|todo|tbd|n/a|not |partial|skipped|incomplete)", re.IGNORECASE)
_PLAINLY_A_VERDICT = re.compile(
    r"\W*+(?:(?:PASS|FAIL|PENDING|BLOCKED|TODO|TBD|N/A|NOT |PARTIAL|INCOMPLETE)|(?i:(?:pass|fail)(?:ed)?|pending)\W*+$)"
)
_TODO_TITLES = ("todo", "todos", "to do", "todo list", "todo checklist")
_OPEN_BOX = re.compile(r"\n[ \t>]*+(?:[-*+]|\d++[.)])[ \t]++\[[ \t]?\](?!\()([^\n]*+)")


def verdicts(markdown: Markdown) -> dict[str, re.Match[str]]:
    """The line that counts for each gate that the document has."""
    lines: dict[str, list[re.Match[str]]] = {}
    for match in _GATE.finditer(markdown.prose):
        lines.setdefault(_NAMES[match[1].lower()], []).append(match)
    found = {}
    for name, titles in _HEADINGS.items():
        # "Coverage: 85%" and "Audit: skipped (offline)" are no gates, unless they stand under the gate's heading.
        stated = [match for match in lines.get(name, ()) if _PLAINLY_A_VERDICT.match(match[2])]
        own = _in_own_section(markdown, markdown.prose, name, titles)
        if not own and not stated:
            own = _in_own_section(markdown, markdown.text, name, titles)
        loosely = own if name in ("Coverage", "Approval") else [match for match in own if _VERDICT.match(match[2])]
        own = [match for match in own if _PLAINLY_A_VERDICT.match(match[2])] or loosely
        if own:
            found[name] = next((match for match in own if not _PASS.match(match[2])), own[0])
        elif stated:
            found[name] = stated[0]
    return found


def unearned(markdown: Markdown, gates: dict[str, re.Match[str]]) -> tuple[str, str, int] | None:
    """The rule, cause and line of the first thing that should have stopped the lock."""
    for name, match in gates.items():
        if not _PASS.match(match[2]):
            value = match[2].strip(" \t*`")[:60] or "nothing"
            return "lock-unearned", f"its {name} gate says {value}", markdown.line_at(match.start())
    for section in markdown.under(*_TODO_TITLES, whole=True):
        if box := _OPEN_BOX.search(markdown.prose, section.start, section.end):
            return "lock-unearned", f"a TODO is open: {box[1].strip()[:80]}", markdown.line_at(box.start())
    return None


def _in_own_section(markdown: Markdown, text: str, name: str, titles: tuple[str, ...]) -> list[re.Match[str]]:
    return [
        match
        for section in markdown.under(*titles)
        for match in _GATE.finditer(text, section.start, section.end)
        if _NAMES[match[1].lower()] == name
    ]
