"""action.yml itself, run by act with no Docker, and no network but GitHub's stand-in on loopback."""

import json
import os
import shutil
import sys
import zipfile

import github
import github_host
import pytest
from approvers import requiring
from project import PLAN, QA
from tools import absent

pytestmark = pytest.mark.slow

PORT = 8080  # In a network namespace of the test's own.
WORKFLOW = """\
on: [pull_request, pull_request_target, push, merge_group, schedule]
jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - id: gate
        uses: me/recursive-gate@v1
        with: {inputs}
      - if: always()
        run: echo "outputs ${{{{ steps.gate.outputs.verdict }}}} ${{{{ steps.gate.outputs.errors }}}}"
"""


@pytest.fixture
def act(tool, gate_repository, offline_pip, tmp_path):
    loopback = f'{tool("ip")} link set lo up && exec "$@"'
    isolated = [tool("unshare"), "--net", "--map-root-user", "sh", "-c", loopback, "sh"]
    variables = offline_pip | github_host.variables(PORT)

    def run(origin, name, event, revision, sparse=False, env=None, **inputs):
        job = github.checkout(origin, revision, sparse=sparse)
        job.git("remote", "set-url", "origin", github_host.remote(PORT))
        if job.run(*isolated, "true").returncode:
            absent("a network namespace cannot be made here")
        (tmp_path / "event.json").write_text(json.dumps(event))
        (tmp_path / "workflow.yml").write_text(WORKFLOW.format(inputs=json.dumps(inputs)))
        done = job.run(
            *isolated, sys.executable, github_host.__file__, origin.path, str(PORT),
            tool("act"), name, "-e", "../event.json", "-W", "../workflow.yml", "-P", "ubuntu-latest=-self-hosted",
            "--action-offline-mode", "--no-cache-server", "--cache-server-addr", "127.0.0.1",
            "--artifact-server-addr", "127.0.0.1", "--container-daemon-socket", "-",
            "-s", f"GITHUB_TOKEN={github_host.TOKEN}",
            "--local-repository", f"me/recursive-gate@v1={gate_repository.path}",
            *(f"--env={key}={value}" for key, value in (variables | (env or {})).items()),
            ACT_DISABLE_VERSION_CHECK="1", DOCKER_HOST=f"unix://{tmp_path}/none.sock",
            XDG_CACHE_HOME=str(tmp_path / "cache"),
        )  # fmt: skip
        return done.returncode, done.stdout + done.stderr

    return run


def test_an_honest_pull_request_with_a_stale_base_runs_none_of_its_code(project, act):
    traps = ["venv.py", "json.py", "pip.py", "recursive_gate/__init__.py"]
    project.finish(*traps)
    for trap in traps:
        project.write(trap, "raise SystemExit('the pull request ran')\n")
    code, log = act(project, "pull_request", *github.pull_request(project))
    assert code == 0 and "outputs pass 0" in log and "4 files against" in log, log


@pytest.mark.parametrize("name", ["pull_request", "pull_request_target"])
def test_a_tampered_pull_request(landed, act, name):
    landed.tamper()
    event, merge = github.pull_request(landed)
    code, log = act(landed, name, event, merge if name == "pull_request" else "main", python=sys.executable)
    assert code == 1 and "title=recursive-gate locked-edited" in log and "outputs fail 1" in log, log


@pytest.mark.parametrize("signed", [(PLAN, QA), (PLAN,)], ids=["signed", "half signed"])
def test_a_pull_request_that_needs_approval(project, act, signed):
    lead = requiring(project, "plan, qa")
    project.finish()
    lead.approve(*signed)
    code, log = act(project, "pull_request", *github.pull_request(project), sparse=True)
    if QA in signed:
        assert code == 0 and "outputs pass 0" in log, log
    else:
        assert code == 1 and "outputs fail 1" in log and f"file={QA}" in log and "approval-missing" in log, log


def test_a_package_that_differs_from_the_lock_file_is_not_installed(landed, act, offline_pip, tmp_path):
    wheels = shutil.copytree(offline_pip["PIP_FIND_LINKS"], tmp_path / "wheels")
    with zipfile.ZipFile(next(wheels.glob("click-*.whl")), "a") as wheel:
        wheel.writestr("click/added.py", "")
    env = {"PIP_FIND_LINKS": wheels, "PIP_CONFIG_FILE": os.devnull}
    code, log = act(landed, "pull_request", *github.pull_request(landed), env=env)
    assert code == 1 and "DO NOT MATCH THE HASHES" in log and "outputs error" in log, log


def test_a_push_of_a_new_branch(project, act):
    project.finish()
    project.code("app/legacy.py")
    project.commit()
    code, log = act(project, "push", *github.push(project, "work", github.ZEROS))
    assert code == 1 and "file=app/legacy.py" in log, log


@pytest.mark.parametrize(("branch", "said"), [("main", "its locks cannot be checked"), ("work", "outputs pass 0")])
def test_a_push_whose_before_is_gone(landed, act, branch, said):
    landed.commit()
    code, log = act(landed, "push", *github.push(landed, branch, "1" * 40))
    assert bool(code) == (branch == "main") and said in log, log


def test_a_queues_last_entry_answers_for_the_one_before_it(project, act):
    project.finish()
    project.code("app/legacy.py")
    code, log = act(project, "merge_group", *github.merge_group(project))
    assert code == 1 and "in 2 steps" in log and "file=app/legacy.py" in log, log


def test_a_pull_request_moved_to_another_base(project, act):
    project.finish()
    project.code("app/legacy.py")
    code, log = act(project, "pull_request", *github.moved_pull_request(project))
    assert code == 1 and "file=app/legacy.py" in log, log


def test_a_sparse_checkout_of_another_owner_gets_a_verdict_and_a_comment(landed, act):
    landed.tamper()
    # The namespace has one user, so git's own switch stands in for a container's other owner.
    env = {"GIT_TEST_ASSUME_DIFFERENT_OWNER": "1"}
    code, log = act(landed, "pull_request", *github.pull_request(landed), sparse=True, env=env, comment=True)
    assert code == 1 and "outputs fail 1" in log, log
    assert "locked-edited" in log.partition("\ncomments: ")[2], log


def test_a_scheduled_audit_sees_a_rewrite_that_was_put_back(landed, act):
    landed.tamper()
    landed.commit()
    landed.git("revert", "--no-edit", "HEAD")
    landed.land()
    code, log = act(landed, "schedule", github.event(), "main", mode="audit")
    assert code == 1 and "resolved in" in log, log
