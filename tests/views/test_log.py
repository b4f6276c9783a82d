import json

import pytest
from project import FOLDER, MOVED, PLAN

pytestmark = pytest.mark.slow


def test_the_chain_of_custody(project):
    project.plan()
    project.draft(PLAN)
    commits = [project.commit()]
    for act in (
        lambda: project.lock(PLAN),
        project.tamper,
        lambda: project.cli("addendum", PLAN, "--from-edit", "--lock"),
    ):
        act()
        commits.append(project.commit())
    project.land()
    project.remove(PLAN)
    events = json.loads(project.cli("log", PLAN, "--format", "json").stdout)["events"]
    own = [(event["action"], event["commit"]) for event in events if event["path"] == PLAN]
    assert own == [*zip(["drafted", "sealed", "rewritten", "restored"], commits, strict=True), ("deleted", None)]
    assert "addendum sealed" in project.cli("log", PLAN).stdout


def test_a_run_is_answered_with_one_of_its_documents(landed):
    refusal = landed.cli("log", "07-export", code=2).stderr
    assert "is a run, not a document" in refusal
    assert "sealed" in landed.follow(refusal.strip()).stdout


def test_the_chain_goes_on_through_a_renumbering(project):
    project.plan()
    project.draft(PLAN)
    project.commit()
    project.lock(PLAN)
    project.land()
    project.git("mv", FOLDER, MOVED)
    project.commit()
    moved = PLAN.replace(FOLDER, MOVED)
    events = json.loads(project.cli("log", moved, "--format", "json").stdout)["events"]
    assert [event["action"] for event in events] == ["drafted", "sealed", "moved in"]
    assert "moved in from 07-export" in project.cli("log", moved).stdout
    assert "moved away to 08-export" in project.cli("log", PLAN).stdout
