"""Decides which headings of a QA document name a scenario, and so own the results under them."""

from __future__ import annotations

import re
from functools import lru_cache

from recursive_gate.documents import scenario_names
from recursive_gate.documents.document import Scenario
from recursive_gate.documents.markdown import normalize_words
from recursive_gate.documents.words import any_of
from recursive_gate.documents.words import results as vocabulary

# "result" or "final verdict"
_RESULT_PART = re.compile(
    rf"(?:{any_of((*vocabulary.RESULT_LABEL_PREFIXES, 'actual'))} )*+"
    rf"{any_of(vocabulary.RESULT_LABELS)}s?"
)
# "manual test results" or "passed"
_GROUP_TITLE = re.compile(rf"\b{any_of(vocabulary.GROUP_TITLES)}$")
# The "second" in "second pass", or the "fix" in "after the fix".
_ANOTHER_ATTEMPT = re.compile(rf"\b{any_of(vocabulary.ATTEMPT_TITLES)}\b")


def is_result_part(title: str) -> bool:
    """Return whether a title, such as "result", heads one part of the scenario above it."""
    return bool(_RESULT_PART.fullmatch(title))


def names_a_scenario(title: str) -> bool:
    """Return whether a title may be one scenario's. "results" and "round 2" head several."""
    if scenario_names.has_id(title):
        return True
    if _GROUP_TITLE.search(title):
        return False
    other_words = _ANOTHER_ATTEMPT.sub("", title).split()
    return any(word not in vocabulary.AROUND_AN_ATTEMPT for word in other_words)


def are_apart(failure: Scenario, later: Scenario) -> bool:
    """Return whether two items stand under different scenarios, however alike they read.

    Example: "The page loads" under "Sign in", and "The page loads" under "Sign out".
    """
    if not failure.heading or not later.heading:
        return False
    if _is_another_attempt(later.heading):
        return False  # "Scenario 5: Retest after the fix" may repeat the items of any scenario.
    return _keys(failure.heading).isdisjoint(_keys(later.heading))


@lru_cache(maxsize=1024)
def _is_another_attempt(heading: str) -> bool:
    return bool(_ANOTHER_ATTEMPT.search(normalize_words(heading)))


@lru_cache(maxsize=1024)
def _keys(heading: str) -> set[str]:
    return scenario_names.keys_of(Scenario(heading, 0))
