"""A QA document's scenarios and their results. Prose that fits no known form yields nothing."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from recursive_gate.documents.markdown import COLON, LEAD, Markdown, split_cells, words

_LINE_READ = 2000
_MARKS = {"\u274c": "FAIL ", "\u2717": "FAIL ", "\u2705": "PASS ", "\u2713": "PASS "}
# Likeliest to hold the last word first.
_RESULT_COLUMNS = ("retest", "pass fail", "verdict", "result", "outcome", "status", "pass")
_DETAILS = re.compile(r"(?:expected|observed|actual|notes?|steps?|before|previously|evidence|comments?|red|logs?)\b")
_OTHER_COLUMNS = ("", "no", "date", "attempt", "round", "build", "tester")

_OUTCOME = re.compile(r"\W*+(pass|fail)(?:ed)?\b(?![ \t]*+/|-\w)(.*+)", re.IGNORECASE)
_ENDS_WELL = re.compile(
    r"\bPASS|(?i:(?:->|\u2192|then|now|re-?test(?:ed)?)\W{1,4}pass|^\W*+(?:as expected|expected\)))"
)
_RESULT_LINE = re.compile(rf"{LEAD}(?:result|status|outcome|verdict|pass/fail|re-?test){COLON}(.*+)", re.IGNORECASE)
_ITEM = re.compile(r"([ \t]*+)((?:[-*+]|\d++[.)])[ \t]++(?:\[.\][ \t]++)?)?(.*+)")
_THEN_OUTCOME = re.compile(
    r"(?:->|=>|[:(\[\u2192\u2013\u2014]| -)\W{0,8}+"
    r"(?=(?:PASS|FAIL)(?:ED)?\b|(?i:pass|fail)(?:ed)?[*`)\].]*+(?:$| ?[(,;\u2014]| - ))"
)
_OUTCOME_FIRST = re.compile(r"\W*+(?:(PASS|FAIL)(?:ED)?\b\W++)++([^\W\d].*+)")
_ID = re.compile(r"^[a-z]{1,3} ?\d+[a-z]? (?=\w)")
_RETRY = r"\b(?:re[ -]?(?:test|run|try|check)(?:ed)?|after (?:the )?fix|again|(?:attempt|round) \d+)\b"
_RETRY_REMARK = re.compile(rf"\([^()]{{0,80}}?{_RETRY}[^()]*+\)|{_RETRY}", re.IGNORECASE)


class _Result(NamedTuple):
    scenario: str
    passed: bool
    line: int


def failures(markdown: Markdown) -> tuple[tuple[str, int], ...]:
    """Scenarios whose last recorded result is a failure."""
    failed: dict[str, tuple[str, int]] = {}
    by_name: dict[str, list[str]] = {}
    for scenario, passed, line in _results(markdown):
        key = words(_RETRY_REMARK.sub("", scenario)) or scenario
        if passed:
            # A retest may have an id of its own, or none.
            for same in (key, *by_name.pop(_ID.sub("", key), ())):
                failed.pop(same, None)
        else:
            by_name.setdefault(_ID.sub("", key), []).append(key)
            failed[key] = (scenario.strip(" *`:")[:80], line)
    return tuple(failed.values())


def _results(markdown: Markdown) -> Iterator[_Result]:
    columns: list[str] = []
    scenario = ""
    results_level = 0  # Of the heading that the scenarios stand under.
    detail_indent: int | None = None  # Of an item such as "Observed:", under which nothing is a result.
    for number, whole in enumerate(markdown.prose.split("\n")):
        line = whole[:_LINE_READ]
        for mark, word in _MARKS.items() if not line.isascii() else ():
            line = line.replace(mark, word)
        if line.lstrip().startswith("|"):
            cells = split_cells(line.strip().strip("|"))
            if not columns:
                columns = [words(cell) for cell in cells]
            elif results_level or any("scenario" in column for column in columns):
                yield from _in_row(columns, cells, number)
            continue
        columns = []
        level = len(line) - len(line.lstrip("#"))
        if level and (not results_level or level <= results_level):
            results_level = level if level > 1 and re.search("scenario|result|re ?test|test case", words(line)) else 0
        item = _ITEM.match(line.lstrip("#")) if results_level and line.strip() else None
        if item is None or (not level and detail_indent is not None and len(item[1]) > detail_indent):
            continue
        indent, bullet, text = 0 if level else len(item[1]), item[2], item[3]
        label = words(text.partition(":")[0]) if ":" in text else ""
        detail_indent = indent if _DETAILS.fullmatch(label.removesuffix(" result")) else None
        if stated := _RESULT_LINE.match(text):
            yield from _result(scenario, stated[1], number)
        elif detail_indent is None and (level or bullet or text.startswith(("**", "Scenario"))):
            found = _in_item(text, number)
            yield from found
            if not indent:
                scenario = found[0].scenario if found else text


def _in_row(columns: list[str], cells: list[str], number: int) -> list[_Result]:
    named = dict(zip(columns, cells, strict=False))
    exact = [column for column in _RESULT_COLUMNS if column in named]
    loose = [column for column in named if column.endswith(_RESULT_COLUMNS) and "expected" not in column]
    # The same scenario may be tried in several browsers, so every column that is no detail is part of its name.
    naming = (
        cell for column, cell in named.items() if column not in (*loose, *_OTHER_COLUMNS) and not _DETAILS.match(column)
    )
    scenario = " / ".join(filter(None, naming)) or cells[0]
    return next(filter(None, (_result(scenario, named[column], number) for column in exact or loose)), [])


def _in_item(text: str, number: int) -> list[_Result]:
    if stated := _OUTCOME_FIRST.match(text):
        return [_Result(stated[2], stated[1] == "PASS", number)]
    if stated := _THEN_OUTCOME.search(text):
        return _result(text[: stated.start()], text[stated.end() :], number)
    return []


def _result(scenario: str, text: str, number: int) -> list[_Result]:
    stated = _OUTCOME.match(text)
    return (
        [_Result(scenario, stated[1].lower() == "pass" or bool(_ENDS_WELL.search(stated[2])), number)] if stated else []
    )
