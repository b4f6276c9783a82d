import json

from project import FOLDER, NEXT, PLAN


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
