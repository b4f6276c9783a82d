"""A document's gate lines and TODO boxes: whether it has earned a lock."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from recursive_gate.documents import outcomes
from recursive_gate.documents.blocks import BlockKind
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
# Not "TODO for later", and not "TODO app design".
_TODO_TITLE = re.compile(
    r"(?:phase (?:\d++ )*+)?to ?dos?(?: list| checklist| items)?(?: (?:for )?(?:this )?phase[ \d]*+)?"
)
_GATE_LINE = re.compile(rf"\n{LEAD}(coverage|approval|audit|tdd compliance){COLON}([^\n]*+)", re.IGNORECASE | re.ASCII)
_VALUE_BELOW = re.compile(r"\s*+([^\n]{0,200}+)")
# A failure in a table, a heading, a numbered list, or after another gate on the same line.
_FAILS_OUT_OF_FORM = re.compile(
    r"(?:\n[^A-Za-z`\n]{0,12}+|PASS\W{1,6}+)(?:Gate: )?(Coverage|Approval)(?: [Gg]ate)?"
    r"\W{1,8}+FAIL(?:ED)?[ *`|.]*+(?![^\n])"
)
_PASS = re.compile(r"\W*+pass(?:ed)?\b(?!\W*+(?:or\W++)?fail(?:ed)?\W*+$| ?[/|] ?fail\b)", re.IGNORECASE)
_VERDICT = re.compile(r"\W*+(?:pass|fail|pending|blocked|todo|tbd|n/a|not |partial|skipped|incomplete)", re.IGNORECASE)
_PLAINLY_A_VERDICT = re.compile(
    r"\W*+(?:(?:PASS|FAIL|PENDING|BLOCKED|TODO|TBD|N/A|NOT |PARTIAL|INCOMPLETE)|(?i:(?:pass|fail)(?:ed)?|pending)\W*+$)"
)
_BEFORE_A_BOX = r"[ \t>]*+(?:[-*+]|\d++[.)])?+[ \t*_]*+"
_TICKED_BOX = re.compile(rf"\n{_BEFORE_A_BOX}\[[xX]\](?!\()")
_OPEN = rf"(?:\\?\[[ \t\u00a0]{{0,3}}+\\?\](?!\()|[{outcomes.OPEN_BOXES}])"
# Without a bullet, [] is likelier an empty list.
_OPEN_BOX = re.compile(
    rf"\n(?:(?![ \t]*+\[\]){_BEFORE_A_BOX}{_OPEN}(?P<task>[^\n]*+)"
    rf"|(?P<row>\|(?:[^|\n]*+\|)*? *+(?!\[\]){_OPEN} *+\|[^\n]*+))"
)

_HINTS_AT_FAILURE = re.compile(r"fail|\u274c|rejected|not (?:approved|pass)")
_ABOUT_THE_GATE = (
    r"(?:result|verdict|status|outcome|decision|conclusion|gate|check|overall|final|approval|coverage|audit"
    r"|this|the|it|is|has|was|update|for phase \d++)"
)
# Nothing but words for the gate, and then the failure. Not "Failed checks: 0", and not "fail-closed".
_SAYS_FAIL = re.compile(
    rf"[^\w\u274c]*+(?:{_ABOUT_THE_GATE}[^\w\u274c]++){{0,6}}+"
    r"(?:\u274c(?! no\b)|(?-i:FAIL(?:ED|S)?)\b(?!-\w|\W*+(?:0|none|if|when|means)\b)"
    r"|(?:fail(?:ed|s|ing|ure)?|rejected|not approved|(?:did |does )?not pass(?:ed)?(?: yet)?)"
    r"[*_`]*+\s*+(?:$|[.,;(|\u2013\u2014]|- |because))",
    re.IGNORECASE,
)
_SAYS_NOT_YET = re.compile(rf"\W*+(?:{_ABOUT_THE_GATE}\W++){{0,6}}+(pending|blocked|incomplete)\W*+$", re.IGNORECASE)
_ANY_PASS = re.compile(r"(?<!NOT )PASS")
_FAIL_IN_PASSING = re.compile(r"\b(?:PASS|(?i:if|when|unless|no|not|never|until|earlier|previous\w*|first|fixed))")
_FAIL = re.compile(r"\bFAIL(?:ED|S)?\b")
# A title that is the gate's, perhaps with its result; not "Approval gate for payouts" or "TDD compliance log".
_GATES_OWN_TITLE = re.compile(
    r"(?:coverage|approval|audit|tdd compliance) (?:gate|verdict)(?: result| fail(?:ed)?| pending)*$"
)
_RESULT_TITLE = re.compile(rf"(?:{_ABOUT_THE_GATE}|fail|failed)\b")


class Verdict(NamedTuple):
    value: str
    start: int

    @property
    def passes(self) -> bool:
        if not _PASS.match(self.value):
            return False
        return "FAIL" not in self.value or outcomes.has_passed(self.value[:400]) is not False


def is_todo(title: str) -> bool:
    return "do" in title and bool(_TODO_TITLE.fullmatch(title))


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
    end = name[-5:]
    if not any(spelling in prose for spelling in {end, end.lower(), end.upper()}):
        return None
    lines = _lines_in(prose, 0, len(prose), name)
    return next((line for line in lines if _PLAINLY_A_VERDICT.match(line.value)), None)


def unearned(markdown: Markdown, gates: dict[str, Verdict]) -> tuple[str, int] | None:
    """The cause and line of the first thing that should have stopped the lock."""
    for name, verdict in gates.items():
        if not verdict.passes:
            value = verdict.value.strip(" \t*`")[:60] or "nothing"
            return f"its {name} gate says {value}", markdown.line_at(verdict.start)
    if box := _first_in_todo(markdown, _OPEN_BOX):
        task = (box["task"] or box["row"] or "").strip()
        return f"a TODO is open: {task[:80]}", markdown.line_at(box.start())
    for name, section in _gate_sections(markdown, gates):
        if found := _fails_in_other_words(markdown, section, name, gates.get(name)):
            word, line = found
            return f"its {name} gate says {word}", line
    if ("Coverage" not in gates or "Approval" not in gates) and "FAIL" in markdown.prose:
        for failure in _FAILS_OUT_OF_FORM.finditer(markdown.prose):
            if failure[1] not in gates:
                return f"its {failure[1]} gate says FAIL", markdown.line_at(failure.start())
    return None


def are_untouched(markdown: Markdown) -> bool:
    """Whether every TODO box is open and every gate fails, as in a template."""
    if _first_in_todo(markdown, _TICKED_BOX) or not _first_in_todo(markdown, _OPEN_BOX):
        return False
    gates = verdicts(markdown).values()
    return bool(gates) and not any(verdict.passes for verdict in gates)


def _first_in_todo(markdown: Markdown, box: re.Pattern[str]) -> re.Match[str] | None:
    end = 0
    for section in markdown.sections:
        if section.start >= end and is_todo(section.title):
            end = section.end
            if found := box.search(markdown.prose, section.start, end):
                return found
    return None


def _lines_in(text: str, start: int, end: int, name: str) -> Iterator[Verdict]:
    for match in _GATE_LINE.finditer(text, start, end):
        if match[1].lower() != name.lower():
            continue
        value = shown(match[2])
        below = None if value.strip(" *") else _VALUE_BELOW.match(text, match.end(), end)
        if below and _PLAINLY_A_VERDICT.match(below[1]):
            value = below[1]
        if "]" in value or ":" in value:
            value = outcomes.in_words(value)
        yield Verdict(value, match.start())


def _gate_sections(markdown: Markdown, gates: dict[str, Verdict]) -> Iterator[tuple[str, Section]]:
    """Each with its gate's name. A gate that has no line may give its result under a further heading."""
    name, end = "", 0
    for section in markdown.sections:
        if section.title.startswith(GATE_TITLES) and _GATES_OWN_TITLE.match(section.title):
            name = next(name for name, titles in _HEADINGS.items() if section.title.startswith(titles))
            end = 0 if name in gates or name == "Audit" else section.end
            yield name, section
        elif section.start < end and _RESULT_TITLE.match(section.title):
            yield name, section


