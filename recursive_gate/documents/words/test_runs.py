"""The words in which documents report the results of tests.

Titles are compared in lower case and without punctuation. The rest are regular expressions.
"""

# fmt: off

from __future__ import annotations

# --- Titles of sections (plain strings, compared with the start of a title) ---

# A report. Each of its results stands, unless a later one repeats the same tests.
REPORT_TITLES = (
    "results summary", "result summary", "summary of results", "test result", "tests result",
    "test run", "test execution", "verification result", "validation result", "final result",
    "final test",
)
# These are reports only in a document that is about tests.
REPORT_TITLES_IN_TEST_DOCUMENTS = ("result", "summary", "outcome")
# A diary of the work. Only its last result stands.
LOG_TITLES = ("dev agent record", "completion notes")
# An agent's check that the work in its summary exists.
SELF_CHECK_TITLES = ("self check",)

# --- Counts ---

PASSED = ("passed", "passing", "passes", "pass", "green", "succeeded")
FAILED = ("failed", "failing", "failures?", "fails?")
SKIPPED = ("skipped", "ignored")
TOTAL = ("total",)
# What a number may count: "12 tests failed".
COUNTED = ("tests?", "specs?", "cases?", "checks?", "commands?", "examples?", "scenarios?")
# What may follow a count without being its subject: "3 failed in 2s", but not "3 failed logins".
AFTER_COUNT = (
    "in", "on", "with", "out", "of", "and", "but", "because", "due", "across", "after", "at",
    "under", "for", "from", "total", "remains?", "successfully", "unchanged", "unmodified",
    "locally", "cleanly", "now",
)
# Values that mean zero.
NOTHING = ("none", "zero", "no", "nil", "n/a")

# --- Context ---

# The result is from before the work, or is meant to fail, as in the red step of TDD.
NOT_A_RESULT = (
    "tdd red", "red (?:step|phase|run|evidence|log|tests?|state)", r"red(?=\W*+(?::|$))",
    "(?-i:RED)", "as expected", "expected to fail",
    "before (?:the )?(?:fix|change|implementation)",
    "initial(?:ly)?", "first (?:run|attempt)", r"^\W*+baseline", "pre.?fix",
)
# The failures that a sentence counts are over.
REPAIRED = ("fixed", "fix(?:es)?", "resolved", "repaired", "caused", "were failing", "previously")
# The result replaces those above it.
REPEATED = ("re.?runs?", "re.?ran", "re.?tested", "final", "after (?:the )?(?:fix|repair)(?:e?s)?")
# The tests were not run.
NOT_RUN = (
    r"(?:tests?|suites?)\W{0,4}(?:(?:was|were|have|has|could|can) ?)?(?:not|never|n't)"
    r" (?:yet |be |been )?(?:run|executed)",
    r"no (?:\w+ )?tests (?:(?:was|were|have been) )?(?:run|executed|ran)",
    r"(?:(?:did|could)(?: not|n.t)|cannot|unable to) (?:run|execute) (?:\w+ ){0,3}tests",
    r"^\W*+(?:(?:results?|status)\W++)?not (?:run|executed)",
)
