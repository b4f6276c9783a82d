"""Keeps the report in one comment on the pull request."""

from __future__ import annotations

import time
from http import HTTPStatus
from typing import Any

from recursive_gate.action.api import ApiError, GitHubClient, RateLimitError
from recursive_gate.action.events import GitHubEvent
from recursive_gate.errors import GateError

_MARKER = "<!-- recursive-gate: report -->"
_DEFAULT_LOGIN = "github-actions[bot]"
# GitHub's limit is in characters. A text never has more of those than it has bytes.
_MAX_COMMENT_BYTES = 65_536
_TRUNCATION_NOTICE = "> This report is too long for a comment. The job's summary has the rest."
_PERMISSION_STATUSES = (HTTPStatus.FORBIDDEN, HTTPStatus.NOT_FOUND)
# The verdict waits for the comment, so a rate limit may hold it up only briefly.
_MAX_ATTEMPTS = 3
_MAX_WAIT_SECONDS = 60


def update_comment(event: GitHubEvent, token: str, markdown: str) -> None:
    """Create or update the gate's comment. Raise `GateError` if it was not written."""
    client = GitHubClient(token)
    body = _comment_body(markdown, event.commit("pull_request", "head", "sha"))

    # Each attempt starts over, because a newer job may have finished during the wait.
    for attempt in range(1, _MAX_ATTEMPTS + 1):
        try:
            _write_comment(client, event, body)
            return
        except RateLimitError as error:
            if attempt == _MAX_ATTEMPTS or error.wait_seconds > _MAX_WAIT_SECONDS:
                raise GateError(str(error), "run the job again later") from None
            time.sleep(error.wait_seconds)
        except ApiError as error:
            raise GateError(str(error), _remedy(error, event)) from None


def _write_comment(client: GitHubClient, event: GitHubEvent, body: str) -> None:
    existing = _find_existing_comment(client, event.number)
    _require_current_event(client, event)
    if existing is None:
        client.request("POST", f"issues/{event.number}/comments", {"body": body})
    elif existing["body"] != body:
        client.request("PATCH", f"issues/comments/{existing['id']}", {"body": body})


def _require_current_event(client: GitHubClient, event: GitHubEvent) -> None:
    """Raise `GateError` if the pull request is no longer as this job judged it.

    A slow job, or an old one that is run again, must not replace a newer report.
    """
    head = event.commit("pull_request", "head", "sha")
    base = event.get("pull_request", "base", "ref")
    was_draft = bool(event.get("pull_request", "draft"))
    try:
        pull_request = client.request("GET", f"pulls/{event.number}")
    except ApiError:
        # A draft passes more easily, so its report could hide a failure of the very same commit.
        if was_draft:
            raise
        # Any other is safe to write, because the comment names its commit.
        return

    if pull_request["head"]["sha"] != head:
        cause = f"the pull request has moved on from {head[:7]}"
    elif pull_request["base"]["ref"] != base:
        cause = f"the pull request's base is no longer {base}"
    elif was_draft and not pull_request.get("draft"):
        cause = "this job judged a draft, and the pull request is now ready for review"
    else:
        return
    raise GateError(cause, "its newest job writes the comment")


def _find_existing_comment(client: GitHubClient, number: str) -> dict[str, Any] | None:
    """Return the comment that an earlier job wrote.

    The marker alone is not enough: anyone can type it, and another workflow can quote it.
    """
    try:
        login = client.viewer_login()
    except ApiError:
        login = _DEFAULT_LOGIN

    for comment in client.paginate(f"issues/{number}/comments"):
        # The comment of a deleted account has no user.
        author = comment.get("user") or {}
        if author.get("login") == login and comment["body"].startswith(_MARKER):
            return comment
    return None


def _comment_body(markdown: str, head: str) -> str:
    commit_line = f"<sub>For commit {head[:7]}.</sub>"
    body = f"{_MARKER}\n{markdown}\n{commit_line}"
    if len(body.encode()) <= _MAX_COMMENT_BYTES:
        return body

    # The notice goes first, since the cut may leave a code block or a <details> element open.
    body = f"{_MARKER}\n{commit_line}\n\n{_TRUNCATION_NOTICE}\n\n{markdown}"
    # Keep only whole lines. Half a code span would let its text become a mention or a link.
    whole_lines, _, _ = body.encode()[:_MAX_COMMENT_BYTES].rpartition(b"\n")
    return whole_lines.decode()


def _remedy(error: ApiError, event: GitHubEvent) -> str:
    if error.status not in _PERMISSION_STATUSES:
        return "check the input `token`, or run the job again"
    if event.name == "pull_request" and event.fork:
        return "a pull request from a fork gets a token that cannot comment"
    return "give the job the permission `pull-requests: write`"
