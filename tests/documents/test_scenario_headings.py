import pytest
from project import FOLDER, QA, as_locked, errors

from recursive_gate.documents.reader import read_document


def failed(body):
    text = as_locked(f"Status: `DRAFT`\n\n## QA Scenarios and Results\n\n{body}\n")
    return [scenario.name for scenario in read_document(text.encode(), "qa").failed_scenarios]


def headed(heading, result, item="Tried on the build."):
    return f"### {heading}\n\n- {item}\n\n{result}\n\n"


@pytest.mark.parametrize(
    "form", ["**Result:** {}", "- Result: {}", "**Actual Result**: {}", "#### Result\n\n{}", "**Setup:** none\n\n{}"]
)
def test_a_result_belongs_to_its_heading(form):
    failure = headed("Sign in", form.format("FAIL"))
    assert failed(failure + headed("Sign out", form.format("PASS"))) == ["Sign in"]
    assert failed(failure + headed("Sign in (retest)", form.format("PASS"), "It opened.")) == []


@pytest.mark.parametrize(
    ("body", "names"),
    [
        ("### Sign in\n- It loads: FAIL\n### Sign out\n- It loads: PASS", ["It loads"]),
        ("### Sign in\n- It loads: FAIL\n### Sign in, again\n- It loads: PASS", []),
        ("### Sign in\n- It loads: FAIL\n## Retest\n- It loads: PASS", []),
        ("### Round 1\n- Open: FAIL\n### Round 2\n- Open: PASS", []),
        ("### Auth\n- S1 Open: FAIL\n### Later\n- S1 Open: PASS", []),
        ("### Auth\n1. Open\n\nResult: FAIL\n\n2. Close\n\nResult: PASS", ["Open"]),
        ("### Auth\n- Open\n  - Result: FAIL\n- Close\n  - Result: PASS", ["Open"]),
        ("### Auth\n**Scenario 3: Open**\n\nResult: FAIL", ["Scenario 3: Open"]),
        ("### Auth\n- Open: FAIL\n\n**Overall result:** PASS", ["Open"]),
        ("### Auth\n- Open: FAIL\n- Retest: PASS", []),
        ("### Auth\n- Blank.\n\nResult: FAIL\n\n- Mended.\n\nRetest: PASS", []),
        ("- R1 | Status: failed | QA Evidence: blank\n- R2 | Status: PASS", ["R1"]),
        ("- `R1 | Status: failed | QA Evidence: blank`", ["R1"]),
        ("- R1 Sign in: FAIL\n- R1 | Status: PASS", ["R1 Sign in"]),
        ("- R1 | Status: verified | QA Evidence: the login failed, as it should", []),
    ],
)
def test_what_a_pass_answers(body, names):
    assert failed(body) == names


@pytest.mark.parametrize(("heading", "clears"), [("Sign in", True), ("Sign out", False)])
def test_an_addendum_answers_only_under_the_same_heading(project, heading, clears):
    project.finish()
    project.lock(QA, "R1\n\n## Results\n### Sign in\n- It loads: FAIL\n")
    retest = f"## Results\n### {heading}\n- It loads: PASS\n"
    project.lock(f"{FOLDER}/addenda/04-test-summary.addendum-01.md", retest)
    assert (("qa-failed", QA) not in errors(project.check())) == clears


def test_lock_says_when_a_result_cannot_be_read(project):
    project.finish()
    project.draft(QA, "R1\n\n## Results\n" + headed("Sign in", "**Result:** so-so") + headed("Print", "Result: N/A"))
    for options, code in ((("--dry-run",), 0), (("--strict",), 1), ((), 0)):
        done = project.cli("lock", QA, *options, code=code)
        said = done.stdout + done.stderr
        assert 'the result of "Sign in" is neither' in said and "`- Sign in: PASS`" in said

    project.draft(QA, "R1 was tried.\n")
    assert "no scenario has a result" in project.cli("lock", QA).stdout
    project.draft(QA, "R1\n\n## Results\n- Sign in: PASS\n")
    assert "warning" not in project.cli("lock", QA).stdout
