"""Reads a QA document's scenarios and their results. Prose in no known form gives none."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice

from recursive_gate.documents import scenario_headings, scenario_names, todos
from recursive_gate.documents.document import Scenario
from recursive_gate.documents.gates import GATE_TITLES
from recursive_gate.documents.markdown import Markdown, Section
from recursive_gate.documents.qa_sections import (
    MAX_NAME_LENGTH,
    ScenarioResult,
    SectionReader,
    is_one_scenario,
)
from recursive_gate.documents.words import any_of
from recursive_gate.documents.words import results as vocabulary

# To stay linear, a pass is compared with only this many open failures of the same name.
_MAX_FAILURES_COMPARED = 10
_RESULT_HINTS = ("PASS", "FAIL", *vocabulary.FAIL_MARKS, *vocabulary.PASS_MARKS)

# "qa scenarios and results"
_RESULTS_TITLE = re.compile(any_of(vocabulary.RESULTS_TITLES))
# "before the fix", but not "context menu".
_BACKGROUND_TITLE = re.compile(
    rf"{any_of(vocabulary.BACKGROUND_TITLES)}(?!\w* {any_of(vocabulary.PRODUCT_PARTS)}s?\b)"
)

# "12 passed"
_TEST_REPORT = re.compile(rf"\b{any_of(vocabulary.TEST_REPORTS)}", re.IGNORECASE)
# The "must" in "the tests must pass".
_WISH = re.compile(rf"\b{any_of(vocabulary.WISHES)}\b", re.IGNORECASE)
# "make sure that " before a report in the same sentence.
_CONDITION_BEFORE = re.compile(rf"\b{any_of(vocabulary.CONDITIONS)}\b[^.\n]*+$", re.IGNORECASE)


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
    return scenario._replace(name=scenario.name.strip(" *`:.")[:MAX_NAME_LENGTH])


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


def _all_results(markdown: Markdown) -> Iterator[ScenarioResult]:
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
            yield from SectionReader(markdown, section, owner, in_results, in_background).results()


def _owner_of(section: Section, enclosing: list[Section]) -> Section:
    """Return the section whose heading is the subject of `section`, and update `enclosing`.

    That is the section itself, unless it is a part such as "#### Result" of a scenario.
    """
    while enclosing and enclosing[-1].end <= section.start:
        enclosing.pop()
    owner = section
    if enclosing and enclosing[-1].level > 1 and scenario_headings.is_result_part(section.title):
        parent = enclosing[-1]
        if is_one_scenario(parent):
            owner = parent
    enclosing.append(section)
    return owner


def _may_have_results(text: str) -> bool:
    if "|" in text:
        text = text.upper()  # In a table, a result in lower case counts too.
    return any(hint in text for hint in _RESULT_HINTS)
