"""Each run's table of requirements, and the view of all that are unfinished."""

import html_pages
import pytest
from html_pages import follow, go, rows, texts
from project import FOLDER, NEXT, QA, REQUIREMENTS, SUMMARY, TESTS, file_list

pytestmark = pytest.mark.slow

browser, visit = html_pages.browser, html_pages.visit
ASKED = "### R1 Sign in\n\n### R2 Lockout\n\n### R3 Reset\n"
STATUSES = """
## Requirement Completion Status

- R1 | Status: verified | Changed Files: `app/report.py` | Evidence: `evidence/green.log`
- R2 | Status: deferred | Rationale: no time
- R3 | Status: purple
"""


@pytest.fixture
def unfinished(project):
    project.finish(summary=file_list("app/report.py") + STATUSES)
    project.lock(REQUIREMENTS, ASKED)
    project.lock(TESTS, "## Results Summary\n\n- Passed: 28\n- Failed: 12\n")
    project.lock(QA, "It was tried.\n")
    project.write(f"{FOLDER}/evidence/green.log", "ok\n")
    return project


def place_of(project, text):
    lines = project.read(SUMMARY).splitlines()
    number = next(index for index, line in enumerate(lines, 1) if text in line)
    return f"03-implementation-summary.md:{number}"


def test_a_runs_table_gives_each_status_with_its_source_code_and_evidence(unfinished, visit):
    unfinished.land()
    page = visit(unfinished.audit(stories=True), "#view=run&run=07-export")
    deferred, unreadable, verified = rows(page, "Requirements")
    assert deferred == [
        "R2 Lockout",
        f'Deferred "no time" {place_of(unfinished, "R2 |")}',
        "None named",
    ]
    assert unreadable[0] == "R3 Reset" and unreadable[1].startswith("Unreadable")
    assert verified == [
        "R1 Sign in",
        f"Verified {place_of(unfinished, 'R1 |')}",
        "app/report.py Evidence: evidence/green.log",
    ]


def test_one_view_has_every_unfinished_requirement_even_outside_the_range(unfinished, visit):
    before = unfinished.land()
    unfinished.lock(f"{NEXT}/00-requirements.md", "### R1 Print\n")
    unfinished.land()
    page = visit(unfinished.audit(f"{before}..main", stories=True))
    assert "2 unfinished requirements" in texts(page, "[aria-label=Finished] .card")[0]
    assert texts(page, ".unfinished") == ["3 unfinished requirements in all, 1 of them in work that is not finished."]
    follow(page, "Unfinished 3")
    assert "4 requirements in this report's runs: 3 unfinished, 1 done." in texts(page, "main")[0]
    assert [row[0] for row in rows(page, "In finished runs")] == ["R3 Reset", "R2 Lockout"]
    assert [row[2] for row in rows(page, "In runs that are not finished")] == ["08-next"]
    go(page, "view=unfinished&status=deferred&q=lockout")
    assert texts(page, "[role=status]") == ["1 of 3 requirements"]


def test_a_pull_requests_page_says_what_was_not_done(unfinished, visit):
    page = visit(unfinished.at_merge())
    things = " ".join(texts(page, ".attention > li"))
    assert "R2 Lockout is deferred" in things and "12 of 40" in things
    (summary,) = texts(page, ".reviewed .summary")
    assert summary.startswith("1 of 3 requirements verified") and "1 file, +1 -0." in summary
    assert texts(page, ".reviewed .badge") == ["Deferred", "Unreadable", "Verified"]
