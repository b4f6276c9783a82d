import pytest
from approvers import on_main
from landings import verdicts_after
from project import CONFIG, SUMMARY, SUMMARY_ADDENDUM, errors, file_list

pytestmark = pytest.mark.slow

NO_RUN = [("diff-no-run", "app/report.py")]


@pytest.fixture
def fix(project):
    """A commit of a run on `work`. The branch `release` lacks it, and has a line more in the same file."""
    project.write(CONFIG, "require-run: [app/]\n")
    project.land()
    project.git("switch", "-qc", "release")
    project.write("app/report.py", "import os\n" + project.read("app/report.py"))
    project.commit()
    project.git("switch", "-q", "work")
    project.plan()
    project.commit()
    project.code("app/report.py")
    return project.commit()


def backport(project, fix, *options, listed=("app/report.py",), lands=True):
    project.lock(SUMMARY, file_list(*listed))
    project.land() if lands else project.commit()
    project.git("switch", "-qc", "backport", "release")
    project.git("cherry-pick", *options, fix)


def verdicts(project):
    return [errors(project.check(base="release", head="HEAD", merge=True, steps=steps)) for steps in (False, True)]


def test_the_same_change_needs_no_run(project, fix):
    backport(project, fix, "-x")
    assert verdicts(project) == [[], []]


@pytest.mark.parametrize("how", [{"listed": ()}, {"lands": False}], ids=["unlisted", "not landed"])
def test_its_original_must_be_listed_and_landed(project, fix, how):
    backport(project, fix, "-x", **how)
    assert verdicts(project) == [NO_RUN, NO_RUN]


def test_it_must_name_its_original(project, fix):
    backport(project, fix)
    assert verdicts(project) == [NO_RUN, NO_RUN]


@pytest.mark.parametrize("option", [["--amend", "--no-edit"], ["-m", "More"]], ids=["in it", "after it"])
def test_a_further_change_is_new_work(project, fix, option):
    backport(project, fix, "-x")
    project.code("app/report.py")
    project.git("commit", "-qa", *option)
    assert verdicts(project) == [NO_RUN, NO_RUN]


@pytest.mark.parametrize(("more", "expected"), [((), []), (("app/report.py",), NO_RUN)], ids=["the same", "with more"])
def test_the_hook_knows_a_pick_that_stopped_at_a_conflict(project, fix, more, expected):
    added = project.read("app/report.py").splitlines(keepends=True)[-1]
    project.lock(SUMMARY, file_list("app/report.py"))
    project.land()
    project.git("switch", "-q", "release")
    project.write("app/report.py", project.read("app/report.py") + "LAST = True\n")
    project.commit()
    resolved = project.read("app/report.py") + added
    project.git("switch", "-qc", "backport")
    assert project.run("git", "cherry-pick", "-x", fix).returncode == 1
    project.write("app/report.py", resolved)
    project.code(*more)
    assert errors(project.staged(base="release")) == expected


def test_a_pick_does_not_bring_back_what_the_target_has_reverted(project, fix):
    project.lock(SUMMARY, file_list("app/report.py"))
    project.land()
    project.git("revert", "--no-edit", fix)
    project.lock(SUMMARY_ADDENDUM, file_list("app/report.py"))
    project.land()
    project.git("switch", "-qC", "work", f"{fix}~2")
    project.git("cherry-pick", "-x", fix)
    assert errors(project.at_merge()) == NO_RUN
    assert errors(verdicts_after(project, "merge").push) == NO_RUN


def test_its_original_may_have_landed_on_the_configured_base(project, fix):
    project.lock(SUMMARY, file_list("app/report.py"))
    project.git("branch", "develop", project.commit())
    on_main(project, {CONFIG: "require-run: [app/]\nbase: develop\n"})
    project.git("switch", "-qc", "backport", "release")
    project.git("cherry-pick", "-x", fix)
    assert verdicts(project) == [[], []]
