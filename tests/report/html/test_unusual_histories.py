"""Pages for a check, for next to nothing, and for a great deal."""

import runpy

import html_pages
import pytest
from html_pages import follow, go, open_finding, texts
from project import ANALYSIS, CONFIG, FOLDER, PLAN, ROOT, Project

from recursive_gate.report import render
from recursive_gate.report.html import data

pytestmark = pytest.mark.slow

browser, visit = html_pages.browser, html_pages.visit


def test_a_check_has_findings_but_no_board(landed, visit, tmp_path):
    landed.tamper()
    (tmp_path / "check.html").write_text(landed.cli("check", "--format", "html", "--ignore", "order", code=1).stdout)
    page = visit(tmp_path / "check.html")
    assert texts(page, "h1") == ["Check failed"]
    assert texts(page, "nav a") == ["Overview", "Review 0", "Findings 1"]
    assert texts(page, ".outcome") == ["OK", "Skipped", "1 error", "OK", "OK"]
    assert "phase-skipped" in texts(page, ".notes")[0].partition("these rules were not checked: ")[2]
    assert page.locator(".board").count() == 0
    follow(page, "07-export")
    assert texts(open_finding(page, "02-to-be-plan.md"), "ins")[-1] == "Not"


@html_pages.chromium_only("turn scripts off")
def test_a_page_without_scripts_has_the_verdict_and_the_checks(landed, visit):
    landed.tamper()
    without_script = visit(landed.check(ignore=["order"]), java_script_enabled=False)
    assert texts(without_script, "main")[0].startswith("Check failed hashes: ok; order: skipped; addenda: 1 error;")


def test_a_repository_with_no_commits_or_no_runs(project, visit, tmp_path):
    project.git("init", "-q", str(tmp_path / "empty"))
    page = visit(Project(tmp_path / "empty").audit(stories=True))
    assert texts(page, ".verdict") == ["Audit passed No findings. empty 0 commits up to HEAD"]
    follow(page, "Findings")
    assert texts(page, "main") == ["Findings No rule found anything."]
    assert texts(visit(project.audit(stories=True)), ".nothing")[0].startswith("No runs yet.")


def test_runs_that_share_an_id_and_phases_with_no_role(project, visit):
    phases = "[{file: spec.md, role: requirements}, {file: plan.md, role: plan}, {file: risks.md}, {file: end.md}]"
    project.write(CONFIG, f"layouts:\n  specs:\n    root: specs\n    phases: {phases}\n")
    for name in ("spec", "plan", "risks"):
        project.lock(f"specs/search/{name}.md")
    project.plan()
    project.plan(f"web/{FOLDER}")
    project.land()
    page = visit(project.audit(stories=True))
    assert texts(page, "[aria-label=Plan] strong") == [f"web/{FOLDER}", "search", FOLDER]
    follow(page, f"web/{FOLDER}")
    assert texts(page, "h1") == [f"web/{FOLDER}"]


def test_a_resolved_error_and_a_strict_warning_both_break_a_run(landed, visit):
    landed.finish("app/legacy.py", folder=".recursive/run/08-tidy", summary="R1\n\n## Files Changed\n\n- `app/`\n")
    landed.tamper()
    landed.commit()
    landed.cli("restore", PLAN)
    landed.land()
    page = visit(landed.audit(stories=True))
    assert texts(page, ".verdict div p")[0].endswith("A resolved error still fails an audit.")
    assert texts(page, ".card.broken strong") == ["07-export"]
    assert texts(visit(landed.audit(stories=True, strict=True)), ".card.broken strong") == ["08-tidy", "07-export"]


def test_lines_face_their_own_later_versions(project, visit):
    project.plan()
    project.lock(ANALYSIS, "R1 keeps ten old reports\nR2 mails the owner daily\n")
    project.land()
    project.lock(ANALYSIS, "Something else entirely\nR1 keeps two old reports\n")
    page = visit(project.check(), "#view=findings&rule=locked-edited")
    rows = open_finding(page, "01-as-is.md").locator("tbody tr:not(.same, .gap)").all()
    assert [texts(row, "td:not(.number)") for row in rows[1:]] == [
        ["", "Something else entirely"],
        ["R1 keeps ten old reports", "R1 keeps two old reports"],
        ["R2 mails the owner daily", ""],
    ]


def test_a_comparison_that_is_cut_or_left_out_gives_the_command_for_it(landed, visit, monkeypatch):
    landed.lock(PLAN, "".join(f"R1: step {number}\n" for number in range(500)))
    landed.land()
    report = landed.audit(stories=True)
    for budget, tables, words in ((data.DIFF_BUDGET, 1, "too long to show in full"), (100, 0, "no room")):
        monkeypatch.setattr(data, "DIFF_BUDGET", budget)
        row = open_finding(visit(report, "#view=findings&rule=locked-edited"), "02-to-be-plan.md")
        assert row.locator(".rewrite").count() == tables
        assert words in texts(row, ".cut")[0]
        assert "+R1: step 499" in landed.git(*texts(row, ".cut code")[0].split()[1:])


def test_350_runs_make_a_small_page_that_is_drawn_in_parts(visit, tmp_path):
    generate = runpy.run_path(ROOT / "benchmarks" / "generate.py")["generate"]
    generate.__globals__["DOCUMENT_BYTES"] = 0  # The page holds no document, so their length would only cost time.
    generate(tmp_path / "big", 350, 4500, 100)
    report = Project(tmp_path / "big").audit(stories=True, cache=False)
    file = tmp_path / "big.html"
    assert file.write_text(render(report, "html")) < 10_000_000
    assert len(report.findings) > 500

    page = visit(file)
    assert texts(page, ".lane .pager")[0].startswith("24 of 350 shown")
    page.get_by_role("button", name="Show all").click()
    assert page.locator(".card").count() == 350
    last = [found for found in report.findings if found.rule == "diff-no-run"][-1]
    go(page, f"view=findings&rule={last.rule}&open={last.fingerprint}")
    assert texts(page, "details[open] dd")[0] == last.path
    assert page.locator("details").count() == 50
    page.get_by_role("button", name="Show 100 more").click()
    assert page.locator("details").count() == 150
    page.get_by_role("searchbox").fill(last.commit)
    assert texts(page, ".path") == [last.path]


def test_an_abandoned_run_is_neither_finished_nor_under_way(project, visit):
    project.plan()
    project.land()
    project.cli("abandon", "07-export", "--message", "Nobody wants it.")
    project.land()
    page = visit(project.audit(stories=True))
    assert texts(page, "[aria-label=Abandoned] strong") == ["07-export"]
    follow(page, "07-export")
    assert "Abandoned" in texts(page, "main")[0] and "next to lock" not in texts(page, "main")[0]
