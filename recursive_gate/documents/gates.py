"""Reads a document's gate lines, such as "Coverage: PASS"."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from recursive_gate.documents import outcomes
from recursive_gate.documents.inline import visible_text
from recursive_gate.documents.markdown import FIELD_COLON, FIELD_PREFIX, Markdown, Section
from recursive_gate.documents.words import any_of
from recursive_gate.documents.words import results as vocabulary

# How the title of any gate's section starts.
GATE_TITLES = tuple(chain.from_iterable(vocabulary.GATE_HEADINGS.values()))
# In their own sections, any value of these gates counts. The others need a known value.
MAIN_GATES = ("Coverage", "Approval")

# "- **Coverage:** PASS". The groups are the gate's name and the value.
_GATE_LINE = re.compile(
    rf"\n{FIELD_PREFIX}({any_of(vocabulary.GATE_NAMES)}){FIELD_COLON}([^\n]*+)",
    re.IGNORECASE | re.ASCII,
)
# The next line that is not blank.
_NEXT_LINE = re.compile(r"\s*+([^\n]{0,200}+)")
# "PASS" or "passed", but not a template's "PASS / FAIL" or "pass or fail".
_PASS = re.compile(
    r"\W*+pass(?:ed)?\b(?!\W*+(?:or\W++)?fail(?:ed)?\W*+$| ?[/|] ?fail\b)", re.IGNORECASE
)
# A value that could be a gate's: "skipped (offline)".
_POSSIBLE_VALUE = re.compile(rf"\W*+{any_of(vocabulary.GATE_VALUES)}", re.IGNORECASE)
# A value that certainly is one: "FAIL: two tests" in capitals, or "failed" on its own.
_CERTAIN_VALUE = re.compile(
    rf"\W*+(?:{any_of(vocabulary.CAPITAL_GATE_VALUES)}|(?i:(?:pass|fail)(?:ed)?|pending)\W*+$)"
)
_MAX_VALUE_LENGTH = 400


class GateLine(NamedTuple):
    """A line that gives a gate's result."""

    value: str
    start: int  # Its offset in the text.

    @property
    def passes(self) -> bool:
        if not _PASS.match(self.value):
            return False
        if "FAIL" not in self.value:
            return True
        # "PASS (FAIL on first attempt)" passes, but "PASS (actually FAIL)" does not.
        return outcomes.has_passed(self.value[:_MAX_VALUE_LENGTH]) is not False


def read_gates(markdown: Markdown) -> dict[str, GateLine]:
    """Return the line that counts for each gate that the document has, by the gate's name."""
    gates = {}
    for name, titles in vocabulary.GATE_HEADINGS.items():
        sections = markdown.sections_titled(*titles)
        gate = (
            _line_in_sections(markdown.prose, sections, name)
            or _line_anywhere(markdown.prose, name)
            # As a last resort, look inside the code fences of the gate's own sections.
            or _line_in_sections(markdown.visible, sections, name)
        )
        if gate:
            gates[name] = gate
    return gates


def _line_in_sections(text: str, sections: list[Section], name: str) -> GateLine | None:
    """Return the gate's first line that does not pass, or else its first line."""
    lines = []
    for section in sections:
        for line in _gate_lines(text, section.start, section.end, name):
            if name in MAIN_GATES or _POSSIBLE_VALUE.match(line.value):
                lines.append(line)
    if not lines:
        return None

    # Beside "Coverage: PASS", a line such as "Coverage: not reduced" is only a remark.
    certain = [line for line in lines if _CERTAIN_VALUE.match(line.value)]
    lines = certain or lines
    for line in lines:
        if not line.passes:
            return line
    return lines[0]


def _line_anywhere(prose: str, name: str) -> GateLine | None:
    """Return the first line that is certainly the gate's.

    Away from the gate's heading, "Coverage: 85%" and "Audit: skipped (offline)" are not gates.
    """
    # A substring search rules out most documents much faster than the pattern does.
    ending = name[-5:]
    if ending not in prose and ending.upper() not in prose and ending.lower() not in prose:
        return None
    for line in _gate_lines(prose, 0, len(prose), name):
        if _CERTAIN_VALUE.match(line.value):
            return line
    return None


def _gate_lines(text: str, start: int, end: int, name: str) -> Iterator[GateLine]:
    for match in _GATE_LINE.finditer(text, start, end):
        if match[1].lower() != name.lower():
            continue
        value = visible_text(match[2])
        if not value.strip(" *"):
            below = _NEXT_LINE.match(text, match.end(), end)
            if below and _CERTAIN_VALUE.match(below[1]):
                value = below[1]
        if "]" in value or ":" in value:  # It may be "[x] PASS [ ] FAIL" or ":x:".
            value = outcomes.spell_out_marks(value)
        yield GateLine(value, match.start())
