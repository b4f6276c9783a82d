"""What `status`, `trace` and the brief say of a run whose code was reverted."""

import json

import pytest
from project import FOLDER, SUMMARY, file_list

import recursive_gate

pytestmark = pytest.mark.slow

FILES = ("app/report.py", "app/csv.py", "app/dates.py")
VERIFIED = "\n## Requirement Completion Status\n\n- R1 | Status: verified | Changed Files: `app/csv.py`\n"


@pytest.fixture
def shipped(project):
    project.finish(*FILES, summary=file_list(*FILES) + VERIFIED)
    project.land()
    return project


def revert(project, message="Reverted: it broke exports. All 4 tests passed."):
    project.git("revert", "--no-commit", "--mainline", "1", "main")
    project.cli("restore", FOLDER)
    project.cli("addendum", "07-export", "--unlisted", "--lock", "--message", message)
    project.commit()


def requirement(project):
    ((only,),) = [run.requirements for run in recursive_gate.trace(project.path)]
    return only


def is_reverted(project):
    (run,) = json.loads(project.cli("status", "--format", "json").stdout)["runs"]
    assert run["state"] == "complete"
    return run["reverted"]


def test_a_reverted_requirement_is_not_verified(shipped):
    assert requirement(shipped).status == "verified"
    revert(shipped)
    dropped = requirement(shipped)
    assert (dropped.status, dropped.reason) == ("dropped", "Reverted: it broke exports. All 4 tests passed.")
    assert shipped.read(dropped.path).splitlines()[dropped.line - 1] == dropped.reason
    assert is_reverted(shipped) and "its code was reverted" in shipped.cli("status").stdout
    assert "07-export (reverted)" in shipped.cli("why", "app/csv.py").stdout


def test_the_fix_for_a_plain_revert_marks_the_run_as_reverted(shipped):
    assert "(reverted)" not in shipped.cli("why", "app/csv.py").stdout
    shipped.git("revert", "--no-edit", "--mainline", "1", "main")
    finding = shipped.at_merge().errors[0]
    shipped.follow(finding.hint)
    shipped.follow(finding.note)
    assert shipped.at_merge().ok and requirement(shipped).status == "dropped"


def test_reverting_one_of_its_files_leaves_the_run_standing(shipped):
    shipped.code("app/dates.py")
    shipped.cli("addendum", SUMMARY, "--unlisted", "--lock", "--message", "Reverted: the rename of a helper.")
    assert requirement(shipped).status == "verified" and not is_reverted(shipped)


def test_a_follow_up_on_every_file_is_no_revert(shipped):
    shipped.code(*FILES)
    shipped.cli("addendum", SUMMARY, "--unlisted", "--lock", "--message", "Nothing is reverted: this adds a header.")
    assert requirement(shipped).status == "verified" and not is_reverted(shipped)


def test_the_work_can_be_brought_back(shipped):
    revert(shipped)
    shipped.land()
    shipped.code(*FILES)
    shipped.cli("addendum", SUMMARY, "--unlisted", "--lock", "--message", "Back again, with the fault fixed.")
    assert requirement(shipped).status == "verified" and not is_reverted(shipped)


def test_the_brief_does_not_call_a_revert_more_code(shipped):
    revert(shipped)
    brief = shipped.cli("review", "--base", "main", "--head", "HEAD", "--merge").stdout
    assert '07-export had already landed, and is taken out: 3 files, +0 -3. "Reverted: it broke exports.' in brief
    assert "1 of 1 requirement dropped" in brief and "Reverted.\n" in brief
    assert "changes again" not in brief and "R1 " not in brief.partition("1 of 1")[0]
