"""A pull request is judged by what merging it would change, and a merge commit by what it writes."""

import os

import pytest
from approvers import assert_every_way, on_main, requiring
from landings import verdicts_since
from project import CONFIG, FOLDER, NEXT, PLAN, QA, SUMMARY, TOOLS, errors, everything, file_list
from tools import absent

pytestmark = pytest.mark.slow

REPORT = "app/report.py"


def edit(project, number, text="'changed'", path=REPORT):
    old = f"COLUMN_{number} = {number}\n"
    assert old in project.read(path)
    project.write(path, project.read(path).replace(old, f"COLUMN_{number} = {text}\n"))


def edit_on_main(project, number, text="'theirs'"):
    project.git("switch", "-q", "main")
    edit(project, number, text)
    project.commit()
    project.git("switch", "-q", "work")


def run_that_edits(project, number, folder=FOLDER):
    project.plan(folder)
    project.commit()
    edit(project, number)
    project.commit()
    project.finish(f"app/part{number}.py", folder=folder, summary=file_list(REPORT, f"app/part{number}.py"))
    return project.commit()


def squash_into_main(project, commit):
    project.git("switch", "-q", "main")
    project.git("merge", "-q", "--squash", commit)
    project.commit()
    project.git("switch", "-q", "work")


@pytest.fixture
def stacked(project):
    """`work` is stacked on a run that has been squashed, and main has edited that run's file again."""
    lower = run_that_edits(project, 2)
    project.finish("app/legacy.py", folder=NEXT)
    project.commit()
    squash_into_main(project, lower)
    edit_on_main(project, 15)
    return project


def test_a_stacked_branch_is_not_blamed_for_a_file_that_the_merge_leaves_alone(stacked):
    objects = sorted((stacked.path / ".git/objects").rglob("*"))
    report = stacked.check(base="main", head="work", merge=True)
    assert everything(report) == []
    assert [file.path for file in report.review.files] == ["app/legacy.py"]
    assert report.compared.base_commit == stacked.git("merge-base", "main", "work")
    assert sorted((stacked.path / ".git/objects").rglob("*")) == objects
    assert stacked.staged().ok


def test_uncommitted_work_is_merged_too(stacked):
    edit(stacked, 8)
    stacked.code("app/new.py")
    stacked.remove("README.md")
    objects = sorted((stacked.path / ".git/objects").rglob("*"))
    assert errors(stacked.check(merge=True)) == [
        ("diff-unlisted", path) for path in ("README.md", "app/new.py", REPORT)
    ]
    assert sorted((stacked.path / ".git/objects").rglob("*")) == objects


def test_with_a_conflict_the_branch_is_compared_with_its_merge_base(stacked):
    on_main(stacked, {"app/legacy.py": "NEW = True\n"})
    assert errors(stacked.at_merge()) == [("diff-unlisted", REPORT)]


def test_with_an_old_git_the_branch_is_compared_with_its_merge_base(stacked):
    folder = TOOLS / "git-2.35" / "bin"
    folder.exists() or absent("git 2.35 is not in .tools")
    done = stacked.cli("check", "--merge", code=1, PATH=f"{folder}{os.pathsep}{os.environ['PATH']}")
    assert "diff-unlisted" in done.stdout and REPORT in done.stdout


def test_the_commits_of_a_squashed_base_are_not_code_before_the_plan(project):
    lower = run_that_edits(project, 2)
    run_that_edits(project, 9, NEXT)
    squash_into_main(project, lower)
    assert everything(project.at_merge()) == []


def test_a_stacked_branch_can_be_approved_after_its_base_is_squashed(project):
    lead = requiring(project, "qa")
    run_that_edits(project, 2)
    lead.approve(QA)
    lower = project.commit()
    run_that_edits(project, 9, NEXT)
    squash_into_main(project, lower)
    lead.approve(QA.replace(FOLDER, NEXT))
    assert_every_way(project)


def test_a_finding_keeps_its_fingerprint_when_main_edits_the_file(project):
    project.finish("app/legacy.py")
    edit(project, 2)
    (before,) = project.at_merge().errors
    edit_on_main(project, 15)
    (after,) = project.at_merge().errors
    assert after.fingerprint == before.fingerprint


