"""A document's gate lines and TODO boxes: whether it has earned a lock."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from recursive_gate.documents.inline import shown
from recursive_gate.documents.markdown import COLON, LEAD, Markdown, Section
from recursive_gate.documents.statements import statements

_HEADINGS = {
    "Coverage": ("coverage gate",),
    "Approval": ("approval gate",),
    "Audit": ("audit verdict", "audit gate"),
    "TDD Compliance": ("tdd compliance",),
}
GATE_TITLES = tuple(title for titles in _HEADINGS.values() for title in titles)
TODO_TITLES = ("todo", "todos", "to do", "todo list", "todo checklist")
_GATE_LINE = re.compile(rf"\n{LEAD}(coverage|approval|audit|tdd compliance){COLON}([^\n]*+)", re.IGNORECASE | re.ASCII)
_PASS = re.compile(r"\W*+pass(?:ed)?\b(?!\W*+(?:or\W++)?fail(?:ed)?\W*+$| ?[/|] ?fail)", re.IGNORECASE)
_VERDICT = re.compile(r"\W*+(?:pass|fail|pending|blocked|todo|tbd|n/a|not |partial|skipped|incomplete)", re.IGNORECASE)
_PLAINLY_A_VERDICT = re.compile(
    r"\W*+(?:(?:PASS|FAIL|PENDING|BLOCKED|TODO|TBD|N/A|NOT |PARTIAL|INCOMPLETE)|(?i:(?:pass|fail)(?:ed)?|pending)\W*+$)"
)
_BOX = re.compile(r"\n[ \t>]*+(?:[-*+]|\d++[.)])[ \t]++\[(?:[ \t]?|(?P<tick>[xX]))\](?!\()(?P<task>[^\n]*+)")
_OPEN_BOX = re.compile(r"\n[ \t>]*+(?:[-*+]|\d++[.)])[ \t]++\[[ \t]?\](?!\()([^\n]*+)")

_HINTS_AT_FAILURE = re.compile(r"fail|\u274c|rejected|not approved")
_ABOUT_THE_GATE = (
    r"(?:result|verdict|status|outcome|decision|conclusion|gate|check|overall|final|approval|coverage|audit"
    r"|this|the|it|is|has|was)"
)
# Nothing but words for the gate, and then the failure. Not "Failed checks: 0", and not "fail-closed".
_SAYS_FAIL = re.compile(
    rf"[^\w\u274c]*+(?:{_ABOUT_THE_GATE}[^\w\u274c]++){{0,6}}+"
    r"(?:\u274c|(?-i:FAIL(?:ED|S)?)\b(?!-\w|\W*+(?:0|none|if|when|means)\b)"
    r"|(?:fail(?:ed|s|ing|ure)?|rejected|not approved)[*_`]*+\s*+(?:$|[.,;(|\u2013\u2014]|- |because))",
    re.IGNORECASE,
)
_FAIL_IN_PASSING = re.compile(r"\b(?:PASS|(?i:if|when|unless|no|not|never|until|earlier|previous\w*|first|fixed))")
_FAIL = re.compile(r"\bFAIL(?:ED|S)?\b")
# A title that is the gate's, perhaps with its result; not "Approval gate for payouts" or "TDD compliance log".
_GATES_OWN_TITLE = re.compile(r"(?:coverage|approval|audit|tdd compliance) (?:gate|verdict)(?: result| fail(?:ed)?)*$")


class Verdict(NamedTuple):
    value: str
    start: int

    @property
    def passes(self) -> bool:
        return bool(_PASS.match(self.value))


def verdicts(markdown: Markdown) -> dict[str, Verdict]:
    """The line that counts for each gate that the document has."""
    found = {}
    for name, titles in _HEADINGS.items():
        sections = markdown.under(*titles)
        verdict = _own_verdict(markdown.prose, sections, name) or _stated_elsewhere(markdown.prose, name)
        if verdict := verdict or _own_verdict(markdown.visible, sections, name):
            found[name] = verdict
    return found


def _own_verdict(text: str, sections: list[Section], name: str) -> Verdict | None:
    lines = [line for section in sections for line in _lines_in(text, section.start, section.end, name)]
    if name not in ("Coverage", "Approval"):
        lines = [line for line in lines if _VERDICT.match(line.value)]
    lines = [line for line in lines if _PLAINLY_A_VERDICT.match(line.value)] or lines
    return next((line for line in lines if not line.passes), lines[0] if lines else None)


def _stated_elsewhere(prose: str, name: str) -> Verdict | None:
    """Away from the gate's heading, "Coverage: 85%" and "Audit: skipped (offline)" are no gates."""
    if name[-5:].lower() not in prose and name[-5:].upper() not in prose and name not in prose:
        return None
    lines = _lines_in(prose, 0, len(prose), name)
    return next((line for line in lines if _PLAINLY_A_VERDICT.match(line.value)), None)


def unearned(markdown: Markdown, gates: dict[str, Verdict]) -> tuple[str, int] | None:
    """The cause and line of the first thing that should have stopped the lock."""
    for name, verdict in gates.items():
        if not verdict.passes:
            value = verdict.value.strip(" \t*`")[:60] or "nothing"
            return f"its {name} gate says {value}", markdown.line_at(verdict.start)
    for section in markdown.under(*TODO_TITLES, whole=True):
        if box := _OPEN_BOX.search(markdown.prose, section.start, section.end):
            return f"a TODO is open: {box[1].strip()[:80]}", markdown.line_at(box.start())
    for section in markdown.sections:
        if section.title.startswith(GATE_TITLES) and _GATES_OWN_TITLE.match(section.title):
            name = next(name for name, titles in _HEADINGS.items() if section.title.startswith(titles))
            if line := _fails_in_other_words(markdown, section, name, gates.get(name)):
                return f"its {name} gate says FAIL", line
    return None


def are_untouched(markdown: Markdown) -> bool:
    """Whether every TODO box is open and every gate fails, as in a template."""
    sections = markdown.under(*TODO_TITLES, whole=True)
    boxes = [box for section in sections for box in _BOX.finditer(markdown.prose, section.start, section.end)]
    if not boxes or any(box["tick"] for box in boxes):
        return False
    gates = verdicts(markdown).values()
    return bool(gates) and not any(verdict.passes for verdict in gates)


def _lines_in(text: str, start: int, end: int, name: str) -> Iterator[Verdict]:
    for match in _GATE_LINE.finditer(text, start, end):
        if match[1].lower() == name.lower():
            yield Verdict(shown(match[2]), match.start())


def _fails_in_other_words(markdown: Markdown, section: Section, name: str, passed: Verdict | None) -> int | None:
    if "fail" in section.title:
        return section.line
    if not _HINTS_AT_FAILURE.search(markdown.visible[section.start : section.own_end].lower()):
        return None
    # An audit is repeated until it passes, and may tell of its earlier rounds.
    settled_at = markdown.line_at(passed.start) if passed and name == "Audit" else 0
    for statement in statements(markdown.blocks(section)):
        if statement.is_open or statement.line < settled_at or (passed and statement.is_code):
            continue
        for line in statement.text.split("\n"):
            if _SAYS_FAIL.match(line) and "PASS" not in line:
                return statement.line
            if passed is None and _FAIL.search(line) and not _FAIL_IN_PASSING.search(line):
                return statement.line
    return None
