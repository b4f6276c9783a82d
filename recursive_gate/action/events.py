"""Works out which commits each GitHub event asks the gate to check, and fetches them."""

from __future__ import annotations

import json
import os
import re
from pathlib import Path
from typing import Any, NamedTuple

from recursive_gate.action.judging import ProposedChange, Push
from recursive_gate.errors import GateError
from recursive_gate.repo import ci_checkout
from recursive_gate.repo.fetch import FETCH_REMEDY, Fetcher
from recursive_gate.repo.repository import Repository

# A full SHA-1 or SHA-256 commit id.
_COMMIT_ID = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}")
# A plain name such as "release/1.2", as opposed to an expression such as "main~2".
_BRANCH_NAME = re.compile(r"\w[\w./-]*")
_BAD_EVENT_REMEDY = "run the Action on an event from GitHub"


class GitHubEvent(NamedTuple):
    """The event that triggered the job."""

    name: str
    payload: dict[str, Any]

    def get(self, *keys: str) -> str:
        """Return a nested value as text. One that is missing, null or false is an empty string."""
        value: Any = self.payload
        for key in keys:
            if not isinstance(value, dict):
                return ""
            value = value.get(key)
        if value is None or value is False:
            return ""
        return str(value)

    def commit(self, *keys: str) -> str:
        """Return a nested value, which must be a commit id if it is present."""
        value = self.get(*keys)
        if value and not _COMMIT_ID.fullmatch(value):
            raise GateError(f"the event's {'.'.join(keys)} is not a commit id", _BAD_EVENT_REMEDY)
        return value

    @property
    def default_branch(self) -> str:
        return self.get("repository", "default_branch")

    @property
    def is_pull_request(self) -> bool:
        """Whether the event is about a pull request, as a review is too."""
        if self.name in ("pull_request", "pull_request_target"):
            return True
        return "pull_request" in self.payload

    @property
    def number(self) -> str:
        """The pull request's number."""
        return self.get("pull_request", "number") or self.get("number")

    @property
    def fork(self) -> str:
        """The `owner/name` of the fork that a pull request comes from, or an empty string."""
        head_repository = self.get("pull_request", "head", "repo", "full_name")
        base_repository = self.get("pull_request", "base", "repo", "full_name")
        if head_repository == base_repository:
            return ""
        return head_repository


def read_event() -> GitHubEvent:
    """Return the event that the runner describes in the environment."""
    name = os.environ.get("GITHUB_EVENT_NAME", "")
    path = os.environ.get("GITHUB_EVENT_PATH")
    if not path:
        return GitHubEvent(name, {})

    try:
        payload = json.loads(Path(path).read_bytes())
    except ValueError as error:
        raise GateError(f"the event file is not JSON: {error}", _BAD_EVENT_REMEDY) from None
    if not isinstance(payload, dict):
        payload = {}
    return GitHubEvent(name, payload)


def change_for_event(
    event: GitHubEvent, repo: Repository, fetcher: Fetcher, base: str, steps: bool
) -> ProposedChange | Push:
    """Return what to check, once its commits have been fetched.

    `base` and `steps` are the Action's inputs. A `base` overrides the event's.
    """
    checkout = repo.require_commit("HEAD")
    if event.default_branch:
        fetcher.fetch_branch(event.default_branch)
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
        # An event such as `schedule` proposes nothing, so the record is checked as it stands.
        change = ProposedChange(checkout, checkout, steps=steps)

    if base:
        return change._replace(base=fetch_revision(fetcher, base))
    return change


def fetch_revision(fetcher: Fetcher, name: str) -> str:
    """Fetch the revision that an input names, and return its name in this clone.

    A branch means the remote's branch, because a checkout seldom has a local one.
    """
    if _COMMIT_ID.fullmatch(name):
        fetcher.fetch_commit(name)
        return name

    branch = name.removeprefix(f"{fetcher.remote}/").removeprefix("refs/heads/")
    if _BRANCH_NAME.fullmatch(branch) and branch != "HEAD":
        fetcher.fetch_branch(branch)
        if fetcher.resolve_commit(fetcher.tracking_ref(branch)):
            return f"{fetcher.remote}/{branch}"
    return name


