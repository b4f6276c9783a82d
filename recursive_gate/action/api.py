"""GitHub's API, at the addresses that the runner gives."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator
from http.client import HTTPException
from typing import Any, NamedTuple
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from recursive_gate.version import __version__

_SECONDS = 30
_LARGEST_PAGE = 100
_NEXT_PAGE = re.compile(r'<([^>]+)>;\s*rel="next"')
_HEADERS = {
    "Accept": "application/vnd.github+json",
    "Content-Type": "application/json",
    "User-Agent": f"recursive-gate/{__version__}",
}


class ApiError(Exception):
    def __init__(self, cause: str, status: int | None = None) -> None:
        super().__init__(cause)
        self.status = status


class _Answer(NamedTuple):
    content: Any
    links: str


class Api:
    """Paths are relative to the job's repository."""

    def __init__(self, token: str) -> None:
        self._token = token
        self._root = os.environ.get("GITHUB_API_URL", "").rstrip("/")
        self._repository = f"{self._root}/repos/{os.environ.get('GITHUB_REPOSITORY', '')}"

    def call(self, method: str, path: str, fields: dict[str, str] | None = None) -> Any:
        return self._send(method, f"{self._repository}/{path}", fields).content

    def each(self, path: str) -> Iterator[dict[str, Any]]:
        """Every item of a list, a page at a time."""
        url = f"{self._repository}/{path}?per_page={_LARGEST_PAGE}"
        while True:
            page = self._send("GET", url)
            yield from page.content
            link = _NEXT_PAGE.search(page.links)
            if link is None:
                return
            url = link[1]
            if not url.startswith(f"{self._root}/"):
                raise ApiError("the next page of a list is on another server")

    def login(self) -> str:
        """Whom the token acts as. The REST API does not tell that to a job or an app."""
        url = os.environ.get("GITHUB_GRAPHQL_URL", "")
        answer = self._send("POST", url, {"query": "{ viewer { login } }"}).content
        if not answer.get("data"):
            raise ApiError("GitHub did not say whose the token is")
        return str(answer["data"]["viewer"]["login"])

    def _send(self, method: str, url: str, fields: dict[str, str] | None = None) -> _Answer:
        if not url.startswith(("https://", "http://")):
            raise ApiError("the runner gave no address for GitHub's API")
        body = None if fields is None else json.dumps(fields).encode()
        request = Request(url, body, _HEADERS, method=method)
        request.add_unredirected_header("Authorization", f"Bearer {self._token}")
        try:
            with urlopen(request, timeout=_SECONDS) as response:
                return _Answer(json.load(response), response.headers.get("Link", ""))
        except HTTPError as error:
            raise ApiError(f"GitHub answered {error.code} {error.reason}", error.code) from None
        except (OSError, HTTPException, json.JSONDecodeError) as error:
            raise ApiError(f"GitHub's API gave no usable answer: {error}") from None
