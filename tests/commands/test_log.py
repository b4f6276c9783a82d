import json

from project import PLAN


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