def _pull_request(
    event: GitHubEvent, repo: Repository, fetcher: Fetcher, checkout: str, steps: bool
) -> ProposedChange:
    can_merge = not event.get("pull_request", "draft")
    head = event.commit("pull_request", "head", "sha")
    _require_commit(fetcher, head, "head", f"refs/pull/{event.number}/head")
    base = _pull_request_base(event, fetcher)

    # The checkout is what would land only if it is a test merge of this head into this base. After
    # a change of base, GitHub keeps the old test merge until the next push. Any other checkout may
    # be the default branch.
    base_tip = fetcher.resolve_commit(base)
    is_test_merge = ci_checkout.current_parents(repo, checkout) == [base_tip, head]
    if is_test_merge and event.name != "pull_request_target" and not steps:
        return ProposedChange(base_tip, checkout, merge=can_merge)
    return ProposedChange(base, head, merge=can_merge, steps=steps)


def _pull_request_base(event: GitHubEvent, fetcher: Fetcher) -> str:
    # Prefer the branch, because `base.sha` can be stale. But a job may check out the fork, where a
    # branch of that name is the author's own.
    is_checkout_of_fork = event.fork and fetcher.remote_matches(event.fork)
    if not is_checkout_of_fork:
        ref = _fetch_branch(fetcher, event.get("pull_request", "base", "ref"))
        if ref is not None:
            return ref

    commit = event.commit("pull_request", "base", "sha")
    _require_commit(fetcher, commit, "base")
    return commit


def _merge_group(event: GitHubEvent, fetcher: Fetcher) -> ProposedChange:
    head = event.commit("merge_group", "head_sha")
    _require_commit(fetcher, head, "head_sha")

    # Compare with the branch. `base_sha` is the queue's previous entry, which the queue may not
    # have required to pass.
    base_ref = event.get("merge_group", "base_ref")
    branch = base_ref.removeprefix("refs/heads/") or event.default_branch
    base = _fetch_branch(fetcher, branch)
    if base is None:
        raise GateError(
            f"the queue's branch {branch} could not be fetched: {fetcher.last_failure}",
            FETCH_REMEDY,
        )
    return ProposedChange(base, head, merge=True, steps=True)


def _push(event: GitHubEvent, fetcher: Fetcher, checkout: str) -> Push:
    ref = event.get("ref")
    before = _empty_if_null(event.commit("before"))
    after = _empty_if_null(event.commit("after") or checkout)
    if after:
        _require_commit(fetcher, after, "pushed commit", ref)
    if before:
        # It may be gone after a forced push, which matters only on the default branch.
        fetcher.fetch_commit(before)
    return Push(ref, before, after)


def _empty_if_null(commit: str) -> str:
    """Return an empty string for the id of all zeros, which stands for a ref that is not there."""
    if not commit.strip("0"):
        return ""
    return commit


def _fetch_branch(fetcher: Fetcher, branch: str) -> str | None:
    """Fetch a branch, and return the ref of its newest available copy."""
    if not branch:
        return None
    fetcher.fetch_branch(branch)
    for ref in (fetcher.tracking_ref(branch), f"refs/heads/{branch}"):
        if fetcher.resolve_commit(ref):
            return ref
    return None


def _require_commit(fetcher: Fetcher, commit: str, description: str, *fallback_refs: str) -> None:
    """Fetch a commit by its id, or else through a ref that contains it, or raise."""
    if not commit:
        raise GateError(f"the event does not name its {description}", _BAD_EVENT_REMEDY)
    if not fetcher.fetch_commit(commit, *fallback_refs):
        raise GateError(
            f"the {description} {commit[:12]} could not be fetched: {fetcher.last_failure}",
            FETCH_REMEDY,
        )
