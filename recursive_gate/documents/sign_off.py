"""Reads how QA was carried out, and who signed it off."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from recursive_gate.documents import signers
from recursive_gate.documents.block_syntax import split_cells
from recursive_gate.documents.blocks import BlockKind
from recursive_gate.documents.logical_lines import logical_lines
from recursive_gate.documents.markdown import (
    FIELD_COLON,
    FIELD_PREFIX,
    Markdown,
    Section,
    normalize_words,
)
from recursive_gate.documents.words import any_of
from recursive_gate.documents.words import results as vocabulary

# The QA execution modes.
HUMAN = "human"
HYBRID = "hybrid"
AGENT_OPERATED = "agent-operated"

# "QA Execution Mode: ", also as a heading or above a bullet, or "| QA Mode |".
_MODE_FIELD = (
    rf"(?:#++[ \t]++|\|[ \t]*+)?{FIELD_PREFIX}"
    rf"QA (?:Execution )?Mode(?:{FIELD_COLON}(?:\n++- )?|[* ]*+\|)"
)
# "## QA Execution Mode", with the value below.
_MODE_HEADING = r"#*+[ \t]*+QA Execution Mode\s[-=\s]*+"
_MODE = re.compile(rf"\n(?:{_MODE_FIELD}|{_MODE_HEADING})([^\n]*+)", re.IGNORECASE)
# "agent + human"
_BOTH_MODES = re.compile(r"\W*+agent(?:.operated)? (?:\+|&|and) (?:human|user)\W*+$", re.IGNORECASE)

# "manual qa sign off" or "user approval"
_TITLE = re.compile(
    rf"(?:{any_of(vocabulary.SIGN_OFF_TITLE_PREFIXES)} )*+sign ?off|(?:user|human) approval"
)
_APPROVED_BY = rf"{any_of(vocabulary.APPROVAL_VERBS)}[ -]by"
_APPROVER_LABEL = any_of((_APPROVED_BY, *vocabulary.APPROVER_LABELS))
_TESTER_LABEL = any_of(vocabulary.TESTER_LABELS)
# "Approved by: Dana", with the name in group 1, or "Approved by Dana", with it in group 2.
_APPROVER = re.compile(
    rf"{FIELD_PREFIX}{_APPROVER_LABEL}{FIELD_COLON}(.*+)|{FIELD_PREFIX}{_APPROVED_BY} (.++)",
    re.IGNORECASE,
)
# "Tester: Dana" or "Tested by Dana", with the same groups.
_TESTER = re.compile(
    rf"{FIELD_PREFIX}{_TESTER_LABEL}{FIELD_COLON}(.*+)|{FIELD_PREFIX}(?:tested|verified) by (.++)",
    re.IGNORECASE,
)
# The title of a table's column or row that holds the signer: "approver" or "name".
_SIGNER_TITLE = re.compile(f"{_APPROVER_LABEL}|{_TESTER_LABEL}")
# "Decision: approved". The group is the value.
_DECISION = re.compile(
    rf"{FIELD_PREFIX}{any_of(vocabulary.DECISION_LABELS)}{FIELD_COLON}(.*+)", re.IGNORECASE
)
# A decision that is not an approval: "no", "pending user review" or "rejected".
_NOT_APPROVED = re.compile(
    rf"(?:no|(?:pending|awaiting){any_of(vocabulary.AWAITED)}*+)$|{any_of(vocabulary.REFUSALS)}\b"
)
# "Date: today" or "All five scenarios passed."
_UNRELATED_LINE = re.compile(
    rf"{FIELD_PREFIX}(?:{any_of(vocabulary.UNRELATED_LABELS)}{FIELD_COLON}"
    r"|(?:all |the )?(?:\w++ )?(?:scenarios|tests|checks) (?:have )?(?:pass|passed|ran)\W*+$)",
    re.IGNORECASE,
)
# "please sign below"
_REQUEST = re.compile(any_of(vocabulary.SIGN_OFF_REQUESTS))
# "approved" or "lgtm"
_GIVEN = re.compile(rf"\b{any_of(vocabulary.SIGN_OFF_GIVEN)}\b")


class QaSignOff(NamedTuple):
    """A QA document's execution mode and signer."""

    mode: str = ""
    signer: str = ""  # A person if any has signed, or else a program.
    unsigned_line: int | None = None  # The line whose mode needs a person, if none has signed.


def is_title(title: str) -> bool:
    """Return whether a section with this title holds the sign-off."""
    return bool(_TITLE.match(title))


def read_sign_off(markdown: Markdown) -> QaSignOff:
    """Return the document's QA mode and signer, and whether a person still has to sign."""
    mode, mode_line = _read_mode(markdown)
    needs_person = mode in (HUMAN, HYBRID)

    candidates = []
    sections = _sign_off_sections(markdown)
    if sections:
        candidates = _signers_in_sections(markdown, sections)
    elif needs_person:
        candidates = _approvers_anywhere(markdown)

    signed = [signer for signer in candidates if signers.has_signed(signer)]
    for signer in signed:
        if not signers.is_program(signer):
            return QaSignOff(mode, _tidy(signer))
    program = _tidy(signed[0]) if signed else ""
    return QaSignOff(mode, program, mode_line if needs_person else None)


