"""A small client for GitHub's API, at the addresses that the runner gives."""

from __future__ import annotations

import json
import os
import re
import time
from collections.abc import Iterator
from email.message import Message
from http import HTTPStatus
from http.client import HTTPException
from typing import Any, NamedTuple
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from recursive_gate.version import __version__

_TIMEOUT_SECONDS = 30
# GitHub asks for this wait after a rate limit that names none.
_DEFAULT_WAIT_SECONDS = 60
_MAX_PAGE_SIZE = 100
# In a Link header: <https://api.github.com/...?page=2>; rel="next"
_NEXT_PAGE = re.compile(r'<(?P<url>[^>]+)>;\s*rel="next"')
_HEADERS = {
    "Accept": "application/vnd.github+json",
    "Content-Type": "application/json",
    "User-Agent": f"recursive-gate/{__version__}",
}


class ApiError(Exception):
    """A request failed. `status` is the HTTP status, if GitHub answered with an error."""

    def __init__(self, cause: str, status: int | None = None) -> None:
        super().__init__(cause)
        self.status = status


class RateLimitError(Exception):
    """GitHub refused a request because of a rate limit, which lifts after `wait_seconds`."""

    def __init__(self, wait_seconds: int) -> None:
        super().__init__(f"GitHub's rate limit was reached, and lifts in {wait_seconds} s")
        self.wait_seconds = wait_seconds


class _ApiResponse(NamedTuple):
    """A response's decoded JSON, and its headers."""

    content: Any
    headers: Message


class GitHubClient:
    """Sends requests about the job's repository. Paths are relative to that, as in `pulls/7`."""

    def __init__(self, token: str) -> None:
        self._token = token
        self._api_url = os.environ.get("GITHUB_API_URL", "").rstrip("/")
        repository = os.environ.get("GITHUB_REPOSITORY", "")
        self._repository_url = f"{self._api_url}/repos/{repository}"

    def request(self, method: str, path: str, fields: dict[str, str] | None = None) -> Any:
        """Send one request, and return the decoded response."""
        return self._send(method, f"{self._repository_url}/{path}", fields).content

    def paginate(self, path: str) -> Iterator[dict[str, Any]]:
        """Yield every item of a list, fetching each page when it is needed."""
        url = f"{self._repository_url}/{path}?per_page={_MAX_PAGE_SIZE}"
        while True:
            page = self._send("GET", url)
            yield from page.content

            next_page = _NEXT_PAGE.search(page.headers.get("Link", ""))
            if next_page is None:
                return
            url = next_page["url"]
            # Every request carries the token, which must not go to any other server.
            if not url.startswith(f"{self._api_url}/"):
                raise ApiError("the next page of a list is on another server")

    def viewer_login(self) -> str:
        """Return the account that the token acts as."""
        try:
            # GitHub's REST API does not tell that to a job or an app.
            return self._login_from_graphql()
        except ApiError:
            # Gitea has no GraphQL.
            return str(self._send("GET", f"{self._api_url}/user").content["login"])

    def _login_from_graphql(self) -> str:
        url = os.environ.get("GITHUB_GRAPHQL_URL", "")
        response = self._send("POST", url, {"query": "{ viewer { login } }"})
        if response.content.get("data"):
            return str(response.content["data"]["viewer"]["login"])

        # GraphQL reports its rate limit with the status 200.
        if _announces_wait(response.headers):
            raise RateLimitError(_seconds_to_wait(response.headers))
        raise ApiError("GitHub did not say whose the token is")

    def _send(self, method: str, url: str, fields: dict[str, str] | None = None) -> _ApiResponse:
        if not url.startswith(("https://", "http://")):
            raise ApiError("the runner gave no address for GitHub's API")

        body = None
        if fields is not None:
            body = json.dumps(fields).encode()
        request = Request(url, body, _HEADERS, method=method)
        request.add_unredirected_header("Authorization", f"Bearer {self._token}")

        try:
            with urlopen(request, timeout=_TIMEOUT_SECONDS) as response:
                return _ApiResponse(json.load(response), response.headers)
        except HTTPError as error:
            if _is_rate_limit(error):
                raise RateLimitError(_seconds_to_wait(error.headers)) from None
            raise ApiError(f"GitHub answered {error.code} {error.reason}", error.code) from None
        except (OSError, HTTPException, json.JSONDecodeError) as error:
            raise ApiError(f"GitHub's API gave no usable answer: {error}") from None


def _is_rate_limit(error: HTTPError) -> bool:
    """Return whether a refusal is a rate limit. A lack of permission is a 403 too."""
    if error.code == HTTPStatus.TOO_MANY_REQUESTS:
        return True
    if error.code != HTTPStatus.FORBIDDEN:
        return False
    return _announces_wait(error.headers) or b"rate limit" in error.read().lower()


def _announces_wait(headers: Message) -> bool:
    return "Retry-After" in headers or headers.get("X-RateLimit-Remaining") == "0"


def _seconds_to_wait(headers: Message) -> int:
    retry_after = headers.get("Retry-After", "")
    if retry_after.isdecimal():
        return int(retry_after)

    reset_time = headers.get("X-RateLimit-Reset", "")
    if headers.get("X-RateLimit-Remaining") == "0" and reset_time.isdecimal():
        return max(int(reset_time) - int(time.time()), 0)
    return _DEFAULT_WAIT_SECONDS