def _fails_in_other_words(
    markdown: Markdown, section: Section, name: str, passed: Verdict | None
) -> tuple[str, int] | None:
    """What the section says in place of PASS, and on which line."""
    if section.title.endswith((" fail", " failed")):
        return "FAIL", section.line
    text = markdown.visible[section.start : section.own_end]
    if passed and not _HINTS_AT_FAILURE.search(text.lower()):
        return None
    has_no_pass = passed is None and not _ANY_PASS.search(text)
    # An audit is repeated until it passes, and may tell of its earlier rounds.
    settled_at = markdown.line_at(passed.start) if passed and name == "Audit" else 0
    lines = [(section.heading, section.line)]
    for statement in statements(markdown.blocks(section)):
        is_no_verdict = passed and (statement.is_code or statement.kind is BlockKind.COLUMNS)
        if not statement.is_open and statement.line >= settled_at and not is_no_verdict:
            lines += [(line, statement.line) for line in statement.text.split("\n")]
    for line, number in lines:
        if _SAYS_FAIL.match(line) and not _ANY_PASS.search(line):
            return "FAIL", number
        if passed is None and _FAIL.search(line) and not _FAIL_IN_PASSING.search(line):
            return "FAIL", number
        if has_no_pass and (not_yet := _SAYS_NOT_YET.match(line)):
            return not_yet[1].upper(), number
    return None
