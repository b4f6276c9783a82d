"""What a document says about the results of tests."""

import pytest

from recursive_gate.documents import header
from recursive_gate.documents.results_reader import read_recorded_tests


def read(text, is_about_tests=True):
    result = read_recorded_tests(header.parse(text), is_about_tests=is_about_tests)
    return result and (result.outcome, result.passed, result.failed, result.skipped)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("- Total: `9` commands\n- Passed: `7`\n- Failed: `2`\n- Skipped: `0`", ("failed", 7, 2, 0)),
        ("- **Passed:** 1,200\n- **Failed:** none", ("passed", 1200, 0, None)),
        ("- Total: 40\n- Passed: 38", ("failed", 38, 2, None)),
        ("| Total | Passed | Failed |\n|---|---|---|\n| 40 | 37 | 3 |", ("failed", 37, 3, None)),
        ("| Measure | Count |\n|---|---|\n| Passed | 37 |\n| Failed | 3 |", ("failed", 37, 3, None)),
        ("| Check | Outcome |\n|---|---|\n| lint | PASS |\n| build | `UNCHANGED FAIL` |", ("failed", 1, 1, None)),
        ("```\n=== 2 failed, 38 passed, 1 skipped in 1.2s ===\n```", ("failed", 38, 2, 1)),
        ("```\nTests:       1 failed, 9 passed, 10 total\n```", ("failed", 9, 1, None)),
        ("```\ntest result: ok. 12 passed; 0 failed; 1 ignored\n```", ("passed", 12, 0, 1)),
        ("```\nTests run: 10, Failures: 2, Errors: 0, Skipped: 1\n```", ("failed", 7, 2, 1)),
        ("```\nFailed!  - Failed: 1, Passed: 9, Skipped: 0, Total: 10\n```", ("failed", 9, 1, 0)),
        ("12 examples, 0 failures", ("passed", 12, 0, None)),
        ("38 passed, 2 errors in 1.2s", ("failed", 38, 2, None)),
        ("63/63 tests pass.", ("passed", 63, 0, None)),
        ("61 of 63 tests pass.", ("failed", 61, 2, None)),
        ("All tests pass.", ("passed", None, None, None)),
        ("- server: 10 passed, 2 failed\n- client: 50 passed", ("failed", 10, 2, None)),
        ("- 10 passed, 2 failed\n- Rerun: 13 passed", ("passed", 13, None, None)),
        ("- RED: 3 failed\n- GREEN: 3 passed", ("passed", 3, None, None)),
        ("- 40 passed\n- The account locks after 5 failed attempts", ("passed", 40, None, None)),
        ("- Fixed 3 failing tests\n- 40 passed", ("passed", 40, None, None)),
        ("The tests were not run: no database.", ("not-run", None, None, None)),
        ("- Total: 0\n- Passed: 0\n- Failed: 0", ("not-run", 0, 0, None)),
        ("- Passed: 40\n- Failed: a few", ("unreadable", 40, None, None)),
        ("- Passed: TBD\n- Failed: TBD", ("unreadable", None, None, None)),
        ("It went about as well as one could hope.", ("unreadable", None, None, None)),
        ("- [ ] All 40 tests pass", ("unreadable", None, None, None)),
    ],
)
def test_the_forms_of_a_result(text, expected):
    assert read(f"## Results Summary\n\n{text}\n") == expected


def test_a_red_step_is_no_result():
    log = "## TDD Log\n\n### RED phase\n\n```\n3 failed\n```\n\n### GREEN phase\n\n```\n4 passed\n```\n"
    assert read(log) == ("passed", 4, None, None)


def test_outside_a_test_document_only_a_section_of_results_counts():
    assert read("## Notes\n\nToday 3 tests fail.\n", is_about_tests=False) is None
    assert read("## Test Results\n\nToday 3 tests fail.\n", is_about_tests=False) == ("failed", None, 3, None)


def test_in_a_diary_the_last_result_stands():
    diary = "## Dev Agent Record\n\n### Notes\n\n- 20 passed, 2 failed\n- All 25 tests pass\n"
    assert read(diary, is_about_tests=False) == ("passed", 25, None, None)


@pytest.mark.parametrize("text", ["## Self-Check: FAILED\n", "## Self-Check\n\n**FAILED**: a.py is missing\n"])
def test_a_failed_self_check_outweighs_passing_tests(text):
    assert read(f"## Test Results\n\n9 passed\n\n{text}", is_about_tests=False)[0] == "failed"
