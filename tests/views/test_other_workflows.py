"""The describing commands, where git alone seals."""

import json

import pytest
from project import CONFIG

pytestmark = pytest.mark.slow

STORY = "_bmad-output/implementation-artifacts/1-2-export.md"
PLAN, SUMMARY = (f".planning/phases/01-reports/01-01-{name}.md" for name in ("PLAN", "SUMMARY"))


def adopt(project, layout):
    project.write(CONFIG, f"use-layouts: [{layout}]\n")
    project.land()


def as_json(project, *command):
    return json.loads(project.cli(*command, "--format", "json").stdout)


def actions(project, path):
    return [event["action"] for event in as_json(project, "log", path)["events"]]


def test_a_story_seals_by_its_status_and_is_amended_in_place(project):
    adopt(project, "bmad")

    def story(status, more=""):
        project.write(STORY, f"# Export\n\nStatus: {status}\n\n## Story\n\nAs a clerk I export CSV.\n{more}")
        project.commit()

    story("draft")
    said = project.cli("status").stdout
    assert "set its status to ready-for-dev (it is draft)" in said and "*" not in said and "lock " not in said
    story("ready-for-dev")
    story("ready-for-dev", "\n## Amendments\n\nUse semicolons.\n")
    assert "Use semicolons." in project.cli("show", STORY).stdout
    story("ready-for-dev", "\n## Amendments\n\nUse tabs.\n")
    story("ready-for-dev", "\n## Amendments\n\nUse semicolons.\n")
    assert actions(project, STORY) == ["drafted", "sealed", "amended", "rewritten", "restored"]


def test_a_plan_and_its_summary_go_by_their_file_names(project):
    adopt(project, "gsd")
    project.write(PLAN, "# Plan\n\nExport CSV.\n")
    project.commit()
    (run,) = as_json(project, "status")["runs"]
    assert (run["next"], run["action"]) == ("01-01-SUMMARY.md", "write 01-01-SUMMARY.md")
    project.code("app/report.py")
    project.write(SUMMARY, "# Summary\n\n## Files Created/Modified\n\n- `app/report.py`\n")
    project.land()
    assert actions(project, PLAN) == ["drafted", "sealed"]
    (change,) = as_json(project, "why", "app/report.py:21")["changes"]
    assert (change["run"], change["agreed_in"], change["entry"]["path"]) == ("01-01", PLAN, SUMMARY)
    line = json.loads(project.cli("export").stdout)
    assert [document["path"] for document in line["documents"]] == [PLAN, SUMMARY]


def test_a_change_keeps_its_code_and_its_past_when_it_is_archived(project):
    adopt(project, "openspec")
    active, archived = "openspec/changes/add-export", "openspec/changes/archive/2026-01-02-add-export"
    project.write(f"{active}/proposal.md", "# Why\n\nClerks need CSV.\n")
    project.code("app/report.py")
    project.land()
    (project.path / archived).parent.mkdir()
    project.git("mv", active, archived)
    project.land()
    assert as_json(project, "why", "app/report.py:21")["changes"][0]["folder"] == archived
    for folder in (active, archived):
        assert actions(project, f"{folder}/proposal.md") == ["drafted", "sealed"]
    assert "+# 'app/report.py'" in json.loads(project.cli("export").stdout)["diff"]
    assert project.cli("status").stdout == "No run is under way; 1 archived.\n"


def test_a_rewrite_shows_only_what_was_sealed(project):
    adopt(project, "bmad")
    text = "# Export\n\nStatus: ready-for-dev\n\n## Story\n\nI export CSV.\n\n## Dev Notes\n\nNone.\n"
    project.write(STORY, text)
    project.land()
    project.write(STORY, text.replace("CSV", "PDF").replace("None.", "Some."))
    (found,) = project.check().errors
    assert [line for line in found.diff if line[0] in "-+"] == ["-I export CSV.", "+I export PDF."]


def test_a_command_that_finds_no_run_says_why(project):
    project.write(PLAN, "# Plan\n")
    project.land()
    for command in ("status", "audit"):
        assert "set `use-layouts: [gsd]`" in project.cli(command).stdout
    project.write(CONFIG, "use-layouts: [gsd]\n")
    assert "only once it is committed" in project.cli("audit").stdout
    project.commit()
    assert "note:" not in project.cli("audit").stdout
    adopt(project, "adr")
    assert project.cli("status").stdout.startswith("No runs yet. One starts with docs/adr/<id>.md\n")


def test_an_amendment_without_a_message_has_no_reason(project):
    adopt(project, "bmad")
    text = "# Export\n\nStatus: ready-for-dev\n\n## Story\n\nI export CSV.\n"
    project.write(STORY, text)
    project.land()
    project.write(STORY, text.replace("CSV", "PDF"))
    project.cli("addendum", STORY, "--from-edit")
    assert "- Amended 1-2-export.md: no reason is given\n" in project.cli("review").stdout


