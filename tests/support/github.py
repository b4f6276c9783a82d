"""What GitHub would give a job: an event, and a checkout of depth 1 whose remote has the rest."""

import json
import sys
from types import SimpleNamespace

from project import Project

ZEROS = "0" * 40
TEST_MERGE = "refs/pull/1/merge"


def checkout(origin, revision, *, sparse=False):
    """As actions/checkout makes it. Its `sparse-checkout` fetches only the files that it shows."""
    origin.git("config", "uploadpack.allowAnySHA1InWant", "true")
    origin.git("config", "uploadpack.allowFilter", "true")
    job = Project(origin.path.parent / "job")
    job.path.mkdir()
    job.git("init", "-q")
    job.git("remote", "add", "origin", origin.path.as_uri())
    options = ["--depth=1"]
    if sparse:
        options.append("--filter=blob:none")
        job.git("sparse-checkout", "set", "app")
    job.git("fetch", "-q", *options, "origin", origin.git("rev-parse", revision) + ":refs/remotes/job")
    job.git("checkout", "-q", "--detach", "refs/remotes/job")
    return job


def run_action(job, name, event, env=None, **inputs):
    """Runs the Action's Python in the checkout `job`."""
    temp = job.path.parent
    (temp / "event.json").write_text(json.dumps(event))
    for file in ("outputs", "summary"):
        (temp / file).write_text("")
    variables = {
        "GITHUB_EVENT_NAME": name,
        "GITHUB_EVENT_PATH": str(temp / "event.json"),
        "GITHUB_OUTPUT": str(temp / "outputs"),
        "GITHUB_STEP_SUMMARY": str(temp / "summary"),
        "GITHUB_WORKSPACE": str(job.path),
        "RUNNER_TEMP": str(temp),
        **{f"GATE_{key.upper()}": value for key, value in inputs.items()},
        **(env or {}),
    }
    done = job.run(sys.executable, "-I", "-m", "recursive_gate.action", **variables)
    assert done.stderr == ""
    outputs = dict(line.split("=", 1) for line in (temp / "outputs").read_text().splitlines())
    assert outputs["verdict"] == ["pass", "fail", "error"][done.returncode]
    return SimpleNamespace(log=done.stdout, summary=(temp / "summary").read_text(), job=job, **outputs)


def event(**fields):
    return {"repository": {"default_branch": "main"}, **fields}


def pull_request(origin, *, draft=False, base="main"):
    """Opens one from `work`; then the base moves on, so `base.sha` is stale. Returns the event and the test merge."""
    head, stale = origin.commit(), origin.git("rev-parse", base)
    origin.git("update-ref", "refs/pull/1/head", head)
    origin.git("switch", "-q", base)
    origin.code("docs/by-someone-else.md")
    origin.commit()
    origin.git("switch", "-q", "--detach")
    origin.git("merge", "-q", "--no-ff", "-m", "Test merge", "work")
    origin.git("update-ref", TEST_MERGE, "HEAD")
    details = {"number": 1, "draft": draft, "head": {"sha": head, "ref": "work"}, "base": {"sha": stale, "ref": base}}
    return event(number=1, pull_request=details), TEST_MERGE


def moved_pull_request(origin):
    """What `work` holds so far becomes a base; a pull request on that is then moved to main."""
    origin.git("branch", "stacked", origin.commit())
    origin.finish("app/next.py", folder=".recursive/run/08-next")
    moved, merge = pull_request(origin, base="stacked")
    moved["pull_request"]["base"] = {"sha": origin.git("rev-parse", "main"), "ref": "main"}
    return moved, merge


def push(origin, branch, before):
    return event(ref=f"refs/heads/{branch}", before=before, after=origin.git("rev-parse", branch)), branch


def merge_group(origin):
    """The event of a queue's last entry, a harmless one that stands behind `work`."""
    origin.commit()
    origin.git("switch", "-qc", "queue", "main")
    origin.git("merge", "-q", "--no-ff", "-m", "Queued", "work")
    details = {"base_ref": "refs/heads/main", "base_sha": origin.git("rev-parse", "HEAD")}
    origin.code("README.md")
    return event(merge_group={**details, "head_sha": origin.commit()}), "queue"
