"""Keeps the report in one comment on the pull request."""

from __future__ import annotations

from http import HTTPStatus
from typing import Any

from recursive_gate.action.api import Api, ApiError
from recursive_gate.action.events import GitHubEvent
from recursive_gate.errors import GateError

_MARKER = "<!-- recursive-gate: report -->"
_JOB_LOGIN = "github-actions[bot]"
# GitHub's limit is in characters, of which a text never has more than it has bytes.
_LONGEST_COMMENT = 65_536
_CUT = "> This report is too long for a comment. The job's summary has the rest.\n\n"
_NOT_ALLOWED = (HTTPStatus.FORBIDDEN, HTTPStatus.NOT_FOUND)


def keep_comment(event: GitHubEvent, token: str, markdown: str) -> None:
    """Raises GateError if the comment was not written."""
    api = Api(token)
    head = event.commit("pull_request", "head", "sha")
    if _has_moved_on(api, event.number, head):
        cause = f"the pull request has moved on from {head[:7]}"
        raise GateError(cause, "the job for its newest commit writes the comment")
    body = _body(markdown, head)
    try:
        own = _own_comment(api, event.number)
        if own is None:
            api.call("POST", f"issues/{event.number}/comments", {"body": body})
        elif own["body"] != body:
            api.call("PATCH", f"issues/comments/{own['id']}", {"body": body})
    except ApiError as error:
        raise GateError(str(error), _remedy(error, event)) from None


def _has_moved_on(api: Api, number: str, head: str) -> bool:
    """A slow job, or an old one that is run again, must not replace a newer report."""
    try:
        return bool(api.call("GET", f"pulls/{number}")["head"]["sha"] != head)
    except ApiError:
        return False  # The comment names its commit in any case.


def _own_comment(api: Api, number: str) -> dict[str, Any] | None:
    """Anyone can type the marker, and another workflow can quote it."""
    try:
        login = api.login()
    except ApiError:
        login = _JOB_LOGIN
    for comment in api.each(f"issues/{number}/comments"):
        author = comment.get("user") or {}  # A deleted account leaves none.
        if author.get("login") == login and comment["body"].startswith(_MARKER):
            return comment
    return None


def _body(markdown: str, head: str) -> str:
    whole = f"{_MARKER}\n{markdown}\n<sub>For commit {head[:7]}.</sub>"
    if len(whole.encode()) <= _LONGEST_COMMENT:
        return whole
    # The notice goes first, since the cut may leave a code block or a fold open.
    # Only whole lines stay: half a code span would let its text become a mention or a link.
    start = f"{_MARKER}\n<sub>For commit {head[:7]}.</sub>\n\n{_CUT}{markdown}"
    kept, _, _ = start.encode()[:_LONGEST_COMMENT].rpartition(b"\n")
    return kept.decode()


def _remedy(error: ApiError, event: GitHubEvent) -> str:
    if error.status not in _NOT_ALLOWED:
        return "check the input `token`, or run the job again"
    if event.name == "pull_request" and event.fork:
        return "a pull request from a fork gets a token that cannot comment"
    return "give the job the permission `pull-requests: write`"
