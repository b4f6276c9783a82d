"""Reads a QA document's scenarios and their results. Prose in no known form gives none."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from recursive_gate.documents import outcomes, qa_tables, scenario_headings, scenario_names, todos
from recursive_gate.documents.block_syntax import split_cells
from recursive_gate.documents.blocks import BlockKind
from recursive_gate.documents.document import Scenario
from recursive_gate.documents.gates import GATE_TITLES
from recursive_gate.documents.logical_lines import LogicalLine, logical_lines
from recursive_gate.documents.markdown import (
    FIELD_COLON,
    FIELD_PREFIX,
    Markdown,
    Section,
    normalize_words,
)
from recursive_gate.documents.qa_tables import CAPITAL_RESULT, DETAIL_LABEL
from recursive_gate.documents.words import any_of
from recursive_gate.documents.words import results as vocabulary

_MAX_LINE_LENGTH = 2000
_MAX_NAME_LENGTH = 200
# To stay linear, a pass is compared with only this many open failures of the same name.
_MAX_FAILURES_COMPARED = 10
_RESULT_HINTS = ("PASS", "FAIL", *vocabulary.FAIL_MARKS, *vocabulary.PASS_MARKS)

# "qa scenarios and results"
_RESULTS_TITLE = re.compile(any_of(vocabulary.RESULTS_TITLES))
# "failed" or "failed scenarios"
_FAILURES_TITLE = re.compile(r"failed(?: scenarios?)?")
# "before the fix", but not "context menu".
_BACKGROUND_TITLE = re.compile(
    rf"{any_of(vocabulary.BACKGROUND_TITLES)}(?!\w* {any_of(vocabulary.PRODUCT_PARTS)}s?\b)"
)

# "**Final result:** PASS". The group is the value.
_RESULT_FIELD = re.compile(
    rf"{FIELD_PREFIX}(?:{any_of(vocabulary.RESULT_LABEL_PREFIXES)} )*+"
    rf"{any_of(vocabulary.RESULT_LABELS)}{FIELD_COLON}(.*+)",
    re.IGNORECASE,
)
# "R1 | Status: failed | QA Evidence: ..."
_REQUIREMENT_STATUS = re.compile(
    rf"(?P<name>[^|]{{1,200}}+)\|{FIELD_PREFIX}Status{FIELD_COLON}(?P<value>[^|]*+)", re.IGNORECASE
)
# A paragraph that is a name and a result, and not a sentence: "Open: FAIL".
_NAME_AND_RESULT = re.compile(
    r"(?!Expected)[^.]{1,80}?(?::| -| ?[\u2013\u2014])[ *`]++(?:PASS|FAIL)\W*+$"
)
# "FAIL Sign out". The groups are the result and the name.
_RESULT_THEN_NAME = re.compile(r"\W*+(?:(PASS|FAIL)(?:ED)?\b\W++)++([^\W\d].*+)")
# What comes between a name and its result.
_SEPARATOR_BEFORE_RESULT = re.compile(
    # Punctuation, as in "Open -> FAIL". A result in lower case must also end its clause.
    r"(?:->|=>|[:(\[\u2192\u2013\u2014]| -|[.!?,;] | (?=\*\*))\W{0,8}+"
    r"(?=(?:PASS|FAIL)(?:ED)?\b"
    r"|(?i:(?:pass|fail)(?:ed|ing)?|ok)[*`)\].]*+(?:$| ?[(,;\u2014]| - | because))"
    # Or only a space, as in "Open FAIL", but not in "A bad token must FAIL".
    r"|(?<!must)(?<!should)(?<! to)(?<! not)(?<! or)(?<!/) (?=(?:PASS|FAIL)(?:ED)?\W*+$)"
)
# The text before a result that is not the scenario's: "Close. Expected", or "5 PASS, 0".
_ENDS_IN_DETAIL = re.compile(
    rf"\b{any_of(vocabulary.BEFORE_OTHER_RESULT)}(?: result)?\W*+$", re.IGNORECASE
)
_ENDS_IN_ZERO = re.compile(r"(?:^|[:,;/(])[ *]*+0$")
# "None" or "See above"
_NO_SCENARIO = re.compile(rf"\W*+{any_of(vocabulary.NO_SCENARIO)}\b", re.IGNORECASE)
# "2." at the start of a source line. The group is the number.
_ITEM_NUMBER = re.compile(r"[ \t>]*+(\d{1,9}+)[.)]")

# "N/A" or "skipped"
_NO_RESULT = re.compile(rf"\W*+{any_of(vocabulary.NO_RESULTS)}\b", re.IGNORECASE)

# "12 passed"
_TEST_REPORT = re.compile(rf"\b{any_of(vocabulary.TEST_REPORTS)}", re.IGNORECASE)
# The "must" in "the tests must pass".
_WISH = re.compile(rf"\b{any_of(vocabulary.WISHES)}\b", re.IGNORECASE)
# "make sure that " before a report in the same sentence.
_CONDITION_BEFORE = re.compile(rf"\b{any_of(vocabulary.CONDITIONS)}\b[^.\n]*+$", re.IGNORECASE)


class _ScenarioResult(NamedTuple):
    """One recorded attempt at a scenario."""

    scenario: Scenario
    passed: bool | None  # None if a result is written there, but in no known form.
    # The line gives only a result, and is not nested in an item that it could be about.
    stands_alone: bool = False
    is_retry: bool = False  # Its label is "Retest" or the like.
    is_requirement: bool = False  # It is the status in "R1 | Status: FAIL".


def read_scenarios(markdown: Markdown) -> tuple[tuple[Scenario, ...], tuple[Scenario, ...]]:
    """Return the scenarios whose last result is a failure, and those whose last is a pass."""
    failures = _Failures()
    passed: dict[tuple[str, str], Scenario] = {}
    previous = None
    for result in _all_results(markdown):
        if result.passed is None:
            continue
        scenario = result.scenario
        if previous and scenario_names.is_only_a_retry(scenario.name):
            scenario = previous._replace(line=scenario.line)
        previous = scenario

        key = scenario_names.key_of(scenario.name)
        if result.passed:
            passed[key, scenario.heading] = _tidied(scenario)
            failures.record_pass(scenario, key, by_alias=not result.is_requirement)
        else:
            failures.add(scenario, key)
            passed.pop((key, scenario.heading), None)
    return failures.remaining(), tuple(passed.values())


def unreadable_results(markdown: Markdown) -> list[Scenario]:
    """Return the scenarios whose only result is neither a pass nor a failure, as "so-so" is."""
    unreadable: dict[str, Scenario] = {}
    readable = set()
    for result in _all_results(markdown):
        key = scenario_names.key_of(result.scenario.name)
        if result.passed is None:
            unreadable.setdefault(key, _tidied(result.scenario))
        else:
            readable.add(key)
    return [scenario for key, scenario in unreadable.items() if key not in readable]


class _Failures:
    """The failed scenarios that have not passed since."""

    def __init__(self) -> None:
        # By the key of the name, and then by heading.
        self._failed: dict[str, dict[str, Scenario]] = {}
        # A retest may have an id of its own, or no id, or only the id. So failures are also kept
        # under the shorter forms of their keys.
        self._keys_by_alias: dict[str, list[str]] = {}

    def add(self, scenario: Scenario, key: str) -> None:
        self._failed.setdefault(key, {})[scenario.heading] = _tidied(scenario)
        for alias in scenario_names.keys_of(scenario):
            self._keys_by_alias.setdefault(alias, []).append(key)

    def record_pass(self, passed: Scenario, key: str, by_alias: bool) -> None:
        """Drop the failures of the scenario that has now passed."""
        self._drop(key, passed)
        if not by_alias:
            return
        alias = scenario_names.without_id(key)
        keys = list(dict.fromkeys(self._keys_by_alias.pop(alias, [])))
        for failed_key in keys:
            self._drop(failed_key, passed)
        remaining = [failed_key for failed_key in keys if self._failed[failed_key]]
        self._keys_by_alias[alias] = remaining[-_MAX_FAILURES_COMPARED:]

    def _drop(self, key: str, passed: Scenario) -> None:
        by_heading = self._failed.get(key, {})
        for heading in list(islice(reversed(by_heading), _MAX_FAILURES_COMPARED)):
            if not scenario_headings.are_apart(by_heading[heading], passed):
                del by_heading[heading]

    def remaining(self) -> tuple[Scenario, ...]:
        scenarios: list[Scenario] = []
        for by_heading in self._failed.values():
            scenarios.extend(by_heading.values())
        return tuple(scenarios)


def _tidied(scenario: Scenario) -> Scenario:
    return scenario._replace(name=scenario.name.strip(" *`:.")[:_MAX_NAME_LENGTH])


def reports_test_run(markdown: Markdown, start: int) -> bool:
    """Return whether the text from offset `start` says how tests went, as "12 passed" does."""
    for line in markdown.visible[start:].lower().split("\n"):
        # Every report contains one of these words, and looking for them first is much faster.
        if "pass" in line or "failed" in line or "green" in line or "exit" in line:
            for report in _TEST_REPORT.finditer(line):
                before = line[max(report.start() - 40, 0) : report.start()]
                if not _WISH.search(report[0]) and not _CONDITION_BEFORE.search(before):
                    return True
    return False


def _all_results(markdown: Markdown) -> Iterator[_ScenarioResult]:
    results_end = 0
    background_end = 0
    enclosing: list[Section] = []
    for section in (markdown.preamble, *markdown.sections):
        title = section.title
        owner = _owner_of(section, enclosing)
        if title.startswith(GATE_TITLES) or todos.is_title(title):
            continue
        # A heading inside a section of results names a scenario, whatever it says.
        if section.level > 1 and section.start >= results_end:
            if _RESULTS_TITLE.search(title):
                results_end = section.end
            elif _BACKGROUND_TITLE.match(title):
                background_end = max(background_end, section.end)

        in_results = section.start < results_end
        in_background = not in_results and section.start < background_end
        if in_results or _may_have_results(markdown.prose[section.start : section.own_end]):
            yield from _SectionReader(markdown, section, owner, in_results, in_background).results()


def _owner_of(section: Section, enclosing: list[Section]) -> Section:
    """Return the section whose heading is the subject of `section`, and update `enclosing`.

    That is the section itself, unless it is a part such as "#### Result" of a scenario.
    """
    while enclosing and enclosing[-1].end <= section.start:
        enclosing.pop()
    owner = section
    if enclosing and enclosing[-1].level > 1 and scenario_headings.is_result_part(section.title):
        parent = enclosing[-1]
        if _is_one_scenario(parent):
            owner = parent
    enclosing.append(section)
    return owner


def _is_one_scenario(section: Section) -> bool:
    """Return whether a section is surely about one scenario, and not a part of the document."""
    if section.level <= 1 or not scenario_headings.names_a_scenario(section.title):
        return False
    return section.level >= 3 or scenario_names.has_id(section.title)


def _may_have_results(text: str) -> bool:
    if "|" in text:
        text = text.upper()  # In a table, a result in lower case counts too.
    return any(hint in text for hint in _RESULT_HINTS)


class _SectionReader:
    """Reads the results in one section, and remembers which scenario its lines are about."""

    def __init__(
        self,
        markdown: Markdown,
        section: Section,
        owner: Section,
        in_results: bool,
        in_background: bool,
    ) -> None:
        self._markdown = markdown
        self._section = section
        self._owner = owner
        # Under a title such as "Results". Elsewhere, a result in a list must be in capitals.
        self._in_results = in_results
        # Under a title such as "Before the fix", where only a table of scenarios counts.
        self._in_background = in_background
        self._lists_failures = in_results and bool(_FAILURES_TITLE.fullmatch(section.title))

        self._columns: list[str] = []
        self._current = Scenario(section.heading, section.line)
        # The depth of an item such as "Observed:". Nothing that is nested in it is a result.
        self._detail_depth: int | None = None

    def results(self) -> list[_ScenarioResult]:
        section = self._section
        results = []
        if section.level > 1 and not self._in_background:
            heading = _prepare(self._owner.heading)
            result = self._read_item(heading, self._owner.line, is_outermost=True)
            if result and self._owner is section:
                results.append(result)
        heading_scenario = self._current

        body = []
        for line in logical_lines(self._markdown.blocks(section)):
            result = self._read_line(line)
            # What is beside an open box has not passed yet.
            if result and not (line.is_unticked and result.passed):
                body.append(result)
        return results + self._assign_to_heading(body, heading_scenario)

    def _assign_to_heading(
        self, results: list[_ScenarioResult], heading: Scenario
    ) -> list[_ScenarioResult]:
        """Return the results, each as the heading's own result or as that of an item under it."""
        owner = self._owner
        if owner.level <= 1 or not scenario_headings.names_a_scenario(owner.title):
            return results

        # Several items that are each followed by a result are scenarios themselves.
        subjects = set()
        for result in results:
            if result.stands_alone and not result.is_retry:
                subjects.add(result.scenario.name)
        heading_has_result = len(subjects) <= 1 and not any(map(scenario_names.has_id, subjects))
        # "Retest: PASS" is about the item before it, if that has a result of its own.
        item_names = {result.scenario.name for result in results if not result.stands_alone}
        scope = heading.name[:_MAX_NAME_LENGTH] if _is_one_scenario(owner) else ""

        assigned = []
        for result in results:
            scenario = result.scenario
            retries_an_item = result.is_retry and scenario.name in item_names
            if result.stands_alone and heading_has_result and not retries_an_item:
                scenario = heading._replace(line=scenario.line)
            elif scenario.name != heading.name and not scenario_names.has_id(scenario.name):
                scenario = scenario._replace(heading=scope)
            assigned.append(result._replace(scenario=scenario))
        return assigned

    def _read_line(self, line: LogicalLine) -> _ScenarioResult | None:
        text = _prepare(line.text)
        if line.kind is BlockKind.COLUMNS:
            self._columns = [normalize_words(cell) for cell in split_cells(text)]
            return None
        if line.kind is BlockKind.ROW:
            return self._read_row(split_cells(text), line.number)
        if line.kind is BlockKind.CODE and self._in_results and text.startswith(("-", "*", "+")):
            # This is a list item that is indented too far.
            return self._read_item(text.lstrip("-*+ "), line.number, is_outermost=False)
        if line.is_code or self._in_background or not self._section.level:
            return None
        if self._detail_depth is not None and line.outer_depth > self._detail_depth:
            return None
        return self._read_text(line, text)

    def _read_text(self, line: LogicalLine, text: str) -> _ScenarioResult | None:
        name, colon, value = text.partition(":")
        label = normalize_words(name) if colon else ""
        is_detail = DETAIL_LABEL.fullmatch(label.removesuffix(" result"))
        self._detail_depth = line.outer_depth if is_detail else None

        result_text = self._result_for_current_scenario(line, text, label)
        if result_text is not None:
            return self._current_result(line, label, result_text)
        if line.is_item and (status := _REQUIREMENT_STATUS.match(text)):
            return _requirement_result(status["name"], status["value"], line.number)
        if self._in_results and _FAILURES_TITLE.fullmatch(label) and "scenario" in label:
            return _listed_failure(value, line.number)
        if is_detail or not self._may_name_a_scenario(line, text):
            return None

        is_outermost = not line.outer_depth
        result = self._read_item(text, line.number, is_outermost)
        if not result and line.is_item and is_outermost and self._lists_failures:
            return _listed_failure(text, line.number)
        return result

    def _current_result(self, line: LogicalLine, label: str, text: str) -> _ScenarioResult | None:
        scenario = self._current._replace(line=line.number)
        result = self._result(scenario, text)
        if result is None and self._in_results and label != "status":
            result = _unreadable_result(scenario, text)
        if result is None:
            return None
        is_retry = label.startswith(("retest", "re test", "final"))
        return result._replace(stands_alone=not line.outer_depth, is_retry=is_retry)

    def _result_for_current_scenario(self, line: LogicalLine, text: str, label: str) -> str | None:
        """Return the result in a line that names no scenario, such as "Result: PASS".

        Return "" if the line has that form but does not count, and None for any other line.
        """
        field = _RESULT_FIELD.match(text)
        if field:
            if label == "status" and normalize_words(field[1]) == "ok":
                return ""  # "Status: 200 OK" is a server's response.
            return field[1]
        if CAPITAL_RESULT.fullmatch(text.rstrip(" .*`")):
            if (line.depth or self._in_results) and not line.is_unticked:
                return text
            return ""
        observation = text.partition(":")[2]
        if label in vocabulary.OBSERVATION_LABELS and CAPITAL_RESULT.match(observation):
            return observation
        return None

    def _may_name_a_scenario(self, line: LogicalLine, text: str) -> bool:
        if line.is_item or text.startswith(("**", "Scenario")):
            return True
        return self._in_results and bool(_NAME_AND_RESULT.match(text))

    def _read_item(self, text: str, number: int, is_outermost: bool) -> _ScenarioResult | None:
        """Read a heading or item that names a scenario, and may give its result too."""
        item_number = _ITEM_NUMBER.match(self._markdown.lines[number][:20])
        scenario = Scenario(text, number, item_number[1] if item_number else "")

        result = None
        result_first = _RESULT_THEN_NAME.match(text)
        if result_first:
            outcome, name = result_first.groups()
            if normalize_words(name) not in ("none", "n a"):
                result = _ScenarioResult(scenario._replace(name=name), outcome == "PASS")
        elif name_and_result := _split_name_and_result(text):
            name, result_text = name_and_result
            result = self._result(scenario._replace(name=name), result_text)
            if result and self._is_variant(name, is_outermost):
                parent = self._section.heading if is_outermost else self._current.name
                return result._replace(scenario=scenario._replace(name=f"{parent} / {name}"))

        if is_outermost:
            self._current = result.scenario if result else scenario
        return result

    def _is_variant(self, name: str, is_outermost: bool) -> bool:
        """Return whether an item such as "Safari: FAIL" is about the scenario that it is under."""
        has_parent_scenario = not is_outermost or self._section.level >= 3
        return has_parent_scenario and scenario_names.is_a_system(name)

    def _read_row(self, cells: list[str], number: int) -> _ScenarioResult | None:
        if self._in_background and not any("scenario" in column for column in self._columns):
            return None
        if len(cells) > 1 and CAPITAL_RESULT.match(cells[0]) and cells[1].strip("* ") == "0":
            return None  # "| FAIL | 0 |" is a count.
        if len(cells) == 2 and normalize_words(cells[0]) in vocabulary.RESULT_COLUMNS:
            # "| Result | FAIL |" is a field of the current scenario.
            result = _parse_result(self._current._replace(line=number), cells[1])
            return result and result._replace(stands_alone=True)

        row = dict(zip(self._columns, cells, strict=False))
        name_and_result = qa_tables.read_row(row)
        if name_and_result is None:
            if not self._in_results:
                return None
            name, text = qa_tables.name_and_result_text(row)
            return _unreadable_result(Scenario(name or cells[0], number), text)
        name, passed = name_and_result
        row_number = cells[0] if cells[0].isdecimal() else ""
        return _ScenarioResult(Scenario(name or cells[0], number, row_number), passed)

    def _result(self, scenario: Scenario, text: str) -> _ScenarioResult | None:
        if self._in_results or CAPITAL_RESULT.match(text):
            return _parse_result(scenario, text)
        return None


