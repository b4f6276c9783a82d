"""Finds a reason why a document should not have been locked: a failed gate or an open TODO.

Authors do not always write a failure as a gate line, so other wordings are looked for too.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from recursive_gate.documents import todos
from recursive_gate.documents.blocks import BlockKind
from recursive_gate.documents.gates import GATE_TITLES, MAIN_GATES, GateLine
from recursive_gate.documents.logical_lines import logical_lines
from recursive_gate.documents.markdown import Markdown, Section
from recursive_gate.documents.words import any_of
from recursive_gate.documents.words import results as vocabulary

_INTRODUCTION = any_of(vocabulary.RESULT_INTRODUCTIONS)

# A gate's title, perhaps with its result: "approval gate failed". Not "approval gate for payouts"
# or "tdd compliance log".
_GATE_TITLE = re.compile(
    rf"{any_of(vocabulary.GATE_NAMES)} (?:gate|verdict)(?: result| fail(?:ed)?| pending)*$"
)
# A subheading that gives the result: "final verdict".
_RESULT_TITLE = re.compile(rf"(?:{_INTRODUCTION}|fail|failed)\b")

# "FAIL" in capitals, but not "FAIL: 0", "FAIL if ..." or "FAIL-safe".
_CAPITAL_FAILURE = rf"(?-i:FAIL(?:ED|S)?)\b(?!-\w|\W*+{any_of(vocabulary.AFTER_UNREAL_FAILURE)}\b)"
# "failed" at the end of a clause, but not "Failed checks: 0" or "fail-closed".
_WORDED_FAILURE = (
    rf"{any_of(vocabulary.GATE_FAILURES)}[*_`]*+\s*+(?:$|[.,;(|\u2013\u2014]|- |because)"
)
# Only introductory words, and then a cross mark or a failure: "The gate did not pass."
_STATES_FAILURE = re.compile(
    rf"[^\w\u274c]*+(?:{_INTRODUCTION}[^\w\u274c]++){{0,6}}+"
    rf"(?:\u274c(?! no\b)|{_CAPITAL_FAILURE}|{_WORDED_FAILURE})",
    re.IGNORECASE,
)
# "**Result:** blocked". The group is the last word.
_STATES_UNDECIDED = re.compile(
    rf"\W*+(?:{_INTRODUCTION}\W++){{0,6}}+({any_of(vocabulary.UNDECIDED)})\W*+$", re.IGNORECASE
)
_FAILURE_HINT = re.compile(any_of(vocabulary.GATE_FAILURE_HINTS))
_PASS_ANYWHERE = re.compile(r"(?<!NOT )PASS")
_FAIL_ANYWHERE = re.compile(r"\bFAIL(?:ED|S)?\b")
# The "If" in "If FAIL, list the fixes".
_FAILURE_QUALIFIER = re.compile(rf"\b(?:PASS|(?i:{any_of(vocabulary.FAILURE_QUALIFIERS)}))")

# A failure in a table, a heading or a numbered list, or after another gate on the same line:
# "| Coverage | FAIL |" or "Coverage: PASS, Approval: FAIL". The group is the gate's name.
_STRAY_FAILURE = re.compile(
    r"(?:\n[^A-Za-z`\n]{0,12}+|PASS\W{1,6}+)(?:Gate: )?(Coverage|Approval)(?: [Gg]ate)?"
    r"\W{1,8}+FAIL(?:ED)?[ *`|.]*+(?![^\n])"
)

_MAX_QUOTED_VALUE = 60
_MAX_QUOTED_TASK = 80


def first_failure(markdown: Markdown, gates: dict[str, GateLine]) -> tuple[str, int] | None:
    """Return the cause and line of the first thing that should have prevented the lock."""
    for name, gate in gates.items():
        if not gate.passes:
            value = gate.value.strip(" \t*`")[:_MAX_QUOTED_VALUE] or "nothing"
            return f"its {name} gate says {value}", markdown.line_at(gate.start)

    open_task = todos.first_open_task(markdown)
    if open_task:
        task, line = open_task
        return f"a TODO is open: {task[:_MAX_QUOTED_TASK]}", line

    for name, section in _gate_sections(markdown, gates):
        failure = _failure_in_section(markdown, section, name, gates.get(name))
        if failure:
            value, line = failure
            return f"its {name} gate says {value}", line

    return _stray_failure(markdown, gates)


def _stray_failure(markdown: Markdown, gates: dict[str, GateLine]) -> tuple[str, int] | None:
    """Look through the whole document for the failure of a gate that has no gate line."""
    if all(name in gates for name in MAIN_GATES) or "FAIL" not in markdown.prose:
        return None
    for match in _STRAY_FAILURE.finditer(markdown.prose):
        name = match[1]
        if name not in gates:
            return f"its {name} gate says FAIL", markdown.line_at(match.start())
    return None


def _gate_sections(markdown: Markdown, gates: dict[str, GateLine]) -> Iterator[tuple[str, Section]]:
    """Yield each section that may give a gate's result, with the gate's name."""
    name = ""
    subsections_end = 0
    for section in markdown.sections:
        if section.title.startswith(GATE_TITLES) and _GATE_TITLE.match(section.title):
            name = _gate_name(section.title)
            # A gate that has no line may give its result under a subheading.
            reads_subsections = name not in gates and name != "Audit"
            subsections_end = section.end if reads_subsections else 0
            yield name, section
        elif section.start < subsections_end and _RESULT_TITLE.match(section.title):
            yield name, section


def _gate_name(title: str) -> str:
    for name, titles in vocabulary.GATE_HEADINGS.items():
        if title.startswith(titles):
            return name
    raise AssertionError(f"not a gate's title: {title}")


def _failure_in_section(
    markdown: Markdown, section: Section, name: str, gate: GateLine | None
) -> tuple[str, int] | None:
    """Return what a gate's section says in place of PASS, and on which line.

    `gate` is the gate's line, if it has one. That line passes.
    """
    if section.title.endswith((" fail", " failed")):
        return "FAIL", section.line
    text = markdown.visible[section.start : section.own_end]
    if gate and not _FAILURE_HINT.search(text.lower()):
        return None

    has_pass = gate is not None or _PASS_ANYWHERE.search(text)
    for line, number in _result_lines(markdown, section, name, gate):
        if _STATES_FAILURE.match(line) and not _PASS_ANYWHERE.search(line):
            return "FAIL", number
        # Without a gate line, FAIL anywhere in a sentence is enough.
        if gate is None and _FAIL_ANYWHERE.search(line) and not _FAILURE_QUALIFIER.search(line):
            return "FAIL", number
        if not has_pass and (undecided := _STATES_UNDECIDED.match(line)):
            return undecided[1].upper(), number
    return None


def _result_lines(
    markdown: Markdown, section: Section, name: str, gate: GateLine | None
) -> Iterator[tuple[str, int]]:
    """Yield the text and number of each line of a section that could state the gate's result."""
    yield section.heading, section.line

    # An audit is repeated until it passes, and may describe its earlier rounds.
    first_number = 0
    if gate and name == "Audit":
        first_number = markdown.line_at(gate.start)

    for line in logical_lines(markdown.blocks(section)):
        if line.is_unticked or line.number < first_number:
            continue
        # Pasted output, or a column called "Failed", does not overrule a gate line.
        if gate and (line.is_code or line.kind is BlockKind.COLUMNS):
            continue
        for text in line.text.split("\n"):
            yield text, line.number