def test_the_brief_and_the_page_speak_of_no_locks_and_no_stars(project):
    adopt(project, "bmad")
    text = "# Export\n\nStatus: ready-for-dev\n\n## Story\n\nI export CSV.\n\n### File List\n"
    project.write(STORY, text)
    project.land()
    project.write(STORY, text.replace("CSV", "PDF"))
    project.cli("addendum", STORY, "--from-edit", "--message", "Clerks print it")
    said = project.cli("review").stdout
    assert '- Amended 1-2-export.md: "Clerks print it"\n' in said
    assert "Unfinished: list its files, and set its status to review" in said
    project.write(STORY, project.read(STORY).replace("ready-for-dev", "review"))
    project.code("app/report.py")
    project.cli("addendum", STORY, "--unlisted", "--message", "One more file")
    assert '"Clerks print it / One more file"\n' in project.cli("review").stdout
    assert '"hasLocks":false' in project.cli("check", "--format", "html").stdout


def test_a_test_file_that_two_runs_share_is_one_thing_to_look_at(project):
    project.code("tests/test_export.py")
    adopt(project, "openspec")
    for change in ("add-export", "add-import"):
        project.write(f"openspec/changes/{change}/proposal.md", f"# Why\n\n{change}\n")
    project.remove("tests/test_export.py")
    assert [(item.kind, item.path) for item in project.at_merge().review.attention] == [
        ("tests-removed", "tests/test_export.py")
    ]


def amendments(project):
    return [(item.path, item.diff[1:3]) for item in project.at_merge().review.attention if item.kind == "amended"]


def test_a_spec_that_is_renumbered_shows_only_if_it_changed_too(project):
    project.write("specs/001-export/spec.md", "CSV.\n")
    adopt(project, "spec-kit")
    project.git("mv", "specs/001-export", "specs/002-export")
    project.code("app/report.py")
    assert amendments(project) == []
    project.write("specs/002-export/spec.md", "PDF.\n")
    assert amendments(project) == [("specs/002-export/spec.md", ("-CSV.", "+PDF."))]


def test_a_spec_that_is_deleted_beside_code_shows_and_one_that_moves_does_not(project):
    spec, moved = (f"openspec/changes/add-export/specs/{name}/spec.md" for name in ("csv", "export"))
    project.write("openspec/changes/add-export/proposal.md", "Why.\n")
    project.write(spec, "It SHALL export CSV.\n")
    adopt(project, "openspec")
    project.write(moved, project.read(spec))
    project.remove(spec)
    project.code("app/report.py")
    assert amendments(project) == []
    project.remove(moved)
    assert amendments(project) == [(spec, ())]


@pytest.mark.parametrize(("status", "is_counted"), [("Proposed", False), ("Accepted", True)])
def test_only_the_edit_of_an_accepted_record_is_a_thing_to_look_at(project, status, is_counted):
    path = "docs/adr/0001-queue.md"
    project.write(".recursive-gate.yaml", "use-layouts: [adr]\nrules: {locked-edited: 'off'}\n")
    project.write(path, f"# Queue\n\nStatus: {status}\n\n## Decision\n\nOne queue.\n")
    project.land()
    project.write(path, project.read(path).replace("One", "No"))
    project.code("app/report.py")
    said = project.cli("review").stdout
    assert "0001-queue" in said
    assert ("thing to look at" in said) == is_counted


def test_a_rewrite_that_is_an_error_is_not_also_a_thing_to_look_at(project):
    path = "docs/adr/0001-queue.md"
    project.write(path, "# Queue\n\nStatus: Accepted\n\n## Decision\n\nOne queue.\n")
    adopt(project, "adr")
    project.write(path, project.read(path).replace("One", "No"))
    project.code("app/report.py")
    said = project.cli("review", code=1).stdout
    assert said.startswith("1 error\n") and "No queue" in said and "Amended" not in said
    assert [item.kind for item in project.check().review.attention] == ["amended"]


def test_a_verdict_that_two_plans_share_is_one_thing_to_look_at(project):
    project.write(".planning/REQUIREMENTS.md", "- [ ] **CSV-01**: Reports download\n")
    adopt(project, "gsd")
    for number in ("01-01", "01-02"):
        project.write(PLAN.replace("01-01", number), "---\nrequirements: [CSV-01]\n---\n# Plan\n")
        project.write(SUMMARY.replace("01-01", number), "# Summary\n\n## Files Modified\n\n- `app/report.py`\n")
    project.code("app/report.py")
    verdicts = "| Requirement | Status |\n|---|---|\n| CSV-01 | FAILED |\n"
    project.write(".planning/phases/01-reports/01-VERIFICATION.md", verdicts)
    assert [item.kind for item in project.at_merge().review.attention] == ["requirement"] * 2
    assert project.cli("review").stdout.startswith("1 thing to look at")


def test_a_file_of_a_storys_earlier_commit_is_not_said_to_be_in_the_change(project):
    adopt(project, "bmad")
    story = "# Export\n\nStatus: {}\n\n## Acceptance Criteria\n\n1. It exports.\n\n### File List\n\n- `app/report.py`\n"
    project.git("switch", "-q", "main")
    project.write(STORY, story.format("in-progress"))
    project.code("app/early.py")
    earlier = project.commit()
    project.git("switch", "-qC", "work")
    project.write(STORY, story.format("done"))
    project.code("app/report.py", "app/late.py")

    early, late = sorted(project.at_merge().findings, key=lambda found: found.path)
    assert f"earlier in the work on 1-2-export ({earlier[:7]})" in early.message
    assert "take it out" not in early.hint and "File List" in early.hint
    assert "earlier" not in late.message and late.hint.startswith("take it out of the change")
