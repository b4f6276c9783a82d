"""Approvals in the workflows without lock headers, and of optional phases."""

import pytest
from approvers import assert_every_way, requiring
from project import FOLDER, errors

pytestmark = pytest.mark.slow

MISSING = "approval-missing"
CODE = "app/report.py"
STORY = "_bmad-output/implementation-artifacts/1-2-lockout.md"
FEATURE = "specs/001-lockout"


def edit(project, path, old, new):
    assert old in project.read(path)
    project.write(path, project.read(path).replace(old, new))


def story(status):
    return (
        f"# Lockout\n\nStatus: {status}\n\n## Acceptance Criteria\n\n1. Five tries.\n\n"
        f"## Tasks\n\n- [ ] Count\n\n### File List\n\n- {CODE}\n"
    )


def landed_story(project, status):
    lead = requiring(project, "plan", "use-layouts: [bmad]\nrequire-run: ['app/**']\n")
    project.write(STORY, story(status))
    project.code(CODE)
    lead.approve(STORY)
    project.land()
    return lead


@pytest.mark.parametrize(
    ("layout", "folder", "plan"),
    [
        ("spec-kit", FEATURE, "plan.md"),
        ("kiro", ".kiro/specs/lockout", "design.md"),
        ("openspec", "openspec/changes/lockout", "design.md"),
    ],
)
def test_a_task_list_alone_admits_no_code(project, layout, folder, plan):
    lead = requiring(project, "plan", f"use-layouts: [{layout}]\n")
    project.write(f"{folder}/tasks.md", "- [x] Do it\n")
    assert project.at_merge().ok
    project.code(CODE)
    assert errors(project.at_merge()) == [(MISSING, f"{folder}/{plan}")]
    project.write(f"{folder}/{plan}", "# Plan\n\nCount the tries.\n")
    lead.approve(f"{folder}/{plan}")
    assert project.at_merge().ok


def test_deleting_a_sealed_spec_does_not_lift_the_need_for_it(project):
    lead = requiring(project, "requirements", "use-layouts: [spec-kit]\n")
    project.write(f"{FEATURE}/spec.md", "# Lockout\n\nFive tries.\n")
    project.write(f"{FEATURE}/tasks.md", "- [x] Do it\n")
    lead.approve(f"{FEATURE}/spec.md")
    project.land()
    project.remove(f"{FEATURE}/spec.md")
    project.write(f"{FEATURE}/tasks.md", "- [x] Do it\n- [x] Do more\n")
    project.code(CODE)
    assert errors(project.at_merge()) == [(MISSING, f"{FEATURE}/spec.md")]


@pytest.mark.parametrize(
    ("roles", "expected"), [("review", [(MISSING, f"{FOLDER}/03.5-code-review.md")]), ("plan, review", [])]
)
def test_an_optional_phase_may_be_left_out_only_if_another_is_signed(project, roles, expected):
    lead = requiring(project, roles)
    project.finish()
    lead.approve(f"{FOLDER}/02-to-be-plan.md")
    assert errors(project.at_merge()) == expected


def test_a_finished_story_admits_more_code_only_with_a_signature_for_it(project):
    lead = landed_story(project, "done")
    edit(project, STORY, "[ ]", "[x]")
    assert project.check(merge=True).ok
    project.code(CODE)
    assert_every_way(project, (MISSING, STORY))
    lead.approve(STORY)
    assert_every_way(project)
    project.code(CODE)
    (finding,) = project.at_merge().errors
    assert finding.files == (CODE,) and "was finished" in finding.message


def test_nor_does_it_under_a_new_number(project):
    landed_story(project, "done")
    renumbered = STORY.replace("1-2", "1-3")
    project.git("mv", STORY, renumbered)
    assert project.check(merge=True).ok
    project.code(CODE)
    assert errors(project.at_merge()) == [(MISSING, renumbered)]


def test_a_story_in_review_takes_its_fixes_on_the_signature_that_it_has(project):
    landed_story(project, "review")
    edit(project, STORY, "review", "done")
    project.code(CODE)
    assert project.at_merge().ok


def test_an_approved_amendment_admits_the_code_that_comes_with_it(project):
    lead = landed_story(project, "done")
    project.cli("addendum", STORY, "--message", "Also in the app.")
    lead.approve(STORY)
    project.code(CODE)
    assert project.at_merge().ok


def test_tidying_a_finished_feature_beside_a_new_one_asks_nothing_of_it(project):
    lead = requiring(project, "plan", "use-layouts: [spec-kit]\n")
    for folder in (FEATURE, "specs/002-unlock"):
        project.land()
        project.write(f"{folder}/spec.md", f"# Spec of {folder}\n")
        project.write(f"{folder}/plan.md", f"# Plan of {folder}\n")
        project.write(f"{folder}/tasks.md", f"- [x] Do {folder}\n")
        project.code(CODE)
        lead.approve(f"{folder}/plan.md")
    edit(project, f"{FEATURE}/tasks.md", "Do", "Finish")
    assert project.at_merge().ok


@pytest.mark.parametrize(("old", "new"), [("proposed", "accepted"), ("CSV.\n", "CSV.\n\n## Amendments\n\nAnd TSV.\n")])
def test_a_new_number_hides_nothing_that_needs_approval(project, old, new):
    record, renumbered = "docs/adr/0003-use-csv.md", "docs/adr/0004-use-csv.md"
    status = "proposed" if old == "proposed" else "accepted"
    project.write(record, f"# Use CSV\n\nStatus: {status}\n\n## Decision\n\nWe export CSV.\n")
    project.land()
    requiring(project, "decisions", "use-layouts: [adr]\n")
    project.git("mv", record, renumbered)
    assert project.check(merge=True).ok
    edit(project, renumbered, old, new)
    assert errors(project.at_merge()) == [(MISSING, renumbered)]
