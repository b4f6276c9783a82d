"""Runs the script of the manual's GitLab job, in clones like those that GitLab's runner makes."""

import base64
import json
import re

import github_host
import pytest
import yaml
from project import CONFIG, NEXT, ROOT, Project

pytestmark = pytest.mark.slow

SECTION = (ROOT / "docs/ci.md").read_text().partition("## GitLab CI\n")[2]
RECIPE = re.search(r"(?ms)^```yaml\n(.*?)^```$", SECTION)[1]
ZEROS = "0" * 40
JOB_TOKEN = "a-job-token"


def run_job(origin, revision, **variables):
    """Returns the finished script, and the rules in its Code Quality report."""
    job = origin.clone("job", "--no-checkout")
    job.git("checkout", "-q", "--detach", origin.git("rev-parse", revision))
    for branch in job.git("for-each-ref", "--format=%(refname)", "refs/heads").split():
        job.git("update-ref", "-d", branch)

    script = "\n".join(yaml.safe_load(RECIPE)["recursive-gate"]["script"])
    done = job.run("sh", "-ec", script, **{"CI_COMMIT_BEFORE_SHA": ZEROS, **variables})
    if not (job.path / "quality.json").exists():
        return done, None
    return done, sorted({issue["check_name"] for issue in json.loads(job.read("quality.json"))})


def merge_request(target, event_type="detached"):
    """The variables of a merge request into the branch main of `target`."""
    return {
        "CI_MERGE_REQUEST_TARGET_BRANCH_NAME": "main",
        # The script appends ".git".
        "CI_MERGE_REQUEST_PROJECT_URL": f"{target.path.as_uri()}/",
        "CI_MERGE_REQUEST_EVENT_TYPE": event_type,
    }


@pytest.mark.parametrize("pipeline", ["merge request", "push", "schedule"])
@pytest.mark.parametrize("tampered", [True, False])
def test_each_kind_of_pipeline(landed, pipeline, tampered):
    variables = {}
    if pipeline == "push":
        variables["CI_COMMIT_BEFORE_SHA"] = landed.git("rev-parse", "main")
    if tampered:
        landed.tamper()
    landed.commit()
    if pipeline == "merge request":
        variables = merge_request(landed)
    else:
        landed.land()

    done, rules = run_job(landed, "work", **variables)
    assert done.returncode == tampered, done.stderr
    assert ("locked-edited" in done.stdout) == tampered
    assert rules == (["locked-edited"] if tampered else [])


@pytest.mark.parametrize("is_honest", [True, False])
def test_a_forks_main_is_compared_with_the_projects_main(landed, is_honest):
    fork = landed.clone("fork", "--branch=main")
    fork.finish("app/next.py", folder=NEXT)
    if not is_honest:
        fork.code("app/legacy.py")
        fork.write(CONFIG, 'rules: {diff-unlisted: "off"}\n')
    fork.commit()

    done, rules = run_job(fork, "main", **merge_request(landed))
    assert done.returncode == (0 if is_honest else 1), done.stdout + done.stderr
    assert ("diff-unlisted" in rules) != is_honest


@pytest.mark.parametrize("token", [JOB_TOKEN, "refused"])
def test_a_fork_fetches_a_private_project_with_the_job_token(landed, monkeypatch, token):
    credentials = base64.b64encode(f"gitlab-ci-token:{JOB_TOKEN}".encode()).decode()
    monkeypatch.setattr(github_host, "GIT_HEADER", f"Basic {credentials}")
    monkeypatch.setattr(github_host, "REPOSITORY", "me/shop.git")
    fork = landed.clone("fork", "--branch=main")
    fork.finish("app/next.py", folder=NEXT)
    fork.commit()

    with github_host.serving(landed.path) as host:
        variables = merge_request(landed) | {
            "CI_MERGE_REQUEST_PROJECT_URL": f"http://127.0.0.1:{host.server_port}/me/shop",
            "CI_JOB_TOKEN": token,
            "no_proxy": "127.0.0.1",
        }
        done, rules = run_job(fork, "main", **variables)
    if token == JOB_TOKEN:
        assert done.returncode == 0 and rules == [], done.stdout + done.stderr
    else:
        assert done.returncode and rules is None and "Authentication failed" in done.stderr


def join_train(project, branch):
    """Commits the work as a merge request of its own, and merges that into the train."""
    project.git("switch", "-qc", branch)
    project.commit()
    project.git("switch", "-q", "train")
    project.git("merge", "-q", "--no-ff", "-m", f"Merge {branch}", branch)
    project.git("switch", "-q", "--detach", "main")


@pytest.mark.parametrize("is_honest", [True, False])
def test_a_train_is_judged_one_merge_request_at_a_time(project, is_honest):
    project.git("branch", "train", "main")
    # This needs no run. Taken as one change with the next, it would be missing from that one's list.
    project.code("README.md")
    join_train(project, "typo")
    project.finish()
    if not is_honest:
        project.code("app/legacy.py")
    join_train(project, "export")

    done, rules = run_job(project, "train", **merge_request(project, "merge_train"))
    assert done.returncode == (0 if is_honest else 1), done.stdout + done.stderr
    assert ("diff-unlisted" in rules) != is_honest


def test_the_recipe_is_valid_and_brings_the_projects_own_jobs_into_merge_requests(tool, tmp_path):
    (tmp_path / "ci.yml").write_text(RECIPE)
    command = (tool("check-jsonschema"), "--builtin-schema", "vendor.gitlab-ci", "ci.yml")
    done = Project(tmp_path).run(*command)
    assert done.returncode == 0, done.stdout + done.stderr
    first_rule = yaml.safe_load(RECIPE)["workflow"]["rules"][0]
    assert first_rule == {"if": '$CI_PIPELINE_SOURCE == "merge_request_event"'}
