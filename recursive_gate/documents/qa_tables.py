"""Reads a scenario's name and result from a row of a QA table.

A row is a dictionary from each column's title, in lower case and without punctuation, to its cell.
"""

from __future__ import annotations

import re

from recursive_gate.documents import outcomes
from recursive_gate.documents.markdown import normalize_words
from recursive_gate.documents.words import any_of
from recursive_gate.documents.words import results as vocabulary

# "PASS" or "**FAILED**"
CAPITAL_RESULT = re.compile(r"\W*+(?:PASS|FAIL)(?:ED)?\b")
# "expected" or "notes", as a label or as a column's title.
DETAIL_LABEL = re.compile(rf"{any_of(vocabulary.DETAIL_LABELS)}\b")
# "safari result" or "result after the fix"
_QUALIFIED_RESULT_COLUMN = re.compile(rf"\b{any_of(vocabulary.RESULT_COLUMNS)}$|^result ")
# "run 2"
_ATTEMPT_COLUMN = re.compile(rf"\b{any_of(vocabulary.ATTEMPT_COLUMNS)}\b")
# "expected result"
_NOT_RESULT_COLUMN = re.compile(any_of(vocabulary.NOT_RESULT_COLUMNS))


def read_row(row: dict[str, str]) -> tuple[str, bool] | None:
    """Return the scenario's name and whether it passed, or None if the row has no result."""
    result_columns = _result_columns(row)
    passed = _yes_or_no_result(row, result_columns)
    if passed is None:
        passed = _combined_result(row, result_columns)
    if passed is None:
        return None
    return _scenario_name(row, result_columns), passed


def name_and_result_text(row: dict[str, str]) -> tuple[str, str]:
    """Return the scenario's name, and what its first column of results says, which may be ""."""
    result_columns = _result_columns(row)
    if not result_columns:
        return "", ""
    return _scenario_name(row, result_columns), row[result_columns[0]]


def _scenario_name(row: dict[str, str], result_columns: list[str]) -> str:
    # One scenario may be tried in several browsers, so every column that is not a result or a
    # detail is part of its name.
    name_parts = []
    for column, cell in row.items():
        if cell and column not in result_columns and _is_name_column(column):
            name_parts.append(cell)
    return " / ".join(name_parts)


def _result_columns(row: dict[str, str]) -> list[str]:
    exact = [column for column in vocabulary.RESULT_COLUMNS if column in row]
    if exact:
        return exact
    possible = [column for column in row if not _NOT_RESULT_COLUMN.search(column)]
    qualified = [column for column in possible if _QUALIFIED_RESULT_COLUMN.search(column)]
    if qualified:
        return qualified
    # If no title says "result", there may be a column for each browser.
    return [column for column in possible if CAPITAL_RESULT.match(row[column])]


def _is_name_column(column: str) -> bool:
    if column in vocabulary.YES_OR_NO_COLUMNS or _QUALIFIED_RESULT_COLUMN.search(column):
        return False
    return column not in vocabulary.BOOKKEEPING_COLUMNS and not DETAIL_LABEL.match(column)


def _yes_or_no_result(row: dict[str, str], result_columns: list[str]) -> bool | None:
    """Return the result that a column such as "Passed?" or "Failed" gives, if any."""
    for column, yes_means_pass in vocabulary.YES_OR_NO_COLUMNS.items():
        answer = normalize_words(row.get(column, ""))
        if yes_means_pass:
            if answer in ("yes", "no") and result_columns[:1] == [column]:
                return answer == "yes"
        elif answer in ("yes", "x", "pass"):  # A tick has been spelled out as "pass".
            return False
    return None


def _combined_result(row: dict[str, str], result_columns: list[str]) -> bool | None:
    results = []
    for column in result_columns:
        passed = outcomes.has_passed(row[column])
        if passed is not None:
            results.append(passed)
    if not results:
        return None
    if result_columns[0] in vocabulary.RESULT_COLUMNS:
        return results[0]  # These columns are in order of precedence.
    if _ATTEMPT_COLUMN.search(result_columns[-1]):
        return results[-1]
    return all(results)
