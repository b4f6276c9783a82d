"""Later work neither makes an honest list false nor excuses an error, and no run is named on a guess."""

import json

import pytest
from approvers import assert_every_way
from project import CONFIG, FOLDER, NEXT, PLAN, SUMMARY, errors, everything, file_list, rules

pytestmark = pytest.mark.slow

REPORT, LEGACY = "app/report.py", "app/legacy.py"
REQUIRE_RUN = "require-run: [app/]\n"
STORIES = "_bmad-output/implementation-artifacts"


def configure(project, config):
    project.write(CONFIG, config)
    project.land()


def story(status, *files):
    names = "".join(f"- `{file}`\n" for file in files)
    return f"# Export\n\nStatus: {status}\n\n## Story\n\nExport {status}.\n\n## File List\n\n{names}"


def test_a_story_drafted_in_the_same_commit_does_not_put_an_error_in_doubt(project):
    configure(project, "use-layouts: [bmad]\n")
    project.write(f"{STORIES}/1-1-export.md", story("review", REPORT))
    project.write(f"{STORIES}/1-2-import.md", story("backlog"))
    project.code(REPORT, LEGACY)
    assert errors(project.at_merge()) == [("diff-unlisted", LEGACY)]
    project.write(f"{STORIES}/1-2-import.md", story("review", "app/new.py"))
    project.code("app/new.py")
    project.commit()
    assert [(found.path, found.run) for found in project.audit().errors] == [(LEGACY, "1-1-export")]


@pytest.mark.parametrize("listed", [REPORT, "app/new.py"], ids=["the same list", "its own list"])
def test_a_story_with_the_text_of_another_is_no_move_and_its_list_counts(project, listed):
    project.write(f"{STORIES}/1-0-first.md", story("done", REPORT))
    project.code(REPORT)
    configure(project, "use-layouts: [bmad]\n")
    project.write(f"{STORIES}/1-1-second.md", story("done", listed))
    project.code(listed, LEGACY)
    assert errors(project.at_merge()) == [("diff-unlisted", LEGACY)]


def test_a_story_that_is_moved_or_put_back_brings_no_list(project):
    first, moved = f"{STORIES}/1-0-first.md", f"{STORIES}/stories/1-0-first.md"
    project.write(first, story("done", REPORT))
    project.code(REPORT)
    configure(project, "use-layouts: [bmad]\n")
    for gone, back in ((first, moved), (moved, moved)):
        project.remove(gone)
        if gone == back:
            project.land()
        project.write(back, story("done", REPORT))
        assert not {"diff-unchanged", "diff-invented"} & set(rules(project.at_merge()))
        project.land()


@pytest.mark.parametrize("config", ["", REQUIRE_RUN])
def test_a_listed_file_that_a_later_run_deletes_is_not_invented(project, config):
    configure(project, config)
    project.finish(REPORT, "app/new.py")
    project.commit()
    project.remove("app/new.py")
    project.finish(LEGACY, folder=NEXT, summary=file_list(LEGACY, "app/new.py"))
    assert_every_way(project)


@pytest.mark.parametrize(("config", "expected"), [("", []), (REQUIRE_RUN, [("diff-invented", SUMMARY)])])
def test_a_deletion_that_only_the_commits_show_passes_unless_its_squash_would_fail(project, config, expected):
    configure(project, config)
    project.finish(REPORT, "app/new.py")
    project.commit()
    project.remove("app/new.py")
    assert errors(project.at_merge()) == expected


def test_a_file_that_was_gone_before_its_list_or_never_there_is_invented(project):
    project.plan()
    project.code("app/scratch.py")
    project.commit()
    project.remove("app/scratch.py")
    project.commit()
    project.finish(summary=file_list(REPORT, "app/scratch.py", "app/ghost.py"))
    project.finish(LEGACY, folder=NEXT, summary=file_list(LEGACY, "app/ghost.py"))
    assert sorted(found.entry for found in project.at_merge().errors) == ["app/ghost.py", "app/scratch.py"]


@pytest.mark.parametrize(
    ("config", "expected"),
    [("", []), (REQUIRE_RUN, [REPORT]), ("rules: {diff-no-run: error}\n", ["README.md", REPORT])],
)
def test_code_needs_no_run_where_no_workflow_takes_code_unless_a_setting_asks(project, config, expected):
    configure(project, f"use-layouts: [adr]\n{config}")
    project.code(REPORT, "README.md")
    report = project.at_merge()
    assert everything(report) == [("diff-no-run", path) for path in expected]
    assert bool(report.review.attention) == bool(expected)


def hints(report):
    return {found.path: found.hint for found in report.findings if found.rule == "diff-no-run"}


@pytest.mark.parametrize("config", ["", "old-errors: ignore\n"])
def test_a_hint_names_the_run_that_last_listed_the_file_or_none(project, config):
    configure(project, config)
    project.finish(REPORT, LEGACY)
    project.land()
    project.finish(LEGACY, folder=NEXT)
    project.land()
    project.code(REPORT, LEGACY, "README.md")
    for found in (hints(project.staged()), hints(project.at_merge())):
        assert FOLDER in found[REPORT] and NEXT in found[LEGACY]
        assert "07-export" not in found["README.md"] and "08-next" not in found["README.md"]

    project.git("reset", "-q", "--hard", "main")
    project.code(LEGACY)
    project.cli("addendum", SUMMARY, "--unlisted", "--lock", "--message", "A follow-up.")
    project.land()
    project.code(LEGACY)
    assert FOLDER in hints(project.at_merge())[LEGACY]
    assert FOLDER in hints(project.audit())[LEGACY]


def test_a_hint_names_no_run_that_retracted_the_file(project):
    project.finish(summary=file_list(REPORT, LEGACY))
    project.cli("addendum", SUMMARY, "--retract", LEGACY, "--lock", "--message", "Not needed.")
    project.land()
    project.code(LEGACY)
    assert "07-export" not in hints(project.at_merge())[LEGACY]


def test_a_hint_names_a_waiting_run_only_for_a_file_in_its_plan(project):
    project.plan()
    project.lock(PLAN, "## Planned Changes by File\n\n- `app/new.py`\n")
    project.land()
    project.code("app/new.py", LEGACY)
    found = hints(project.at_merge())
    assert "07-export" in found["app/new.py"] and "07-export" not in found[LEGACY]


@pytest.mark.parametrize(("with_a_run", "expected"), [(True, "07-export"), (False, None)])
def test_why_credits_no_run_with_a_line_from_before_it_began(project, with_a_run, expected):
    if with_a_run:
        project.plan()
    project.code(REPORT)
    project.commit()
    project.finish(folder=NEXT)
    project.land()
    for line, run in ((21, expected), (22, "08-next")):
        (change,) = json.loads(project.cli("why", f"{REPORT}:{line}", "--format", "json").stdout)["changes"]
        assert change["run"] == run


def test_a_plain_revert_of_a_run_is_pointed_to_a_recipe_that_works(landed):
    landed.git("revert", "--no-commit", "--mainline", "1", "main")
    report = landed.staged()
    assert rules(report) == ["diff-no-run", "locked-deleted"]
    ((hint, note),) = {(found.hint, found.note) for found in report.errors}
    assert "revert" in note
    landed.follow(hint)
    landed.follow(note)
    assert landed.at_merge().ok


def test_one_deleted_document_is_not_taken_for_a_revert(landed):
    landed.remove(PLAN)
    (found,) = landed.staged().errors
    assert found.hint.endswith(PLAN) and not found.note
