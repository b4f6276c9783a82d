"""action.yml itself, run by act with no network and no Docker."""

import json
import sys

import github
import pytest
from tools import absent

WORKFLOW = """\
on: [pull_request, pull_request_target, push, merge_group, schedule]
jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - id: gate
        uses: me/recursive-gate@v1
        with: {inputs}
      - if: always()
        run: echo "outputs ${{{{ steps.gate.outputs.verdict }}}} ${{{{ steps.gate.outputs.errors }}}}"
"""


@pytest.fixture
def act(tool, gate_repository, offline_pip, tmp_path):
    program = [tool("unshare"), "--net", "--map-root-user", tool("act")]

    def run(origin, name, event, revision, **inputs):
        job = github.checkout(origin, revision)
        if job.run(*program[:3], "true").returncode:
            absent("a network namespace cannot be made here")
        (tmp_path / "event.json").write_text(json.dumps(event))
        (tmp_path / "workflow.yml").write_text(WORKFLOW.format(inputs=json.dumps(inputs)))
        done = job.run(
            *program, name, "-e", "../event.json", "-W", "../workflow.yml", "-P", "ubuntu-latest=-self-hosted",
            "--action-offline-mode", "--no-cache-server", "--cache-server-addr", "127.0.0.1",
            "--artifact-server-addr", "127.0.0.1", "--container-daemon-socket", "-", "-s", "GITHUB_TOKEN=dummy",
            "--local-repository", f"me/recursive-gate@v1={gate_repository.path}",
            *(f"--env={key}={value}" for key, value in offline_pip.items()),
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


def test_a_push_of_a_new_branch(project, act):
    project.finish()
    project.code("app/legacy.py")
    project.commit()
    code, log = act(project, "push", *github.push(project, "work", github.ZEROS))
    assert code == 1 and "file=app/legacy.py" in log, log


@pytest.mark.parametrize(("branch", "said"), [("main", "its seals cannot be checked"), ("work", "outputs pass 0")])
def test_a_push_whose_before_is_gone(landed, act, branch, said):
    landed.commit()
    code, log = act(landed, "push", *github.push(landed, branch, "1" * 40))
    assert bool(code) == (branch == "main") and said in log, log


def test_a_merge_group_of_two_pull_requests(project, act):
    project.finish()
    project.commit()
    code, log = act(project, "merge_group", *github.merge_group(project))
    assert code == 0 and "in 2 steps" in log, log


def test_a_scheduled_audit_sees_a_rewrite_that_was_put_back(landed, act):
    landed.tamper()
    landed.commit()
    landed.git("revert", "--no-edit", "HEAD")
    landed.land()
    code, log = act(landed, "schedule", github.event(), "main", mode="audit")
    assert code == 1 and "resolved in" in log, log
