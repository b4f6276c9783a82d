"""Reads the results in one section of a QA document: in its heading, lists, fields and tables."""

from __future__ import annotations

import re
from typing import NamedTuple

from recursive_gate.documents import outcomes, qa_tables, scenario_headings, scenario_names
from recursive_gate.documents.block_syntax import split_cells
from recursive_gate.documents.blocks import BlockKind
from recursive_gate.documents.document import Scenario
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
MAX_NAME_LENGTH = 200

# "failed" or "failed scenarios"
_FAILURES_TITLE = re.compile(r"failed(?: scenarios?)?")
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


class ScenarioResult(NamedTuple):
    """One recorded attempt at a scenario."""

    scenario: Scenario
    passed: bool | None  # None if a result is written there, but in no known form.
    # The line gives only a result, and is not nested in an item that it could be about.
    stands_alone: bool = False
    is_retry: bool = False  # Its label is "Retest" or the like.
    is_requirement: bool = False  # It is the status in "R1 | Status: FAIL".


def is_one_scenario(section: Section) -> bool:
    """Return whether a section is surely about one scenario, and not a part of the document."""
    if section.level <= 1 or not scenario_headings.names_a_scenario(section.title):
        return False
    return section.level >= 3 or scenario_names.has_id(section.title)


class SectionReader:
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

    def results(self) -> list[ScenarioResult]:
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
        self, results: list[ScenarioResult], heading: Scenario
    ) -> list[ScenarioResult]:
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
        scope = heading.name[:MAX_NAME_LENGTH] if is_one_scenario(owner) else ""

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

    def _read_line(self, line: LogicalLine) -> ScenarioResult | None:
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

    def _read_text(self, line: LogicalLine, text: str) -> ScenarioResult | None:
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

    def _current_result(self, line: LogicalLine, label: str, text: str) -> ScenarioResult | None:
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

    def _read_item(self, text: str, number: int, is_outermost: bool) -> ScenarioResult | None:
        """Read a heading or item that names a scenario, and may give its result too."""
        item_number = _ITEM_NUMBER.match(self._markdown.lines[number][:20])
        scenario = Scenario(text, number, item_number[1] if item_number else "")

        result = None
        result_first = _RESULT_THEN_NAME.match(text)
        if result_first:
            outcome, name = result_first.groups()
            if normalize_words(name) not in ("none", "n a"):
                result = ScenarioResult(scenario._replace(name=name), outcome == "PASS")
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

    def _read_row(self, cells: list[str], number: int) -> ScenarioResult | None:
        if not cells:
            return None  # The row is a lone bar.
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
        return ScenarioResult(Scenario(name or cells[0], number, row_number), passed)

    def _result(self, scenario: Scenario, text: str) -> ScenarioResult | None:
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


def _parse_result(scenario: Scenario, text: str) -> ScenarioResult | None:
    passed = outcomes.has_passed(text)
    if passed is None:
        return None
    return ScenarioResult(scenario, passed)


def _unreadable_result(scenario: Scenario, text: str) -> ScenarioResult | None:
    """Return a result that says neither pass nor fail, unless it is empty or says why."""
    if not normalize_words(text) or _NO_RESULT.match(text):
        return None
    return ScenarioResult(scenario, passed=None)


def _requirement_result(name: str, status: str, line: int) -> ScenarioResult | None:
    """Return the result in a requirement's status. Most, such as "implemented", give none."""
    result = _parse_result(Scenario(name.strip(" *`"), line), status)
    return result and result._replace(is_requirement=True)


def _listed_failure(name: str, line: int) -> ScenarioResult | None:
    """Return a failure for a name under "Failed scenarios", unless it is a count or "None"."""
    if not normalize_words(name) or name.strip(" *")[0].isdigit() or _NO_SCENARIO.match(name):
        return None
    return ScenarioResult(Scenario(name, line), passed=False)
