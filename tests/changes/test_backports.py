import pytest
from project import CONFIG, SUMMARY, errors, file_list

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
