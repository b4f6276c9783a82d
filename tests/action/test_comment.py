"""`comment: true`, against a stand-in for GitHub's API."""

from types import SimpleNamespace

import github
import github_host
import pytest
from github_host import JOB_LOGIN, TOKEN

from recursive_gate.action.comment import update_comment
from recursive_gate.action.events import GitHubEvent
from recursive_gate.errors import GateError

pytestmark = pytest.mark.slow

MARKER = "<!-- recursive-gate: report -->"


@pytest.fixture
def open_pull_request(landed, host):
    """Opens one that rewrites the plan. Gives a function that runs its job."""

    def open_it(*, from_fork=False):
        landed.tamper()
        event, merge = github.pull_request(landed)
        event["pull_request"]["base"]["repo"] = {"full_name": "me/shop"}
        event["pull_request"]["head"]["repo"] = {"full_name": "you/shop" if from_fork else "me/shop"}
        job = github.checkout(landed, merge)

        def run(env=None, **inputs):
            variables = github_host.variables(host.server_port) | (env or {})
            return github.run_action(
                job, "pull_request", event, variables, **{"comment": "true", "token": TOKEN, **inputs}
            )

        return run

    return open_it


@pytest.mark.parametrize("login", [JOB_LOGIN, "an-app[bot]"])
def test_one_comment_follows_the_verdict(open_pull_request, host, login):
    host.login = login
    run = open_pull_request()
    for inputs, verdict in [({}, "fail"), ({"select": "order"}, "pass"), ({"base": "gone"}, "error")]:
        result = run(**inputs)
        (comment,) = host.comments
        assert result.verdict == verdict and result.summary in comment["body"]


def test_there_is_no_comment_unless_it_is_asked_for(open_pull_request, host):
    assert open_pull_request()(comment="false").verdict == "fail" and host.comments == []


def test_a_push_has_nothing_to_comment_on(landed, host):
    event, branch = github.push(landed, "work", github.ZEROS)
    variables = github_host.variables(host.server_port)
    result = github.run_action(github.checkout(landed, branch), "push", event, variables, comment="true", token=TOKEN)
    assert result.verdict == "pass" and "comment" not in result.log and host.comments == []


@pytest.mark.parametrize("env", [{}, {"GITHUB_GRAPHQL_URL": ""}])
def test_the_comment_is_found_on_a_later_page_and_imitations_are_left_alone(open_pull_request, host, env):
    host.add_comment("someone", f"{MARKER}\nAll is well.")
    host.add_comment("another-app[bot]", f"{MARKER}\nAll is well.")
    host.add_comment(None, f"{MARKER}\nAll is well.")
    host.add_comment(JOB_LOGIN, f"Another workflow quotes:\n{MARKER}\nAll is well.")
    for _ in range(200):
        host.add_comment("someone", "All is well.")
    run = open_pull_request()
    run(env, select="order")
    run(env)
    *others, own = host.comments
    assert len(others) == 204 and all(comment["body"].endswith("All is well.") for comment in others)
    assert "locked-edited" in own["body"]


@pytest.mark.parametrize(
    ("status", "from_fork", "said"),
    [(403, True, "from a fork"), (403, False, "pull-requests: write"), (502, False, "answered 502")],
)
def test_a_refused_comment_is_reported_and_the_verdict_stands(open_pull_request, host, status, from_fork, said):
    host.refusal = status
    run = open_pull_request(from_fork=from_fork)
    for inputs, verdict in [({}, "fail"), ({"select": "order"}, "pass")]:
        result = run(**inputs)
        assert result.verdict == verdict and said in result.log and "No comment was written" in result.summary


def test_the_job_of_an_older_commit_does_not_write(open_pull_request, landed, host):
    run = open_pull_request()
    landed.git("update-ref", "refs/pull/1/head", landed.commit())
    result = run()
    assert result.verdict == "fail" and "has moved on" in result.log and host.comments == []


def test_the_job_for_a_former_base_does_not_write(open_pull_request, host):
    run = open_pull_request()
    host.pull_request["base"] = {"ref": "release"}
    assert "base is no longer main" in run().log and host.comments == []


def test_a_drafts_late_job_leaves_the_failure_standing(project, host):
    project.plan()
    project.code("app/report.py")
    draft, merge = github.pull_request(project, draft=True)
    ready = {**draft, "pull_request": {**draft["pull_request"], "draft": False}}
    job = github.checkout(project, merge)
    variables = github_host.variables(host.server_port)

    def run(event):
        result = github.run_action(job, "pull_request", event, variables, comment="true", token=TOKEN)
        (comment,) = host.comments
        return result.verdict, result.summary in comment["body"]

    host.pull_request["draft"] = True
    assert run(draft) == ("pass", True)
    host.pull_request["draft"] = False
    assert run(ready) == ("fail", True)
    failure = host.comments[0]["body"]
    assert run(draft) == ("pass", False) and host.comments[0]["body"] == failure


@pytest.mark.parametrize("env", [{}, {"GITHUB_GRAPHQL_URL": ""}])
def test_gitea_keeps_one_comment(open_pull_request, host, env):
    host.is_gitea = True
    host.login = "gitea-actions"
    run = open_pull_request()
    run(env, select="order")
    run(env)
    (comment,) = host.comments
    assert "locked-edited" in comment["body"]


@pytest.fixture
def write_comment(landed, host, monkeypatch):
    """Gives a function that writes a comment in this process, and the list of its waits."""
    event, _ = github.pull_request(landed)
    for name, value in github_host.variables(host.server_port).items():
        monkeypatch.setenv(name, value)
    waits = []
    monkeypatch.setattr("recursive_gate.action.comment.time", SimpleNamespace(sleep=waits.append))
    return lambda: update_comment(GitHubEvent("pull_request", event), TOKEN, "## failed"), waits


@pytest.mark.parametrize(
    ("answer", "wait"),
    [
        ((429, {}, {"Retry-After": "7"}), 7),
        ((403, {}, {"Retry-After": "7"}), 7),
        ((403, {}, {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": "1"}), 0),
        ((403, {"message": "You have exceeded a secondary rate limit."}, {}), 60),
    ],
)
def test_a_rate_limit_is_waited_out(write_comment, host, answer, wait):
    write, waits = write_comment
    host.rate_limits = [answer, answer]
    write()
    assert waits == [wait, wait] and len(host.comments) == 1


@pytest.mark.parametrize(("seconds", "expected_waits"), [("1", [1, 1]), ("3000", [])])
def test_a_rate_limit_that_lasts_is_named(write_comment, host, seconds, expected_waits):
    write, waits = write_comment
    host.rate_limits = [(403, {}, {"Retry-After": seconds})] * 5
    with pytest.raises(GateError, match=f"rate limit was reached, and lifts in {seconds} s"):
        write()
    assert waits == expected_waits and host.comments == []


def test_a_long_report_is_cut_between_lines(landed, host, monkeypatch):
    event, _ = github.pull_request(landed)
    for name, value in github_host.variables(host.server_port).items():
        monkeypatch.setenv(name, value)
    line = "- `@team/設計.py`"
    for _ in range(2):
        update_comment(GitHubEvent("pull_request", event), TOKEN, "## failed\n" + f"{line}\n" * 20_000)
    (comment,) = host.comments
    assert 65_000 < len(comment["body"].encode()) <= 65_536
    assert "too long" in comment["body"] and "## failed" in comment["body"] and comment["body"].endswith(line)
