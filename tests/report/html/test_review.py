"""The review's filters, and one item for each cause."""

import html_pages
import pytest
from html_pages import follow, go, rows, texts
from project import CONFIG, NEXT, PLAN, file_list

pytestmark = pytest.mark.slow

browser, visit = html_pages.browser, html_pages.visit


def test_the_search_and_the_filters_narrow_the_runs_commits_and_files_too(project, visit):
    project.finish("app/a.py", "app/extra.py")
    project.lock(PLAN, "R1\n\n## Planned Changes by File\n\n- `app/a.py`\n")
    project.land()
    project.finish("app/b.py", folder=NEXT)
    project.land()
    project.code("app/stray.py")
    project.land()
    page = visit(project.audit(stories=True))

    def shown(filters):
        go(page, f"view=review&{filters}")
        files = [row[0] for row in rows(page, "Files")]
        return texts(page, ".reviewed h3"), len(rows(page, "Commits with no run")), files

    assert shown("run=08-next") == (["08-next"], 0, ["app/b.py"])
    assert texts(page, "[role=status]")[0].endswith("1 of 2 runs, 0 of 1 commit with no run, 1 of 7 files")
    assert shown("kind=unplanned") == (["07-export"], 0, ["app/extra.py"])
    assert shown("q=stray") == ([], 1, ["app/stray.py"])
    assert shown("q=nowhere") == ([], 0, [])
    assert texts(page, ".results") == ["Nothing matches these filters."]


def test_many_files_are_one_thing_and_every_count_says_so(project, visit):
    project.code(*(f".claude/skills/skill{number:02}/SKILL.md" for number in range(60)))
    page = visit(project.at_merge())
    assert texts(page, ".digest h2") == ["1 thing to look at"]
    assert texts(page, ".attention .cause") == ["60 files"]
    follow(page, "Review 1")
    page.get_by_role("searchbox").fill("skill07")
    assert texts(page, ".attention .cause") == ["1 match among 60 files"]


def test_errors_come_first_and_in_the_workflows_words(project, visit):
    project.write(CONFIG, "use-layouts: [bmad]\n")
    project.code("app/stray.py")
    project.land()
    for number in (1, 2):
        project.code(f"app/listed{number}.py", f"app/a{number}.py", f"app/b{number}.py")
        project.write(
            f"_bmad-output/implementation-artifacts/1-{number}-export.md",
            f"# Export\n\nStatus: done\n\n## Story\n\nI export {number}.\n\n"
            f"### File List\n\n- `app/listed{number}.py`\n",
        )
        project.land()
    page = visit(project.audit(stories=True))
    assert texts(page, ".verdict div p")[0].startswith("2 of 2 stories are broken. 4 errors")
    assert texts(page, "h2")[0] == "What matters most"
    assert texts(page, ".highlights h3")[0] == ("2 stories left changed files out of their File List (4 errors)")
    follow(page, "2 stories left")
    assert texts(page, "[role=status]")[0].startswith("4 of ")


def test_files_that_are_not_checked_are_named(project, visit):
    project.write(CONFIG, "ignore-paths: [dist/]\n")
    project.land()
    project.code("dist/bundle.js")
    page = visit(project.at_merge(), "#view=review")
    assert texts(page, "section")[-1] == "Not checked 1 file under ignore-paths dist/bundle.js"


def test_the_overview_shows_a_warning_once(project, visit):
    project.finish("app/report.py", summary=file_list("app/report.py", "app/legacy.py"))
    for report in (project.at_merge(), project.at_merge(strict=True), project.audit()):
        assert visit(report).locator("main").inner_text().count("does not touch it") == 1
