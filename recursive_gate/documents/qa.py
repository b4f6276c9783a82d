"""A QA document's scenarios and their results. Prose that fits no known form yields nothing."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from recursive_gate.documents import outcomes
from recursive_gate.documents.blocks import BlockKind, split_cells
from recursive_gate.documents.document import Scenario
from recursive_gate.documents.gates import GATE_TITLES, is_todo
from recursive_gate.documents.markdown import COLON, LEAD, Markdown, Section, words
from recursive_gate.documents.scenario_names import is_a_system, is_only_a_retry, key_of, keys_of, without_id
from recursive_gate.documents.statements import Statement, statements

_STATEMENT_READ = 2000
_SIGNS_OF_A_RESULT = ("PASS", "FAIL", *outcomes.FAIL_MARKS, *outcomes.PASS_MARKS)
_FAILURES_TITLE = re.compile(r"failed(?: scenarios?)?")
_RESULTS_TITLE = re.compile("scenario|result|re ?test|test case")
# What failed under these is not what the QA found.
_OTHER_TITLE = re.compile(
    r"(?:background|context|history|previous|prior|earlier|before|baseline|known|legend|example|template|expected|red\b"
    r"|root cause|reproduc|out of scope)(?!\w* (?:menu|page|tab|view|panel|screen|editor|picker|job|button)s?\b)"
)
# Likeliest to hold the last word first.
_RESULT_COLUMNS = ("retest", "pass fail", "verdict", "result", "outcome", "pass", "passed", "ok", "status")
_RESULT_WORD = re.compile(rf"\b(?:{'|'.join(_RESULT_COLUMNS)})$|^result ")
_YES_OR_NO_COLUMNS = {"pass": True, "passed": True, "ok": True, "fail": False, "failed": False}
_ATTEMPT_COLUMN = re.compile(r"\b(?:run|attempt|round|try|re ?test|rerun|final|after)\b")
_DETAILS = re.compile(r"(?:expected|observed|actual|notes?|steps?|before|previously|evidence|comments?|red|logs?)\b")
_NEVER_THE_RESULT = re.compile(r"expected|before|previous|\bred\b|baseline")
_OTHER_COLUMNS = ("", "no", "date", "attempt", "round", "build", "tester")

_LOUD_OUTCOME = re.compile(r"\W*+(?:PASS|FAIL)(?:ED)?\b")
_NONE_OF_THEM = re.compile(r"\W*+(?:zero|none|no|nothing|n/a|all|see|there)\b", re.IGNORECASE)
_TALLY = re.compile(r"(?:^|[:,;/(])[ *]*+0$")
# A paragraph that is a name and a result, and no sentence.
_NAME_AND_OUTCOME = re.compile(r"(?!Expected)[^.]{1,80}?(?::| -| ?[\u2013\u2014])[ *`]++(?:PASS|FAIL)\W*+$")
_RESULT_LINE = re.compile(
    rf"{LEAD}(?:(?:overall|final|qa|test) )*+(?:result|status|outcome|verdict|pass/fail|re-?test){COLON}(.*+)",
    re.IGNORECASE,
)
_THEN_OUTCOME = re.compile(
    r"(?:->|=>|[:(\[\u2192\u2013\u2014]| -|[.!?,;] | (?=\*\*))\W{0,8}+"
    r"(?=(?:PASS|FAIL)(?:ED)?\b|(?i:(?:pass|fail)(?:ed|ing)?|ok)[*`)\].]*+(?:$| ?[(,;\u2014]| - | because))"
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
    last = None
    for found, has_passed in _results(markdown):
        if last and is_only_a_retry(found.name):
            found = last._replace(line=found.line)
        last = found
        key = key_of(found.name)
        scenario = found._replace(name=found.name.strip(" *`:.")[:200])
        if has_passed:
            passed[key] = scenario
            # A retest may have an id of its own, or none, or nothing else.
            for same in (key, *by_name.pop(without_id(key), ())):
                failed.pop(same, None)
        else:
            for short in keys_of(found):
                by_name.setdefault(short, []).append(key)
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
        if title.startswith(GATE_TITLES) or is_todo(title):
            continue
        is_own_scenario = section.start < results_end
        if section.level > 1 and not is_own_scenario:
            if _RESULTS_TITLE.search(title):
                results_end = section.end
            elif _OTHER_TITLE.match(title):
                other_end = max(other_end, section.end)
        holds_results = section.start < results_end
        text = markdown.prose[section.start : section.own_end]
        if "|" in text:
            text = text.upper()
        if holds_results or any(sign in text for sign in _SIGNS_OF_A_RESULT):
            reader = _SectionReader(markdown, section, holds_results, not holds_results and section.start < other_end)
            yield from reader.results()


class _SectionReader:
    def __init__(self, markdown: Markdown, section: Section, holds_results: bool, is_aside: bool) -> None:
        self._markdown = markdown
        self._section = section
        self._holds_results = holds_results  # Elsewhere, only a result in capitals counts in a list.
        self._is_aside = is_aside
        self._lists_failures = holds_results and _FAILURES_TITLE.fullmatch(section.title)
        self._columns: list[str] = []
        self._scenario = Scenario(section.heading, section.line)
        self._detail_depth: int | None = None  # Of an item such as "Observed:", under which nothing is a result.

    def results(self) -> Iterator[_Result]:
        section = self._section
        if section.level > 1 and not self._is_aside:
            yield from self._in_item(_in_words(section.heading), section.line, True)
        for statement in statements(self._markdown.blocks(section)):
            text = _in_words(statement.text)
            if statement.kind is BlockKind.COLUMNS:
                self._columns = [words(cell) for cell in split_cells(text)]
            elif statement.kind is BlockKind.ROW:
                if not self._is_aside or any("scenario" in column for column in self._columns):
                    yield from self._in_row(split_cells(text), statement.line)
            elif statement.kind is BlockKind.CODE and self._holds_results:
                if text.startswith(("-", "*", "+")):
                    yield from self._in_item(text.lstrip("-*+ "), statement.line, False)
            elif not statement.is_code and not self._is_aside and section.level:
                # What stands beside an open box has not passed yet.
                found = self._in_statement(statement, text)
                yield from (result for result in found if not (statement.is_open and result.passed))

    def _in_statement(self, statement: Statement, text: str) -> Iterator[_Result]:
        depth = statement.depth - statement.is_item
        if self._detail_depth is not None and depth > self._detail_depth:
            return
        label = words(text.partition(":")[0]) if ":" in text else ""
        is_detail = _DETAILS.fullmatch(label.removesuffix(" result"))
        self._detail_depth = depth if is_detail else None
        current = self._scenario._replace(line=statement.line)
        if stated := _RESULT_LINE.match(text):
            is_a_response = label == "status" and words(stated[1]) == "ok"
            if not is_a_response:
                yield from self._outcome(current, stated[1])
        elif _LOUD_OUTCOME.fullmatch(text.rstrip(" .*`")):
            if (statement.depth or self._holds_results) and not statement.is_open:
                yield from self._outcome(current, text)
        elif label in ("actual", "observed", "actual result") and _LOUD_OUTCOME.match(text, len(label)):
            yield from self._outcome(current, text.rpartition(":")[2])
        elif self._holds_results and _FAILURES_TITLE.fullmatch(label) and "scenario" in label:
            yield from _failure(text.partition(":")[2], statement.line)
        elif not is_detail and self._may_be_a_scenario(statement, text):
            found = self._in_item(text, statement.line, not depth)
            if not found and statement.is_item and not depth and self._lists_failures:
                found = _failure(text, statement.line)
            yield from found

    def _may_be_a_scenario(self, statement: Statement, text: str) -> bool:
        if statement.is_item or text.startswith(("**", "Scenario")):
            return True
        return self._holds_results and bool(_NAME_AND_OUTCOME.match(text))

    def _in_item(self, text: str, line: int, is_outermost: bool) -> list[_Result]:
        numbered = _NUMBERED.match("\n" + self._markdown.lines[line][:20])
        scenario = Scenario(text, line, numbered[1] if numbered else "")
        found: list[_Result] = []
        if stated := _OUTCOME_FIRST.match(text):
            if words(stated[2]) not in ("none", "n a"):
                found = [_Result(scenario._replace(name=stated[2]), stated[1] == "PASS")]
        else:
            for stated in _THEN_OUTCOME.finditer(text):
                name = text[: stated.start()]
                if _DETAIL_BEFORE.search(name[-30:]) or _TALLY.search(name[-30:]):
                    continue
                found = self._outcome(scenario._replace(name=name), text[stated.end() :])
                within = self._section.heading if is_outermost else self._scenario.name
                if found and is_a_system(name) and not (is_outermost and self._section.level < 3):
                    return [found[0]._replace(scenario=scenario._replace(name=f"{within} / {name}"))]
                break
        if is_outermost:
            self._scenario = found[0].scenario if found else scenario
        return found

    def _in_row(self, cells: list[str], line: int) -> list[_Result]:
        named = dict(zip(self._columns, cells, strict=False))
        if len(cells) > 1 and _LOUD_OUTCOME.match(cells[0]) and cells[1].strip("* ") == "0":
            return []
        if len(cells) == 2 and words(cells[0]) in _RESULT_COLUMNS:
            return _result(self._scenario._replace(line=line), cells[1])
        results = _result_columns(named)
        passed = _outcome_of_row(named, results)
        if passed is None:
            return []
        # The same scenario may be tried in several browsers, so every column that is no detail is part of its name.
        naming = [cell for column, cell in named.items() if cell and column not in results and _may_name(column)]
        number = cells[0] if cells[0].isdecimal() else ""
        return [_Result(Scenario(" / ".join(naming) or cells[0], line, number), passed)]

    def _outcome(self, scenario: Scenario, text: str) -> list[_Result]:
        return _result(scenario, text) if self._holds_results or _LOUD_OUTCOME.match(text) else []


def _result_columns(row: dict[str, str]) -> list[str]:
    if exact := [column for column in _RESULT_COLUMNS if column in row]:
        return exact
    possible = [column for column in row if not _NEVER_THE_RESULT.search(column)]
    if titled := [column for column in possible if _RESULT_WORD.search(column)]:
        return titled
    # With no column for the result, there may be one for each browser.
    return [column for column in possible if _LOUD_OUTCOME.match(row[column])]


def _may_name(column: str) -> bool:
    is_a_result = column in _YES_OR_NO_COLUMNS or _RESULT_WORD.search(column)
    return not (is_a_result or column in _OTHER_COLUMNS or _DETAILS.match(column))


def _outcome_of_row(row: dict[str, str], columns: list[str]) -> bool | None:
    """`columns` are those that hold results."""
    for column, means_pass in _YES_OR_NO_COLUMNS.items():
        answer = words(row.get(column, ""))
        if answer in ("yes", "x", "pass") and not means_pass:
            return False
        if answer in ("yes", "no") and means_pass and columns[:1] == [column]:
            return answer == "yes"
    stated = [outcomes.has_passed(row[column]) for column in columns]
    results = [passed for passed in stated if passed is not None]
    if not results:
        return None
    if columns[0] in _RESULT_COLUMNS:
        return results[0]
    if _ATTEMPT_COLUMN.search(columns[-1]):
        return results[-1]
    return all(results)


def _in_words(text: str) -> str:
    if len(text) > _STATEMENT_READ:
        text = f"{text[: _STATEMENT_READ // 2]} {text[-_STATEMENT_READ // 2 :]}"
    return outcomes.in_words(text)


def _result(scenario: Scenario, text: str) -> list[_Result]:
    passed = outcomes.has_passed(text)
    return [] if passed is None else [_Result(scenario, passed)]


def _failure(name: str, line: int) -> list[_Result]:
    """For what stands under a title such as "Failed scenarios", unless it is a count or says that there are none."""
    if not words(name) or name.strip(" *")[0].isdigit() or _NONE_OF_THEM.match(name):
        return []
    return [_Result(Scenario(name, line), False)]
