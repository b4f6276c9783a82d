"""Keeps the report in one comment on the pull request."""

from __future__ import annotations

from http import HTTPStatus
from typing import Any

from recursive_gate.action.api import ApiError, GitHubClient
from recursive_gate.action.events import GitHubEvent
from recursive_gate.errors import GateError

_MARKER = "<!-- recursive-gate: report -->"
_DEFAULT_LOGIN = "github-actions[bot]"
# GitHub's limit is in characters. A text never has more of those than it has bytes.
_MAX_COMMENT_BYTES = 65_536
_TRUNCATION_NOTICE = "> This report is too long for a comment. The job's summary has the rest."
_PERMISSION_STATUSES = (HTTPStatus.FORBIDDEN, HTTPStatus.NOT_FOUND)


def update_comment(event: GitHubEvent, token: str, markdown: str) -> None:
    """Create or update the gate's comment. Raise `GateError` if it was not written."""
    client = GitHubClient(token)
    head = event.commit("pull_request", "head", "sha")

    # A slow job, or an old one that is run again, must not replace a newer report.
    if _is_outdated(client, event.number, head):
        raise GateError(
            f"the pull request has moved on from {head[:7]}",
            "the job for its newest commit writes the comment",
        )

    body = _comment_body(markdown, head)
    try:
        existing = _find_existing_comment(client, event.number)
        if existing is None:
            client.request("POST", f"issues/{event.number}/comments", {"body": body})
        elif existing["body"] != body:
            client.request("PATCH", f"issues/comments/{existing['id']}", {"body": body})
    except ApiError as error:
        raise GateError(str(error), _remedy(error, event)) from None


def _is_outdated(client: GitHubClient, number: str, head: str) -> bool:
    """Return whether the pull request is known to have another head by now."""
    try:
        pull_request = client.request("GET", f"pulls/{number}")
    except ApiError:
        # It is safe to go ahead, because the comment names its commit.
        return False
    return bool(pull_request["head"]["sha"] != head)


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
