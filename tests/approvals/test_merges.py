"""Approved code while main moves on, and merges that write code of their own."""

import pytest
from approvers import assert_every_way, land, on_main, requiring
from landings import verdicts_since
from project import FOLDER, NEXT, PLAN, QA, SUMMARY, TESTS, errors, file_list

pytestmark = pytest.mark.slow

REPORT = "app/report.py"
MISSING = [("approval-missing", QA)]


def catch_up(project, *edited):
    """Merges main, which has changed the run's file too."""
    on_main(project, {REPORT: "import os\n" + project.git("show", f"main:{REPORT}") + "\n"})
    project.git("merge", "-q", "--no-commit", "main")
    project.code(*edited)
    project.commit()


def after_a_fast_forward(project):
    before = project.git("rev-parse", "main")
    project.git("branch", "-f", "main")
    verdicts = verdicts_since(project, before)
    project.git("branch", "-f", "main", before)
    return verdicts


@pytest.mark.parametrize(("edited", "expected"), [((), []), ((REPORT,), MISSING)], ids=["clean", "edited"])
def test_what_a_catch_up_merge_writes_into_approved_code_needs_approval(project, edited, expected):
    lead = requiring(project, "plan, qa")
    project.finish()
    project.commit()
    lead.approve(PLAN, QA)
    project.commit()
    catch_up(project, *edited)
    assert errors(project.at_merge()) == errors(after_a_fast_forward(project).push) == expected
    lead.approve(QA)
    project.commit()
    assert errors(after_a_fast_forward(project).push) == []


def test_a_branch_that_is_approved_after_catching_up_passes_the_audit_as_a_fast_forward(project):
    lead = requiring(project, "plan, qa")
    project.finish()
    project.commit()
    catch_up(project)
    lead.approve(PLAN, QA)
    project.commit()
    assert [errors(report) for report in after_a_fast_forward(project)] == [[]] * 4


def test_an_approval_follows_a_file_that_main_renames(project):
    lead = requiring(project, "plan, qa")
    project.finish()
    project.commit()
    lead.approve(PLAN, QA)
    project.commit()
    project.git("switch", "-q", "main")
    project.git("mv", REPORT, "app/export.py")
    project.commit()
    project.git("switch", "-q", "work")
    assert_every_way(project)


@pytest.mark.parametrize("how", ["merge", "squash", "rebase"])
def test_the_hint_signs_code_that_has_already_landed(project, how):
    lead = requiring(project, "qa")
    project.finish()
    project.commit()
    old = land(project, how)
    (found,) = project.check(base=old, head="main", steps=True).errors
    assert "and its code (1 file)" in project.follow(f"{found.hint} --key {lead.key}").stdout
    project.commit()
    assert project.check(base=old, head="work", steps=True).ok


def test_a_rebased_runs_first_commit_is_no_late_change_of_the_run_that_landed_before_it(project):
    lead = requiring(project, "qa", "require-run: [app/]\n")
    project.plan()
    project.commit()
    land(project, "squash")
    project.finish(folder=NEXT)
    project.commit()
    lead.approve(QA.replace(FOLDER, NEXT))
    project.commit()
    land(project, "squash")
    project.code(REPORT)
    project.commit()
    project.lock(SUMMARY, file_list(REPORT))
    project.lock(TESTS)
    project.lock(QA)
    project.commit()
    lead.approve(QA)
    assert_every_way(project)
