"""What GitHub would give a job: an event, and a checkout of depth 1 whose remote has the rest."""

from project import Project

ZEROS = "0" * 40


def checkout(origin, revision):
    """As actions/checkout makes it."""
    origin.git("config", "uploadpack.allowAnySHA1InWant", "true")
    job = Project(origin.path.parent / "job")
    job.path.mkdir()
    job.git("init", "-q")
    job.git("remote", "add", "origin", origin.path.as_uri())
    job.git("fetch", "-q", "--depth=1", "origin", origin.git("rev-parse", revision) + ":refs/remotes/job")
    job.git("checkout", "-q", "--detach", "refs/remotes/job")
    return job


def event(**fields):
    return {"repository": {"default_branch": "main"}, **fields}


def pull_request(origin, *, draft=False):
    """Opens one from `work`; then main moves on, so `base.sha` is stale. Returns the event and the test merge."""
    head, base = origin.commit(), origin.git("rev-parse", "main")
    origin.git("update-ref", "refs/pull/1/head", head)
    origin.git("switch", "-q", "main")
    origin.code("docs/by-someone-else.md")
    origin.commit()
    origin.git("switch", "-q", "--detach")
    origin.git("merge", "-q", "--no-ff", "-m", "Test merge", "work")
    origin.git("update-ref", "refs/pull/1/merge", "HEAD")
    details = {"number": 1, "draft": draft, "head": {"sha": head, "ref": "work"}, "base": {"sha": base, "ref": "main"}}
    return event(number=1, pull_request=details), "refs/pull/1/merge"


def push(origin, branch, before):
    return event(ref=f"refs/heads/{branch}", before=before, after=origin.git("rev-parse", branch)), branch


def merge_group(origin):
    base = origin.git("rev-parse", "main")
    origin.git("switch", "-qc", "queue", "main")
    origin.git("merge", "-q", "--no-ff", "-m", "Queued", "work")
    origin.code("README.md")
    return event(merge_group={"base_sha": base, "head_sha": origin.commit()}), "queue"
