"""Jobs in which git needs help: private repositories, partial checkouts and containers."""

import os

import github
import github_host
import pytest
from github_host import GIT_HEADER, TOKEN
from project import TOOLS
from tools import absent

pytestmark = pytest.mark.slow

NOBODY = 65534


def private_job(origin, host, **options):
    """A pull request's event and checkout, with no credentials stored."""
    event, merge = github.pull_request(origin)
    job = github.checkout(origin, merge, **options)
    job.git("remote", "set-url", "origin", github_host.remote(host.server_port))
    return job, event


def run(job, event, host, env=None, token=TOKEN, **inputs):
    variables = github_host.variables(host.server_port) | (env or {})
    return github.run_action(job, "pull_request", event, variables, token=token, **inputs)


def give_away(job):
    """As in a container, whose user does not own the checkout."""
    if os.geteuid() != 0:
        pytest.skip("only root can give a folder to another user")
    assert job.run("chown", "-R", str(NOBODY), ".").returncode == 0


def with_git(version):
    folder = TOOLS / f"git-{version}" / "bin"
    if not folder.exists():
        absent(f"git {version} is not installed in {folder.parent}")
    return {"PATH": f"{folder}{os.pathsep}{os.environ['PATH']}"}


@pytest.mark.parametrize("sparse", [False, True])
def test_a_private_repository_is_read_with_the_token(landed, host, sparse):
    landed.tamper()
    job, event = private_job(landed, host, sparse=sparse)
    assert (job.path / ".recursive").exists() != sparse
    result = run(job, event, host)
    assert (result.verdict, result.errors) == ("fail", "1") and "locked-edited" in result.log
    left = job.read(".git/config") + result.log + result.summary
    assert TOKEN not in left and GIT_HEADER not in left


def test_a_token_that_is_refused_gives_no_verdict(landed, host):
    result = run(*private_job(landed, host), host, token="expired")
    assert result.verdict == "error" and "contents: read" in result.log


def test_the_checkouts_own_header_is_not_sent_as_well(landed, host):
    job, event = private_job(landed, host, sparse=True)
    key = f"http.http://127.0.0.1:{host.server_port}/.extraheader"
    job.git("config", key, f"AUTHORIZATION: {GIT_HEADER}")
    assert run(job, event, host).verdict == "pass"


@pytest.mark.parametrize("source", ["environment", "named file", "home"])
def test_the_jobs_git_settings_still_hold(landed, host, tmp_path, monkeypatch, source):
    job, event = private_job(landed, host)
    job.git("remote", "set-url", "origin", "../mirror")
    key = f"url.{github_host.remote(host.server_port)}.insteadOf"
    if source == "environment":
        env = {"GIT_CONFIG_COUNT": "1", "GIT_CONFIG_KEY_0": key, "GIT_CONFIG_VALUE_0": "../mirror"}
    else:
        job.git("config", "--file", "../.gitconfig", key, "../mirror")
        monkeypatch.delenv("GIT_CONFIG_GLOBAL")
        env = {"HOME": str(tmp_path)} if source == "home" else {"GIT_CONFIG_GLOBAL": "../.gitconfig"}
    assert run(job, event, host, env).verdict == "pass"


@pytest.mark.parametrize(("directory", "version"), [(".", None), ("app", None), (".", "2.35")])
def test_a_checkout_that_another_user_owns(landed, host, directory, version):
    env = with_git(version) if version else {}
    landed.tamper()
    job, event = private_job(landed, host, sparse=True)
    give_away(job)
    assert "safe.directory" in job.run("git", "status", **env).stderr
    result = run(job, event, host, env, working_directory=directory)
    assert result.verdict == "fail" and "locked-edited" in result.log


def test_a_repository_above_the_workspace_is_not_trusted(landed, host):
    job, event = private_job(landed, host)
    give_away(job)
    result = run(job, event, host, {"GITHUB_WORKSPACE": str(job.path / "app")}, working_directory="app")
    assert result.verdict == "error" and "safe.directory" in result.log


def test_a_git_that_is_too_old_is_named(landed, host):
    result = run(*private_job(landed, host), host, with_git("2.27"))
    assert result.verdict == "error" and "git 2.27 is too old" in result.log and "2.32" in result.summary


def test_a_missing_git_is_named(landed, host, tmp_path):
    result = run(*private_job(landed, host), host, {"PATH": str(tmp_path)})
    assert result.verdict == "error" and "git is not installed" in result.log