def _tidy(signer: str) -> str:
    return signer.strip(" `*")[: signers.MAX_SIGNER_LENGTH]


def _read_mode(markdown: Markdown) -> tuple[str, int | None]:
    """Return the mode and its line. If several are stated, one that needs a person counts."""
    mode = ""
    line = None
    for match in _MODE.finditer(markdown.prose):
        stated = _parse_mode(match[1])
        if stated:
            mode = stated
            line = markdown.line_at(match.start())
        if stated in (HUMAN, HYBRID):
            break
    return mode, line


def _parse_mode(value: str) -> str:
    text = normalize_words(value)
    if HUMAN in text and HYBRID in text and "agent operated" in text:
        return ""  # The template's own line offers every mode, and chooses none.
    if _BOTH_MODES.match(value):
        return HYBRID
    for mode in (HUMAN, HYBRID):
        if text.removeprefix("manual ").startswith(mode):
            return mode
    if text.startswith("agent"):
        return AGENT_OPERATED
    return ""


def _sign_off_sections(markdown: Markdown) -> list[Section]:
    """Return the sections with a sign-off's title, and their subsections."""
    sections = []
    end = 0
    for section in markdown.sections:
        if is_title(section.title):
            end = max(end, section.end)
        if section.start < end:
            sections.append(section)
    return sections


def _approvers_anywhere(markdown: Markdown) -> list[str]:
    """Return the approvers of a document with no sign-off section. Only a field can name one."""
    approvers = []
    for text in _joined_lines(markdown, [markdown.preamble, *markdown.sections]):
        field = _APPROVER.match(text)
        if field and field[1]:
            approvers.append(field[1])
    return approvers


def _signers_in_sections(markdown: Markdown, sections: list[Section]) -> list[str]:
    """Return the texts that may name the signer."""
    lines = _joined_lines(markdown, sections)
    if _last_decision_withholds_approval(lines):
        return []
    names = _field_values(_APPROVER, lines) or _field_values(_TESTER, lines)
    if names:
        return names
    if any(signers.denies_sign_off(text) for text in lines):
        return []
    # Without a field for the signer, any sentence or filled row may be the sign-off.
    return [text for text in lines if not _UNRELATED_LINE.match(text) and not _is_request(text)]


def _last_decision_withholds_approval(lines: list[str]) -> bool:
    for text in reversed(lines):
        decision = _DECISION.match(text)
        if decision:
            return bool(_NOT_APPROVED.match(normalize_words(decision[1])))
    return False


def _field_values(pattern: re.Pattern[str], lines: list[str]) -> list[str]:
    values = []
    for text in lines:
        field = pattern.match(text)
        if field:
            values.append(field[1] or field[2] or "")
    return values


def _is_request(text: str) -> bool:
    text = normalize_words(text)
    return bool(_REQUEST.search(text)) and not _GIVEN.search(text)


def _joined_lines(markdown: Markdown, sections: list[Section]) -> list[str]:
    """Return the sections' lines, with a name below an empty "Approved by:" joined to that."""
    lines: list[str] = []
    expects_name = False
    for text in _line_texts(markdown, sections):
        if expects_name and ":" not in text and not _UNRELATED_LINE.match(text):
            lines[-1] += f" {text}"
        else:
            lines.append(text)
        expects_name = text.rstrip("*").endswith(":") and bool(_APPROVER.match(text))
    return lines


def _line_texts(markdown: Markdown, sections: list[Section]) -> Iterator[str]:
    """Yield the text of each line. A table's row is reduced to a field, or to its signer."""
    signer_column = 0
    for section in sections:
        for line in logical_lines(markdown.blocks(section)):
            if line.kind is BlockKind.COLUMNS:
                signer_column = _find_signer_column(split_cells(line.text))
            elif line.kind is BlockKind.ROW:
                text = _row_text(split_cells(line.text) or [""], signer_column)
                if text is not None:
                    yield text
            elif line.kind is not BlockKind.FENCE and not line.is_unticked:
                yield line.text


def _find_signer_column(titles: list[str]) -> int:
    for index, title in enumerate(titles):
        if _SIGNER_TITLE.fullmatch(normalize_words(title)):
            return index
    return 0


def _row_text(cells: list[str], signer_column: int) -> str | None:
    """Return the field or signer in a row, or None if it has neither or withholds approval."""
    if len(cells) == 2:
        name, value = cells
        title = normalize_words(name)
        # In "| User | 2026-03-01 |", the first cell is the signer and not a label.
        if _SIGNER_TITLE.fullmatch(title) and title not in ("user", "tester"):
            return f"Approved by: {value}"
        if _DECISION.match(f"{name}:"):
            return f"{name}: {value}"

    if signer_column >= len(cells):
        return None
    for cell in cells:
        text = normalize_words(cell)
        # A bare "No" could answer any column's question.
        if text != "no" and _NOT_APPROVED.match(text):
            return None
    return cells[signer_column]
