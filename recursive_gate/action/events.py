"""Works out what each GitHub event asks the gate to judge, and fetches what the checkout lacks for it."""

from __future__ import annotations

import re
from typing import Any, NamedTuple

from recursive_gate.action.judging import Push, Range
from recursive_gate.errors import GateError
from recursive_gate.repo.fetch import Fetcher
from recursive_gate.repo.repository import Repository

_COMMIT = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}")
_CANNOT_FETCH = "give actions/checkout `fetch-depth: 0`, and the job `contents: read`"


class Event(NamedTuple):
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
            raise GateError(
                f"the event's {'.'.join(keys)} is not a commit id", "run the Action on an event from GitHub"
            )
        return value


def choose(event: Event, repo: Repository, fetcher: Fetcher, base: str, steps: bool) -> Range | Push:
    """`base` is the Action's input, which overrides the event's."""
    checkout = repo.require("HEAD")
    default = event.get("repository", "default_branch")
    if default:
        fetcher.branch(default)
    fetcher.deepen([checkout, "HEAD"])
    chosen: Range | Push
    if event.name in ("pull_request", "pull_request_target") or "pull_request" in event.payload:
        chosen = _pull_request(event, repo, fetcher, checkout, steps)._replace(steps=steps)
    elif event.name == "merge_group":
        start, end = (_need(fetcher, event.commit("merge_group", key), key) for key in ("base_sha", "head_sha"))
        chosen = Range(start, end, merge=True, steps=True)
    elif event.name == "push" and event.get("ref"):
        chosen = _push(event, fetcher, checkout)
    else:
        # Nothing is proposed, so the record is judged as it stands.
        chosen = Range(checkout, checkout, steps=steps)
    if not base:
        return chosen
    if isinstance(chosen, Push):
        return Range(revision(repo, fetcher, base), chosen.after, steps=steps) if chosen.after else chosen
    return chosen._replace(base=revision(repo, fetcher, base))


def revision(repo: Repository, fetcher: Fetcher, name: str) -> str:
    """An input that names a branch means the remote's, which a checkout seldom has."""
    branch = name.removeprefix(f"{fetcher.remote}/").removeprefix("refs/heads/")
    if _COMMIT.fullmatch(name):
        fetcher.commit(name)
    elif re.fullmatch(r"\w[\w./-]*", branch) and branch != "HEAD":
        fetcher.branch(branch)
        if repo.objects.resolve(f"refs/remotes/{fetcher.remote}/{branch}"):
            return f"{fetcher.remote}/{branch}"
    return name


def _pull_request(event: Event, repo: Repository, fetcher: Fetcher, checkout: str, steps: bool) -> Range:
    merge = not event.get("pull_request", "draft")
    head = event.commit("pull_request", "head", "sha")
    parents = repo.git.run("rev-parse", f"{checkout}^@").split()
    # GitHub's test merge. Its first parent is the base as it is now; `base.sha` can be stale.
    if event.name != "pull_request_target" and parents[1:] == [head]:
        return Range(parents[0], head if steps else checkout, merge)
    # The checkout may be the default branch, and judging that would pass anything.
    number = event.get("pull_request", "number") or event.get("number")
    head = _need(fetcher, head, "head", f"refs/pull/{number}/head")
    branch = event.get("pull_request", "base", "ref")
    if branch:
        fetcher.branch(branch)
        for name in (f"refs/remotes/{fetcher.remote}/{branch}", f"refs/heads/{branch}"):
            if repo.objects.resolve(name):
                return Range(name, head, merge)
    return Range(_need(fetcher, event.commit("pull_request", "base", "sha"), "base"), head, merge)


def _push(event: Event, fetcher: Fetcher, checkout: str) -> Push:
    sides = (event.commit("before"), event.commit("after") or checkout)
    pushed = Push(event.get("ref"), *(side if side.strip("0") else "" for side in sides))
    if pushed.after:
        _need(fetcher, pushed.after, "pushed commit", pushed.ref)
    if pushed.before:
        fetcher.commit(pushed.before)  # It may be gone after a forced push, which matters on the default branch only.
    return pushed


def _need(fetcher: Fetcher, commit: str, what: str, *other_names: str) -> str:
    if not commit:
        raise GateError(f"the event does not name its {what}", "run the Action on an event from GitHub")
    if not fetcher.commit(commit, *other_names):
        raise GateError(f"the {what} {commit[:12]} could not be fetched: {fetcher.last_failure}", _CANNOT_FETCH)
    return commit
