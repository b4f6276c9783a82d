"""The Action's Python, for every event and input."""

import json
from pathlib import Path

import github
import pytest
from project import CONFIG, PLAN

pytestmark = pytest.mark.slow


def run(origin, name, event, revision, prepare=None, **inputs):
    job = github.checkout(origin, revision)
    if prepare:
        prepare(job)
    return github.run_action(job, name, event, **inputs)


@pytest.mark.parametrize("checked_out", ["refs/pull/1/merge", "work", "main"])
def test_a_pull_request_is_judged_whatever_is_checked_out(project, checked_out):
    project.finish()
    project.code("app/legacy.py")
    result = run(project, "pull_request", github.pull_request(project)[0], checked_out)
    assert (result.verdict, result.errors, result.warnings) == ("fail", "1", "0")
    assert "::error file=app/legacy.py," in result.log and "diff-unlisted" in result.summary
    assert json.loads(Path(result.report).read_text())["compared"]["merge"]


@pytest.mark.parametrize(("tampered", "verdict"), [(True, "fail"), (False, "pass")])
def test_a_pull_request_moved_to_another_base_is_judged_against_that(landed, tampered, verdict):
    landed.finish("app/first.py", folder=".recursive/run/09-first")
    if tampered:
        landed.code("app/unlisted.py")
    result = run(landed, "pull_request", *github.moved_pull_request(landed))
    assert result.verdict == verdict and ("app/unlisted.py" in result.log) == tampered
    assert "by-someone-else" not in result.log


def test_a_pull_request_moved_to_a_base_that_is_ahead_is_held_to_its_policy(landed):
    landed.code("app/legacy.py")
    event, merge = github.pull_request(landed)
    landed.git("switch", "-qc", "release", "main")
    landed.write(CONFIG, "require-run: ['app/**']\n")
    event["pull_request"]["base"] = {"ref": "release", "sha": landed.commit()}
    result = run(landed, "pull_request", event, merge)
    assert result.verdict == "fail" and "diff-no-run" in result.log


def test_a_checkout_of_the_fork_is_not_judged_against_the_forks_own_branch(project):
    project.finish()
    project.code("app/legacy.py")
    event, _ = github.pull_request(project)
    event["pull_request"]["base"]["repo"] = {"full_name": "me/shop"}
    event["pull_request"]["head"]["repo"] = {"full_name": "you/shop"}
    fork = project.clone("you/shop.git", "--bare")
    fork.git("branch", "-f", "main", "work")

    def check_out_the_fork(job):
        job.git("remote", "set-url", "origin", fork.path.as_uri())

    result = run(project, "pull_request", event, "work", check_out_the_fork)
    assert result.verdict == "fail" and "app/legacy.py" in result.log


@pytest.mark.parametrize(("files", "verdict"), [(["app/legacy.py"], "fail"), ([], "pass")])
def test_a_queues_last_entry_answers_for_those_before_it(project, files, verdict):
    project.finish()
    project.code(*files)
    result = run(project, "merge_group", *github.merge_group(project))
    assert result.verdict == verdict and "in 2 steps" in result.log


def test_a_queue_whose_branch_cannot_be_had_has_no_verdict(landed):
    event, queue = github.merge_group(landed)
    event["merge_group"]["base_ref"] = "refs/heads/gone"
    result = run(landed, "merge_group", event, queue)
    assert result.verdict == "error" and "branch gone could not be fetched" in result.log


@pytest.mark.parametrize(("draft", "verdict"), [(True, "pass"), (False, "fail")])
def test_a_draft_pull_request_may_be_unfinished(project, draft, verdict):
    project.plan()
    project.code("app/report.py")
    assert run(project, "pull_request", *github.pull_request(project, draft=draft)).verdict == verdict


@pytest.mark.parametrize("name", ["pull_request", "schedule"])
def test_history_that_cannot_be_fetched_fails_with_the_remedy(landed, name):
    event, revision = github.pull_request(landed)
    result = run(landed, name, event, revision, lambda job: job.git("remote", "set-url", "origin", "../gone"))
    assert result.verdict == "error" and "fetch-depth: 0" in result.log and "fetch-depth: 0" in result.summary


def test_a_forced_push_to_main_is_held_to_the_old_tip(landed):
    before = landed.git("rev-parse", "main")
    landed.git("branch", "-f", "main", "main~1")
    assert run(landed, "push", *github.push(landed, "main", before)).errors == "7"


def test_a_deleted_branch_brings_nothing(landed):
    event = github.event(ref="refs/heads/old", before=landed.git("rev-parse", "main"), after=github.ZEROS)
    assert run(landed, "push", event, "main").verdict == "pass"


@pytest.mark.parametrize(
    ("inputs", "verdict"),
    [
        ({}, "fail"),
        ({"select": "hashes, order"}, "pass"),
        ({"ignore": "locked-edited"}, "pass"),
        ({"ignore": "locked-edited", "strict": "true"}, "fail"),
        ({"policy_from": "work"}, "pass"),
        ({"strict": "yes please"}, "error"),
        ({"base": "no-such-branch"}, "error"),
        ({"working_directory": "nowhere"}, "error"),
    ],
)
def test_inputs(landed, inputs, verdict):
    landed.tamper()
    landed.write(CONFIG, "rules: {locked-edited: off}\n")
    assert run(landed, "pull_request", *github.pull_request(landed), **inputs).verdict == verdict


@pytest.mark.parametrize(
    ("inputs", "verdict"), [({}, "fail"), ({"steps": "true"}, "pass"), ({"base": "tidied"}, "pass")]
)
def test_a_pull_request_that_holds_other_changes(project, inputs, verdict):
    project.code("README.md")
    project.git("branch", "tidied", project.commit())
    project.finish()
    event, _ = github.pull_request(project)
    assert (
        run(project, "pull_request", event, "refs/pull/1/merge" if "base" not in inputs else "work", **inputs).verdict
        == verdict
    )


def test_a_report_is_not_written_through_the_pull_requests_link(landed, tmp_path):
    (landed.path / "gate.sarif").symlink_to(tmp_path / "elsewhere")
    result = run(landed, "pull_request", *github.pull_request(landed), sarif_file="gate.sarif")
    assert result.verdict == "error" and not (tmp_path / "elsewhere").exists()


def test_an_audit_writes_the_page_and_sarif(landed):
    landed.tamper()
    landed.land()
    result = run(landed, "schedule", github.event(), "main", mode="audit", sarif_file="out/gate.sarif")
    assert result.verdict == "fail" and Path(result.report).read_text().lower().startswith("<!doctype html>")
    assert PLAN in result.job.read("out/gate.sarif")