def _prepare(text: str) -> str:
    """Spell out a line's marks. Of a very long line, keep only the two ends."""
    if len(text) > _MAX_LINE_LENGTH:
        half = _MAX_LINE_LENGTH // 2
        text = f"{text[:half]} {text[-half:]}"
    return outcomes.spell_out_marks(text)


def _split_name_and_result(text: str) -> tuple[str, str] | None:
    for separator in _SEPARATOR_BEFORE_RESULT.finditer(text):
        name = text[: separator.start()]
        ending = name[-30:]
        if not _ENDS_IN_DETAIL.search(ending) and not _ENDS_IN_ZERO.search(ending):
            return name, text[separator.end() :]
    return None


def _parse_result(scenario: Scenario, text: str) -> _ScenarioResult | None:
    passed = outcomes.has_passed(text)
    if passed is None:
        return None
    return _ScenarioResult(scenario, passed)


def _unreadable_result(scenario: Scenario, text: str) -> _ScenarioResult | None:
    """Return a result that says neither pass nor fail, unless it is empty or says why."""
    if not normalize_words(text) or _NO_RESULT.match(text):
        return None
    return _ScenarioResult(scenario, passed=None)


def _requirement_result(name: str, status: str, line: int) -> _ScenarioResult | None:
    """Return the result in a requirement's status. Most, such as "implemented", give none."""
    result = _parse_result(Scenario(name.strip(" *`"), line), status)
    return result and result._replace(is_requirement=True)


def _listed_failure(name: str, line: int) -> _ScenarioResult | None:
    """Return a failure for a name under "Failed scenarios", unless it is a count or "None"."""
    if not normalize_words(name) or name.strip(" *")[0].isdigit() or _NO_SCENARIO.match(name):
        return None
    return _ScenarioResult(Scenario(name, line), passed=False)
