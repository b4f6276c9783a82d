"""Renumbered addenda and archived runs."""

import json

import pytest
from faults import write_receipt
from project import CONFIG, FOLDER, MOVED, PLAN, QA, SUMMARY_ADDENDUM, errors, everything, file_list, rules

pytestmark = pytest.mark.slow

FIRST = SUMMARY_ADDENDUM
SECOND, THIRD = (FIRST.replace("-01.md", f"-0{number}.md") for number in (2, 3))
ARCHIVE = ".recursive/archive/07-export"


def follow_up(project, path, file):
    project.code(file)
    project.lock(path, file_list(file) + "\n## Test Results\n\n- `pytest`: 12 passed\n")


@pytest.fixture
def rivals(landed):
    """The branch `mine` and main have each sealed an addendum 01."""
    landed.git("switch", "-qc", "mine")
    follow_up(landed, FIRST, "app/mine.py")
    landed.commit()
    landed.git("switch", "-q", "work")
    follow_up(landed, FIRST, "app/theirs.py")
    landed.land()
    landed.git("switch", "-q", "mine")
    return landed


def test_an_addendum_takes_a_new_number_before_the_merge(rivals):
    rivals.git("mv", FIRST, SECOND)
    assert everything(rivals.staged()) == []
    rivals.commit()
    rivals.git("merge", "-q", "--no-edit", "main")
    assert everything(rivals.at_merge()) == errors(rivals.audit()) == []
    rivals.tamper(SECOND)
    assert errors(rivals.check()) == [("locked-edited", SECOND)]


def test_an_addendum_takes_a_new_number_in_the_merge(rivals):
    mine = rivals.read(FIRST)
    rivals.git("merge", "-q", "--no-commit", "-X", "theirs", "main")
    rivals.write(SECOND, mine)
    assert everything(rivals.at_merge()) == []
    rivals.git("branch", "-f", "main", "HEAD")
    assert everything(rivals.check()) == []


def test_the_hint_says_to_renumber_when_another_branch_was_first(rivals):
    rivals.git("merge", "-q", "--no-edit", "-X", "ours", "main")
    (finding,) = [found for found in rivals.check().findings if found.rule == "locked-edited"]
    assert rivals.run("sh", "-c", finding.hint.removeprefix("renumber yours: ")).returncode == 0
    (finding,) = rivals.check().errors
    rivals.follow(finding.hint)
    assert everything(rivals.at_merge()) == []
    assert "app/mine.py" in rivals.read(SECOND) and "app/theirs.py" in rivals.read(FIRST)


def test_several_addenda_move_up_at_once_and_keep_their_receipts(landed):
    follow_up(landed, FIRST, "app/a.py")
    follow_up(landed, SECOND, "app/b.py")
    landed.commit()
    landed.cli("lock", FIRST, "--receipt")
    landed.commit()
    landed.git("mv", SECOND, THIRD)
    landed.git("mv", FIRST, SECOND)
    assert everything(landed.at_merge()) == []


def test_an_addendum_that_has_landed_keeps_its_number(landed):
    follow_up(landed, FIRST, "app/a.py")
    landed.land()
    landed.git("mv", FIRST, SECOND)
    assert errors(landed.at_merge()) == [("locked-deleted", FIRST)]
    landed.land()
    assert errors(landed.check()) == [("locked-deleted", FIRST)]


@pytest.mark.parametrize("edited", [True, False])
def test_only_the_number_may_change(landed, edited):
    follow_up(landed, FIRST, "app/a.py")
    landed.commit()
    landed.git("mv", FIRST, SECOND if edited else SECOND.replace("03-implementation-summary", "05-manual-qa"))
    if edited:
        landed.tamper(SECOND)
    assert errors(landed.check()) == [("locked-deleted", FIRST)]


def test_an_archived_run_is_out_of_sight_and_still_sealed(landed):
    landed.write(CONFIG, "require-run: ['*']\n")
    landed.write(f"{FOLDER}/evidence/tests.log", "ok\n")
    write_receipt(landed)
    landed.land()
    landed.cli("archive", "07")
    assert not (landed.path / FOLDER).exists() and landed.read(f"{ARCHIVE}/evidence/tests.log") == "ok\n"
    assert everything(landed.check(staged=True)) == everything(landed.at_merge()) == []
    landed.land()
    assert json.loads(landed.cli("status", "--format", "json").stdout)["runs"] == []
    assert not [found for found in landed.audit().findings if ".recursive/" in found.path]
    plan, qa = (path.replace(FOLDER, ARCHIVE) for path in (PLAN, QA))
    landed.tamper(plan)
    landed.remove(qa)
    assert errors(landed.check()) == [("locked-deleted", qa), ("locked-edited", plan)]


def test_old_faults_do_not_come_back_in_the_archive(project):
    project.finish()
    project.tamper(rehash=False)
    project.land()
    assert rules(project.check()) == ["lock-mismatch"]
    project.cli("archive", "07-export")
    assert everything(project.at_merge()) == []


def test_a_run_that_is_written_in_the_archive_is_judged_like_any_other(project):
    project.finish(folder=ARCHIVE)
    project.remove(PLAN.replace(FOLDER, ARCHIVE))
    assert rules(project.at_merge()) == ["phase-skipped"]


def test_moving_an_unfinished_run_to_the_archive_by_hand_is_reported(project):
    project.plan()
    project.land()
    assert "not finished" in project.cli("archive", "07", code=1).stderr
    (project.path / ARCHIVE).parent.mkdir()
    project.git("mv", FOLDER, ARCHIVE)
    assert rules(project.at_merge()) == ["locked-moved"]


def test_archive_refuses_what_would_lose_a_seal_or_a_verdict(landed):
    landed.finish(folder=MOVED)
    landed.commit()
    assert "has not landed" in landed.cli("archive", "08", code=1).stderr
    landed.tamper()
    assert "recursive-gate restore" in landed.cli("archive", "07", code=1).stderr
    landed.cli("restore", PLAN)
    landed.write(f"{ARCHIVE}/note.md", "Mine.\n")
    assert "is taken" in landed.cli("archive", "07", code=1).stderr
    assert "there is no run" in landed.cli("archive", "09", code=2).stderr
