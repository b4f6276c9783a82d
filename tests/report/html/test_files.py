"""What a run's table of files says, where the lists and the commits do not simply match."""

import html_pages
import pytest
from html_pages import follow, rows, texts
from project import SUMMARY, SUMMARY_ADDENDUM, file_list

pytestmark = pytest.mark.slow

browser, visit = html_pages.browser, html_pages.visit
RUN = "#view=run&run=07-export"
FILES = "Listed against changed files"


def test_code_that_landed_before_its_documents_is_shown_with_its_commit(project, visit):
    project.code("app/export.py")
    early = project.land()[:7]
    project.plan()
    project.lock(SUMMARY, file_list("app/export.py"))
    project.land()
    page = visit(project.audit(stories=True), RUN)
    assert rows(page, FILES) == [
        [
            "app/export.py",
            f"Added in {early}, which is tied to no run",
            "By name",
            "Listed, but changed outside the run",
        ]
    ]


def test_a_run_with_no_code_of_its_own_is_not_said_to_have_changed_none(project, visit):
    project.code("app/export.py")
    project.commit("Export reports")
    project.land()
    project.plan()
    project.land()
    page = visit(project.audit(stories=True), RUN)
    assert texts(page, ".nothing")[0].startswith("No code in this range is tied to this run.")
    follow(page, "commits with no run")
    assert [row[1] for row in rows(page, "Commits with no run")] == ["Merge"]


def test_a_listed_file_that_another_run_changed_is_not_said_to_have_no_run(project, visit):
    project.finish("app/other.py", folder=".recursive/run/06-other")
    project.land()
    project.finish(summary=file_list("app/report.py", "app/other.py"))
    project.land()
    page = visit(project.audit(stories=True), RUN)
    assert rows(page, FILES)[0] == [
        "app/other.py",
        "Not in the run's commits",
        "By name",
        "Listed, but unchanged",
    ]


def test_a_file_that_changed_again_in_a_later_pull_request_is_still_listed(landed, visit):
    landed.code("app/report.py", "app/late.py", "app/stray.py")
    landed.lock(SUMMARY_ADDENDUM, file_list("app/late.py"))
    again = landed.commit()[:7]
    landed.land()
    page = visit(landed.audit(stories=True), RUN)
    assert [(path, listed) for path, _, listed, _ in rows(page, FILES)] == [
        ("app/report.py", f"Listed, but not for its change in {again}"),
        ("app/stray.py", "In no list"),
        ("app/late.py", "By name"),
    ]


@pytest.mark.parametrize("renamed_on", ["main", "work"])
def test_a_file_that_is_listed_under_its_former_name_says_so(project, visit, renamed_on):
    project.finish("app/report.py")
    project.commit()
    project.git("switch", "-q", renamed_on)
    project.git("mv", "app/report.py", "app/export.py")
    project.commit()
    project.git("switch", "-q", "work")
    project.land()
    report = project.audit(stories=True)
    assert not report.errors
    listings = {path: listed for path, _, listed, _ in rows(visit(report, RUN), FILES)}
    assert listings["app/export.py"] == "By its other name"
