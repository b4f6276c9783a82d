"""Changes that landed one by one on another branch need not add up to one."""

import pytest
from approvers import requiring
from landings import verdicts_since
from project import CONFIG, FOLDER, NEXT, PLAN, QA, errors, file_list

from recursive_gate.api.push import RefUpdate, judge_push
from recursive_gate.gate.judge import Options
from recursive_gate.store.session import with_session

pytestmark = pytest.mark.slow

REPORT = "app/report.py"
NOTE = "its changes pass one by one; if it is a release, check it with --steps, and land it as a merge"


def release(project, source):
    """Merges `source` into main, and returns the errors of each verdict on that."""
    before = project.git("rev-parse", "main")
    project.git("switch", "-q", "main")
    project.git("merge", "-q", "--no-ff", "-m", "Release", source)
    return [errors(report) for report in verdicts_since(project, before)]


def on_develop(project, *options):
    project.commit()
    project.git("switch", "-q", "develop")
    project.git("merge", "-q", "--no-edit", *options, "work")
    if "--squash" in options:
        project.commit()
    project.git("switch", "-qC", "work")


def push(project, ref, old, new):
    return with_session(project.path, lambda session: judge_push(session, [RefUpdate(ref, old, new)], Options()))


@pytest.mark.parametrize("is_signed", [True, False])
def test_a_release_of_two_approved_runs_that_change_one_file(project, is_signed):
    lead = requiring(project, "plan, qa")
    project.git("branch", "develop")
    project.finish()
    project.commit()
    lead.approve(PLAN, QA)
    on_develop(project, "--no-ff")
    plan, qa = (path.replace(FOLDER, NEXT) for path in (PLAN, QA))
    project.finish(folder=NEXT)
    project.commit()
    for path in (plan, qa) if is_signed else (plan,):
        project.cli("approve", path, "--base", "develop", "--key", str(lead.key))
    on_develop(project, "--no-ff")
    pull_request = project.check(base="main", head="develop", merge=True)
    assert (NOTE in pull_request.notes) == is_signed
    assert release(project, "develop") == [[] if is_signed else [("approval-missing", qa)]] * 4


def test_a_release_in_which_one_run_deletes_what_another_added(project):
    project.git("branch", "develop")
    project.finish("app/new.py")
    on_develop(project, "--no-ff")
    project.remove("app/new.py")
    project.finish(REPORT, folder=NEXT, summary=file_list(REPORT, "app/new.py"))
    on_develop(project, "--no-ff")
    assert release(project, "develop") == [[]] * 4


@pytest.mark.parametrize(
    ("config", "expected"), [("base: develop\n", []), ("{}\n", [("diff-unlisted", "README.md")])], ids=["base", "none"]
)
def test_a_release_of_what_was_squashed_into_the_configured_base(project, config, expected):
    project.write(CONFIG, config)
    project.land()
    project.git("branch", "develop")
    project.finish()
    on_develop(project, "--squash")
    project.code("README.md")
    on_develop(project, "--squash")
    assert release(project, "develop") == [expected] * 4


@pytest.mark.parametrize("is_named", [True, False])
def test_changes_land_on_a_branch_that_is_its_own_base(project, is_named):
    if is_named:
        project.git("config", "branch.work.gateBase", "work")
    project.finish()
    old = project.commit()
    project.code("README.md")
    new = project.commit()
    (report,) = push(project, "refs/heads/work", old, new)
    assert errors(report) == ([] if is_named else [("diff-unlisted", "README.md")])


def test_a_tag_is_judged_until_its_release_branch_is_published(project):
    project.git("config", "branch.work.gateBase", "work")
    project.git("remote", "add", "origin", str(project.path))
    project.finish()
    project.code("README.md")
    tip = project.commit()
    assert [report.ok for report in push(project, "refs/tags/v1", None, tip)] == [False]
    project.git("fetch", "-q", "origin")
    assert push(project, "refs/tags/v1", None, tip) == []


def test_a_branch_that_merges_a_run_and_then_changes_its_code_is_one_change(project):
    lead = requiring(project, "qa")
    project.git("switch", "-qc", "part")
    project.finish()
    project.commit()
    lead.approve(QA)
    project.commit()
    project.git("switch", "-q", "work")
    project.git("merge", "-q", "--no-ff", "--no-edit", "part")
    project.code(REPORT)
    assert project.at_merge().notes == ()
    assert release(project, "work") == [[("approval-missing", QA)]] * 4
