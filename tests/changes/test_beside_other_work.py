"""A run lands among other people's changes: renames, and pull requests that need no run."""

from itertools import pairwise

import pytest
from approvers import on_main
from landings import LANDINGS, land, verdicts_after
from project import CONFIG, NEXT, QA, SUMMARY, TESTS, errors, everything, file_list

pytestmark = pytest.mark.slow

REPORT, RENAMED = "app/report.py", "app/export.py"
REQUIRE_RUN = "require-run: [app/]\n"


def configure(project, config):
    project.write(CONFIG, config)
    project.land()


def commit_code(project, *paths):
    project.code(*paths)
    project.commit()


def close(project, *listed):
    project.lock(SUMMARY, file_list(*listed))
    project.lock(TESTS)
    project.lock(QA)
    project.commit()


def squash(project):
    project.commit()
    land(project, "squash")
    project.git("switch", "-qC", "work")


def rename_on_main(project, *names):
    project.git("switch", "-q", "main")
    for number, (old, new) in enumerate(pairwise(names)):
        project.git("mv", old, new)
        project.finish("app/legacy.py", folder=f"{NEXT}-{number}", summary=file_list("app/legacy.py", new))
        project.commit()
    project.git("switch", "-q", "work")


@pytest.mark.parametrize("how", LANDINGS)
@pytest.mark.parametrize("names", [(REPORT, RENAMED), (REPORT, "app/between.py", RENAMED)], ids=["once", "twice"])
def test_a_list_follows_a_file_that_main_renames_meanwhile(project, how, names):
    configure(project, REQUIRE_RUN)
    project.plan()
    project.commit()
    commit_code(project, REPORT)
    close(project, REPORT)
    rename_on_main(project, *names)
    assert project.at_merge().ok
    assert [errors(report) for report in verdicts_after(project, how)] == [[]] * 4


def test_a_name_that_main_deleted_covers_no_other_file(project):
    project.remove(REPORT)
    project.write(RENAMED, "UNRELATED = True\n")
    project.land()
    project.finish(RENAMED, summary=file_list(REPORT))
    assert errors(project.at_merge()) == [("diff-unlisted", RENAMED)]


@pytest.mark.parametrize("listed", [REPORT, RENAMED])
def test_one_name_covers_a_run_that_edits_a_file_before_and_after_renaming_it(project, listed):
    configure(project, REQUIRE_RUN)
    project.plan()
    project.commit()
    commit_code(project, REPORT)
    project.git("mv", REPORT, RENAMED)
    project.commit()
    commit_code(project, RENAMED)
    close(project, listed)
    assert [errors(report) for report in verdicts_after(project, "rebase")] == [[]] * 4


@pytest.mark.parametrize(
    ("other", "expected"), [("docs/guide.md", []), ("app/legacy.py", [("diff-no-run", "app/legacy.py")])]
)
def test_work_that_only_shares_a_file_with_a_run_under_way_keeps_its_own_verdict(project, other, expected):
    configure(project, REQUIRE_RUN)
    project.plan()
    squash(project)
    project.code("README.md", other)
    squash(project)
    commit_code(project, REPORT, "README.md")
    close(project, REPORT, "README.md")
    verdicts = verdicts_after(project, "rebase")
    assert verdicts.push.ok
    assert errors(verdicts.whole_audit) == expected
    assert ("diff-no-run", other) in everything(verdicts.whole_audit)


@pytest.mark.parametrize(
    ("config", "severity"),
    [("", "warning"), (REQUIRE_RUN, "error"), ("rules: {diff-no-run: error}\n", "error")],
    ids=["it needs no run", "require-run", "no code without a run"],
)
def test_a_strict_audit_does_not_fail_what_may_have_passed_as_separate_work(project, config, severity):
    on_main(project, {CONFIG: f"preset: strict\n{config}"})
    project.git("merge", "-q", "main")
    before = project.git("rev-parse", "main")
    project.finish(REPORT)
    squash(project)
    project.code(REPORT)
    squash(project)
    found = [found for found in project.audit("main").findings if found.rule == "diff-after-lock"]
    assert [one.severity for one in found] == [severity]
    # Pushed together, the two are one change.
    assert ("diff-after-lock", REPORT) in errors(project.check(base=before, head="main", steps=True))
