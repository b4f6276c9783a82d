"""Works out what each GitHub event asks the gate to judge, and fetches what that needs."""

from __future__ import annotations

import json
import os
import re
from pathlib import Path
from typing import Any, NamedTuple

from recursive_gate.action.judging import ProposedChange, Push
from recursive_gate.errors import GateError
from recursive_gate.repo.fetch import CANNOT_FETCH, Fetcher
from recursive_gate.repo.repository import Repository

_COMMIT = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}")
_BRANCH = re.compile(r"\w[\w./-]*")
_NEEDS_AN_EVENT = "run the Action on an event from GitHub"


class GitHubEvent(NamedTuple):
    name: str
    payload: dict[str, Any]

    def get(self, *keys: str) -> str:
        value: Any = self.payload
        for key in keys:
            value = value.get(key) if isinstance(value, dict) else None
        return "" if value is None or value is False else str(value)

    def commit(self, *keys: str) -> str:
        value = self.get(*keys)
        if value and not _COMMIT.fullmatch(value):
            raise GateError(f"the event's {'.'.join(keys)} is not a commit id", _NEEDS_AN_EVENT)
        return value

    @property
    def default_branch(self) -> str:
        return self.get("repository", "default_branch")

    @property
    def is_pull_request(self) -> bool:
        return self.name in ("pull_request", "pull_request_target") or "pull_request" in self.payload

    @property
    def number(self) -> str:
        return self.get("pull_request", "number") or self.get("number")

    @property
    def fork(self) -> str:
        """The `owner/name` of the fork that a pull request comes from; empty if there is none."""
        source = self.get("pull_request", "head", "repo", "full_name")
        return "" if source == self.get("pull_request", "base", "repo", "full_name") else source


def read_event() -> GitHubEvent:
    path = os.environ.get("GITHUB_EVENT_PATH")
    try:
        payload = json.loads(Path(path).read_bytes()) if path else {}
    except ValueError as error:
        raise GateError(f"the event file is not JSON: {error}", _NEEDS_AN_EVENT) from None
    if not isinstance(payload, dict):
        payload = {}
    return GitHubEvent(os.environ.get("GITHUB_EVENT_NAME", ""), payload)


def choose(event: GitHubEvent, repo: Repository, fetcher: Fetcher, base: str, steps: bool) -> ProposedChange | Push:
    """`base` is the Action's input, which overrides the event's."""
    checkout = repo.require("HEAD")
    if event.default_branch:
        fetcher.branch(event.default_branch)
    fetcher.deepen([checkout, "HEAD"])

    if event.is_pull_request:
        change = _pull_request(event, repo, fetcher, checkout, steps)
    elif event.name == "merge_group":
        change = _merge_group(event, fetcher)
    elif event.name == "push" and event.get("ref"):
        push = _push(event, fetcher, checkout)
        if not base or not push.after:
            return push
        change = ProposedChange(push.before, push.after, steps=steps)
    else:
        # Nothing is proposed, so the record is judged as it stands.
        change = ProposedChange(checkout, checkout, steps=steps)
    return change._replace(base=revision(fetcher, base)) if base else change


def revision(fetcher: Fetcher, name: str) -> str:
    """An input that names a branch means the remote's, which a checkout seldom has."""
    if _COMMIT.fullmatch(name):
        fetcher.commit(name)
        return name
    branch = name.removeprefix(f"{fetcher.remote}/").removeprefix("refs/heads/")
    if _BRANCH.fullmatch(branch) and branch != "HEAD":
        fetcher.branch(branch)
        if fetcher.find(fetcher.tracking_ref(branch)):
            return f"{fetcher.remote}/{branch}"
    return name


def _pull_request(event: GitHubEvent, repo: Repository, fetcher: Fetcher, checkout: str, steps: bool) -> ProposedChange:
    merge = not event.get("pull_request", "draft")
    head = event.commit("pull_request", "head", "sha")
    _need(fetcher, head, "head", f"refs/pull/{event.number}/head")
    # The branch comes first, because `base.sha` can be stale. But a job may check out the fork,
    # where a branch of that name is the author's own.
    base = None
    if not (event.fork and fetcher.is_from(event.fork)):
        base = _fetch_branch(fetcher, event.get("pull_request", "base", "ref"))
    if base is None:
        base = _need(fetcher, event.commit("pull_request", "base", "sha"), "base")

    # Only a test merge of this head into this base is what would land. After a change of base,
    # GitHub keeps the old one until the next push. Any other checkout may be the default branch.
    tip = fetcher.find(base)
    parents = repo.git.run("rev-parse", f"{checkout}^@").split()
    if parents == [tip, head] and event.name != "pull_request_target" and not steps:
        return ProposedChange(parents[0], checkout, merge)
    return ProposedChange(base, head, merge, steps)


def _merge_group(event: GitHubEvent, fetcher: Fetcher) -> ProposedChange:
    """`base_sha` is the entry before this one, which the queue may not have required to pass."""
    head = _need(fetcher, event.commit("merge_group", "head_sha"), "head_sha")
    branch = event.get("merge_group", "base_ref").removeprefix("refs/heads/") or event.default_branch
    base = _fetch_branch(fetcher, branch)
    if base is None:
        cause = f"the queue's branch {branch} could not be fetched: {fetcher.last_failure}"
        raise GateError(cause, CANNOT_FETCH)
    return ProposedChange(base, head, merge=True, steps=True)


def _push(event: GitHubEvent, fetcher: Fetcher, checkout: str) -> Push:
    before = _unless_zeros(event.commit("before"))
    after = _unless_zeros(event.commit("after") or checkout)
    if after:
        _need(fetcher, after, "pushed commit", event.get("ref"))
    if before:
        # It may be gone after a forced push, which matters on the default branch only.
        fetcher.commit(before)
    return Push(event.get("ref"), before, after)


def _unless_zeros(commit: str) -> str:
    return commit if commit.strip("0") else ""


def _fetch_branch(fetcher: Fetcher, branch: str) -> str | None:
    """The ref of the newest copy that can be had."""
    if not branch:
        return None
    fetcher.branch(branch)
    for ref in (fetcher.tracking_ref(branch), f"refs/heads/{branch}"):
        if fetcher.find(ref):
            return ref
    return None


def _need(fetcher: Fetcher, commit: str, what: str, *other_names: str) -> str:
    if not commit:
        raise GateError(f"the event does not name its {what}", _NEEDS_AN_EVENT)
    if not fetcher.commit(commit, *other_names):
        cause = f"the {what} {commit[:12]} could not be fetched: {fetcher.last_failure}"
        raise GateError(cause, CANNOT_FETCH)
    return commit
