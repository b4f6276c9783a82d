"""A QA document's scenarios and their results. Prose that fits no known form yields nothing."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from recursive_gate.documents.blocks import Kind, split_cells
from recursive_gate.documents.document import Scenario
from recursive_gate.documents.gates import GATE_TITLES, TODO_TITLES
from recursive_gate.documents.markdown import COLON, LEAD, Markdown, Section, words
from recursive_gate.documents.scenario_names import key_of, without_id
from recursive_gate.documents.statements import Statement, statements

_STATEMENT_READ = 2000
_MARKS = {"\u274c": "FAIL ", "\u2717": "FAIL ", "\u2718": "FAIL ", "\u2705": "PASS ", "\u2713": "PASS "}
_SIGNS_OF_A_RESULT = ("PASS", "FAIL", *_MARKS)
_RESULTS_TITLE = re.compile("scenario|result|re ?test|test case")
# What failed under these is not what the QA found.
_OTHER_TITLE = re.compile(
    r"background|context|history|previous|prior|earlier|before|baseline|known|legend|example|template|expected|red\b"
    r"|root cause|reproduc|out of scope"
)
# Likeliest to hold the last word first.
_RESULT_COLUMNS = ("retest", "pass fail", "verdict", "result", "outcome", "status", "pass", "passed")
_DETAILS = re.compile(r"(?:expected|observed|actual|notes?|steps?|before|previously|evidence|comments?|red|logs?)\b")
_NEVER_THE_RESULT = re.compile(r"expected|before|previous|red\b|baseline")
_OTHER_COLUMNS = ("", "no", "date", "attempt", "round", "build", "tester")

_OUTCOME = re.compile(r"\W*+(pass|fail)(?:ed)?\b(?![ \t]*+/|-\w)(.*+)", re.IGNORECASE)
_LOUD_OUTCOME = re.compile(r"\W*+(?:PASS|FAIL)(?:ED)?\b")
_ENDS_WELL = re.compile(
    r"\bPASS|(?i:(?:->|\u2192|then|now|re-?test(?:ed)?)\W{1,4}pass|^\W*+(?:as expected|expected\)))"
)
_RESULT_LINE = re.compile(
    rf"{LEAD}(?:(?:overall|final|qa) )*+(?:result|status|outcome|verdict|pass/fail|re-?test){COLON}(.*+)", re.IGNORECASE
)
_THEN_OUTCOME = re.compile(
    r"(?:->|=>|[:(\[\u2192\u2013\u2014]| -|[.!?,;] | (?=\*\*))\W{0,8}+"
    r"(?=(?:PASS|FAIL)(?:ED)?\b|(?i:pass|fail)(?:ed)?[*`)\].]*+(?:$| ?[(,;\u2014]| - ))"
    r"|(?<!must)(?<!should)(?<! to)(?<! not)(?<! or)(?<!/) (?=(?:PASS|FAIL)(?:ED)?\W*+$)"
)
_OUTCOME_FIRST = re.compile(r"\W*+(?:(PASS|FAIL)(?:ED)?\b\W++)++([^\W\d].*+)")
_DETAIL_BEFORE = re.compile(r"\b(?:expected|previously|before|was)(?: result)?\W*+$", re.IGNORECASE)
_NUMBERED = re.compile(r"\n[ \t>]*+(\d{1,9}+)[.)]")
_TELLS_OF_TESTS = re.compile(
    r"\b(?:\d++ (?:\w++ )?(?:passed|passing|failed)|(?:tests?|suites?|checks?|specs?)(?: \w++){0,2}? pass(?:e[sd])?\b"
    r"|(?:tests?|suites?)(?: \w++){0,2}? green\b|exit(?:ed with)?(?: code| status)?:? `?0\b)",
    re.IGNORECASE,
)
_ONLY_EXPECTED = re.compile(r"\b(?:should|must|will|until|once|if|ensure|sure|not|to)\b[^.\n]*+$", re.IGNORECASE)
_WISHES = re.compile(r"\b(?:should|must|will|not|to)\b", re.IGNORECASE)


class _Result(NamedTuple):
    scenario: Scenario
    passed: bool


def scenarios(markdown: Markdown) -> tuple[tuple[Scenario, ...], tuple[Scenario, ...]]:
    """Those whose last recorded result is a failure, and those that passed."""
    failed: dict[str, Scenario] = {}
    passed: dict[str, Scenario] = {}
    by_name: dict[str, list[str]] = {}
    for found, has_passed in _results(markdown):
        key = key_of(found.name)
        scenario = found._replace(name=found.name.strip(" *`:.")[:200])
        if has_passed:
            passed[key] = scenario
            # A retest may have an id of its own, or none.
            for same in (key, *by_name.pop(without_id(key), ())):
                failed.pop(same, None)
        else:
            by_name.setdefault(without_id(key), []).append(key)
            passed.pop(key, None)
            failed[key] = scenario
    return tuple(failed.values()), tuple(passed.values())


def tells_of_tests(markdown: Markdown, start: int) -> bool:
    """Whether the text from `start` says how tests went, as in "12 passed"."""
    text = markdown.visible
    for line in text[start:].lower().split("\n"):
        if "pass" in line or "failed" in line or "green" in line or "exit" in line:
            for told in _TELLS_OF_TESTS.finditer(line):
                before = line[max(told.start() - 40, 0) : told.start()]
                if not _WISHES.search(told[0]) and not _ONLY_EXPECTED.search(before):
                    return True
    return False


def _results(markdown: Markdown) -> Iterator[_Result]:
    results_end = other_end = 0
    for section in (markdown.preamble, *markdown.sections):
        title = section.title
        if title.startswith(GATE_TITLES) or title in TODO_TITLES:
            continue
        is_own_scenario = section.start < results_end
        if section.level > 1 and not is_own_scenario:
            if _RESULTS_TITLE.search(title):
                results_end = section.end
            elif _OTHER_TITLE.match(title):
                other_end = max(other_end, section.end)
        holds_results = section.start < results_end
        text = markdown.prose[section.start : section.own_end]
        if holds_results or "|" in text:
            text = text.upper()
        if any(sign in text for sign in _SIGNS_OF_A_RESULT):
            reader = _SectionReader(markdown, section, holds_results, not holds_results and section.start < other_end)
            yield from reader.results()


class _SectionReader:
    def __init__(self, markdown: Markdown, section: Section, holds_results: bool, is_aside: bool) -> None:
        self._markdown = markdown
        self._section = section
        self._holds_results = holds_results  # Elsewhere, only a result in capitals counts in a list.
        self._is_aside = is_aside
        self._columns: list[str] = []
        self._scenario = Scenario(section.heading, section.line)
        self._detail_depth: int | None = None  # Of an item such as "Observed:", under which nothing is a result.

    def results(self) -> Iterator[_Result]:
        section = self._section
        if section.level > 1 and not self._is_aside:
            yield from self._in_item(_in_words(section.heading), section.line, True)
        for statement in statements(self._markdown.blocks(section)):
            text = _in_words(statement.text)
            if statement.kind is Kind.COLUMNS:
                self._columns = [words(cell) for cell in split_cells(text)]
            elif statement.kind is Kind.ROW:
                if not self._is_aside or any("scenario" in column for column in self._columns):
                    yield from self._in_row(split_cells(text), statement.line)
            elif statement.kind is Kind.CODE and self._holds_results:
                yield from self._in_item(text.lstrip("-*+ "), statement.line, False) if text[0] in "-*+" else ()
            elif not statement.is_code and not self._is_aside and section.level:
                yield from self._in_statement(statement, text)

    def _in_statement(self, statement: Statement, text: str) -> Iterator[_Result]:
        depth = statement.depth - statement.is_item
        if self._detail_depth is not None and depth > self._detail_depth:
            return
        label = words(text.partition(":")[0]) if ":" in text else ""
        is_detail = _DETAILS.fullmatch(label.removesuffix(" result"))
        self._detail_depth = depth if is_detail else None
        is_outcome = statement.depth and _LOUD_OUTCOME.fullmatch(text.rstrip(" .*`"))
        if stated := _RESULT_LINE.match(text):
            yield from self._outcome(self._scenario._replace(line=statement.line), stated[1])
        elif is_outcome or (label in ("actual", "observed", "actual result") and _LOUD_OUTCOME.match(text, len(label))):
            yield from self._outcome(self._scenario._replace(line=statement.line), text.rpartition(":")[2])
        elif not is_detail and (statement.is_item or text.startswith(("**", "Scenario"))):
            yield from self._in_item(text, statement.line, not depth)

    def _in_item(self, text: str, line: int, is_outermost: bool) -> list[_Result]:
        numbered = _NUMBERED.match("\n" + self._markdown.lines[line][:20])
        scenario = Scenario(text, line, numbered[1] if numbered else "")
        found: list[_Result] = []
        if stated := _OUTCOME_FIRST.match(text):
            found = [_Result(scenario._replace(name=stated[2]), stated[1] == "PASS")]
        else:
            for stated in _THEN_OUTCOME.finditer(text):
                name = text[: stated.start()]
                if not _DETAIL_BEFORE.search(name[-30:]):
                    found = self._outcome(scenario._replace(name=name), text[stated.end() :])
                    break
        if is_outermost:
            self._scenario = found[0].scenario if found else scenario
        return found

    def _in_row(self, cells: list[str], line: int) -> list[_Result]:
        named = dict(zip(self._columns, cells, strict=False))
        if len(cells) == 2 and words(cells[0]) in _RESULT_COLUMNS:
            return _result(self._scenario._replace(line=line), cells[1])
        exact = [column for column in _RESULT_COLUMNS if column in named]
        loose = [column for column in named if column.endswith(_RESULT_COLUMNS) and "expected" not in column]
        # With no column for the result, there may be one for each browser.
        loud = [
            column
            for column, cell in named.items()
            if not loose and _LOUD_OUTCOME.match(cell) and not _NEVER_THE_RESULT.search(column)
        ]
        # The same scenario may be tried in several browsers, so every column that is no detail is part of its name.
        unnamed = {*loose, *loud, *_OTHER_COLUMNS}
        naming = (cell for column, cell in named.items() if column not in unnamed and not _DETAILS.match(column))
        first = cells[0] if cells else ""
        scenario = Scenario(" / ".join(filter(None, naming)) or first, line, first if first.isdecimal() else "")
        results = [result for column in exact or loose or loud for result in _result(scenario, named[column])]
        if loud:
            results.sort(key=lambda result: result.passed)
        return results[:1]

    def _outcome(self, scenario: Scenario, text: str) -> list[_Result]:
        return _result(scenario, text) if self._holds_results or _LOUD_OUTCOME.match(text) else []


def _in_words(text: str) -> str:
    if len(text) > _STATEMENT_READ:
        text = f"{text[: _STATEMENT_READ // 2]} {text[-_STATEMENT_READ // 2 :]}"
    if not text.isascii():
        for mark, word in _MARKS.items():
            text = text.replace(mark, word)
    return text


def _result(scenario: Scenario, text: str) -> list[_Result]:
    stated = _OUTCOME.match(text)
    if stated is None:
        return []
    return [_Result(scenario, stated[1].lower() == "pass" or bool(_ENDS_WELL.search(stated[2])))]