def test_a_branch_does_not_fail_for_what_main_has_broken_since(landed):
    landed.finish("app/legacy.py", folder=NEXT)
    landed.commit()
    landed.git("switch", "-q", "main")
    landed.tamper(PLAN)
    landed.commit()
    landed.git("switch", "-q", "work")
    assert landed.at_merge().ok
    on_main(landed, {CONFIG: "no-such-key: 1\n"})
    assert landed.at_merge().ok


@pytest.mark.parametrize("listed", [(REPORT, "app/new.py"), ("app/",), ("app/*.py",), (REPORT,)])
def test_a_list_follows_a_folder_that_main_renames(project, listed):
    project.git("config", "merge.directoryRenames", "true")
    project.finish(REPORT, "app/new.py", summary=file_list(*listed))
    project.commit()
    project.git("switch", "-q", "main")
    project.git("mv", "app", "lib")
    project.commit()
    project.git("switch", "-q", "work")
    expected = [("diff-unlisted", "lib/new.py")] if listed == (REPORT,) else []
    assert_every_way(project, *expected)

    project.git("merge", "-q", "--no-edit", "main")
    report = project.at_merge()
    assert errors(report) == expected
    assert "diff-after-lock" not in dict(everything(report))


def test_a_late_change_is_seen_in_a_file_that_main_renames(project):
    run_that_edits(project, 2)
    edit(project, 9)
    project.commit()
    project.git("switch", "-q", "main")
    project.git("mv", REPORT, "app/export.py")
    project.commit()
    project.git("switch", "-q", "work")
    assert everything(project.at_merge()) == [("diff-after-lock", "app/export.py")]


def late_changes(report):
    return [found.path for found in report.findings if found.rule == "diff-after-lock"]


@pytest.mark.parametrize("both_changed", [True, False])
@pytest.mark.parametrize("edited", [True, False])
def test_what_a_catch_up_merge_writes_is_a_change_after_the_list(project, edited, both_changed):
    run_that_edits(project, 2)
    if both_changed:
        edit_on_main(project, 15)
    else:
        on_main(project, {"README.md": "More.\n"})
    project.git("merge", "-q", "--no-commit", "main")
    if edited:
        edit(project, 9)
    expected = [REPORT] if edited else []

    assert late_changes(project.staged()) == expected
    report = project.at_merge()
    assert late_changes(report) == expected
    assert bool(report.review.attention) == edited

    before = project.git("rev-parse", "main")
    project.git("branch", "-f", "main")
    assert late_changes(verdicts_since(project, before).push) == expected
    project.git("branch", "-f", "main", before)
    project.land()
    assert late_changes(verdicts_since(project, before).push) == expected


def test_what_the_landing_merge_writes_is_a_change_after_the_list(project):
    run_that_edits(project, 2)
    project.git("switch", "-q", "main")
    project.git("merge", "-q", "--no-ff", "--no-commit", "work")
    edit(project, 9)
    project.commit()
    assert late_changes(project.audit("main")) == [REPORT]


@pytest.mark.parametrize(
    ("resolution", "expected"),
    [("'changed'", []), ("'changed'\nCOLUMN_2 = 'theirs'", []), ("'neither'", [REPORT])],
    ids=["one side", "both sides", "a new line"],
)
def test_a_conflict_is_an_edit_only_if_its_resolution_writes_something(project, resolution, expected):
    run_that_edits(project, 2)
    edit_on_main(project, 2)
    assert project.run("git", "merge", "main").returncode == 1
    project.git("checkout", "main~1", "--", REPORT)
    edit(project, 2, resolution)
    assert late_changes(project.at_merge()) == expected


def test_a_backport_stays_one_when_its_target_edits_the_file(project):
    project.git("branch", "release")
    project.plan()
    project.commit()
    edit(project, 2)
    fix = project.commit()
    project.lock(SUMMARY, file_list(REPORT))
    project.land()
    project.git("switch", "-qc", "pick", "release")
    project.git("cherry-pick", "-x", fix)
    project.git("switch", "-q", "release")
    edit(project, 15)
    project.commit()
    assert everything(project.check(base="release", head="pick", merge=True)) == []
