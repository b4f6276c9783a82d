import json

import pytest
from approvers import requiring
from project import CONFIG, FOLDER, NEXT, PLAN, QA, REQUIREMENTS, Project, reference_hash

pytestmark = pytest.mark.slow


def test_the_board(landed):
    landed.tamper()
    landed.plan(NEXT)
    landed.draft(PLAN.replace(FOLDER, NEXT))
    assert landed.cli("status").stdout.splitlines()[:5] == [
        ".recursive/run/  req wt 1  1.5 2  3  3.5 4  5  6  7  8   next",
        "  07-export      #   #  #      !  #      #  #            blocked by locked-edited",
        "  08-next        #   #  #      o  .      .  .            02-to-be-plan.md",
        "",
        "2 runs: 0 complete, 1 under way, 1 blocked",
    ]
    (run,) = json.loads(landed.cli("status", "07", "--format", "json").stdout)["runs"]
    assert (run["id"], run["next"], run["blockers"][0]["rule"]) == ("07-export", None, "locked-edited")
    assert f"recursive-gate lock {NEXT}/02-to-be-plan.md" in landed.cli("status", "08-next").stdout


def test_a_board_of_300_runs_fits_a_screen_and_keeps_what_matters(project):
    for number in range(300):
        project.lock(f".recursive/run/{number:03}-queued/00-requirements.md")
    project.land()
    project.tamper(".recursive/run/005-queued/00-requirements.md")
    board = project.cli("status").stdout
    assert len(board.splitlines()) < 32 and "005-queued" in board and "275 not shown" in board
    assert project.cli("status", "--all").stdout.count("-queued") == 300


def runs(project, *arguments):
    return json.loads(project.cli("status", *arguments, "--format", "json").stdout)["runs"]


def test_a_run_with_a_made_up_hash_is_not_complete_even_when_that_is_waived(project):
    project.finish()
    text = project.read(PLAN)
    project.write(PLAN, text.replace(reference_hash(text), "plan-locked"))
    project.land()
    project.cli("baseline")
    project.land()
    (run,) = runs(project)
    assert (run["state"], run["next"], run["blockers"]) == ("unsealed", "02-to-be-plan.md", [])
    assert "1 run: 0 complete, 0 under way, 0 blocked, 1 unsealed" in project.cli("status").stdout
    project.follow(run["action"])
    assert runs(project)[0]["state"] == "complete"


def test_status_and_log_say_who_signed_the_qa(project):
    project.finish()
    project.lock(QA, "R1\n\nQA Execution Mode: human\n\n## User Sign-Off\n\n- Approved by: the product owner\n")
    project.land()
    assert runs(project)[0]["qa"] == {"mode": "human", "signed_off_by": "the product owner"}
    for command in (["status"], ["status", "07"], ["log", QA]):
        assert "human QA, signed off by the product owner" in project.cli(*command).stdout
    assert "signed off" not in project.cli("log", PLAN).stdout


def test_a_run_that_goes_on_in_a_linked_worktree_is_shown_as_it_stands_there(landed):
    landed.lock(REQUIREMENTS.replace(FOLDER, NEXT))
    landed.land()
    for name in ("next", "idle", "gone"):
        landed.git("worktree", "add", "-qb", name, f"../{name}")
    (landed.path.parent / "gone").rename(landed.path.parent / "elsewhere")
    linked = Project(landed.path.parent / "next")
    linked.plan(NEXT)
    assert [(run["id"], run["next"], run["worktree"]) for run in runs(landed)] == [
        ("07-export", None, None),
        ("08-next", "03-implementation-summary.md", str(linked.path)),
    ]
    assert f"in the worktree {linked.path}" in landed.cli("status", "08").stdout
    assert [run["worktree"] for run in runs(linked)] == [None, None]
    linked.write(".recursive-gate.yaml", "no-such-key: 1\n")
    assert f"note: the runs in the worktree {linked.path} are left out" in landed.cli("status").stdout


def test_status_and_log_say_what_is_approved_and_what_waits(project):
    lead = requiring(project, "plan")
    project.finish()
    project.commit()
    assert runs(project)[0]["approvals"] == [{"path": PLAN, "state": "unsigned", "by": None}]
    assert "1 approval wanted" in project.cli("status").stdout
    lead.approve(PLAN)
    project.land()
    assert f"approved by {lead.name}" in project.cli("status").stdout
    for command in (["status", "07"], ["log", PLAN]):
        assert f"approval of 02-to-be-plan.md: signed with the key of {lead.name}" in project.cli(*command).stdout
    assert "approval" not in project.cli("log", QA).stdout


@pytest.mark.parametrize("plan", ["02-to-be-plan.md", "02-to-be.md", None])
def test_a_young_run_is_told_to_write_the_plan_that_the_other_runs_have(project, plan):
    for name in filter(None, ("00-requirements.md", "01-as-is.md", plan)):
        project.lock(f"{FOLDER}/{name}")
    for name in ("00-requirements.md", "01-as-is.md"):
        project.lock(f"{NEXT}/{name}")
    (run,) = runs(project, "08-next")
    assert run["next"] == (plan or "02-to-be-plan.md")


def test_old_errors_that_are_ignored_are_said_to_block_nothing(landed):
    landed.tamper()
    landed.land()
    assert "are old" not in landed.cli("status").stdout
    landed.write(CONFIG, "old-errors: ignore\n")
    assert "the errors in 07-export are old" in landed.cli("status").stdout
    assert "but the run has 1 error" in landed.cli("status", "07").stdout
    landed.tamper(QA)
    assert "are old" not in landed.cli("status").stdout
