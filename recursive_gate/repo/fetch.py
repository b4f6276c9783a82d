"""Fetches the history that a CI checkout lacks."""

from __future__ import annotations

import base64
from collections.abc import Sequence

from recursive_gate.errors import GateError
from recursive_gate.repo.repository import Repository


class Fetcher:
    """Failures are kept, not raised: only the caller knows whether it can do without."""

    def __init__(self, repo: Repository, server: str = "", token: str = "") -> None:
        self._repo = repo
        self.remote = repo.remotes()[0]
        self.last_failure = ""
        self._env = {"GIT_TERMINAL_PROMPT": "0"}
        if token and server:
            # The empty value drops the checkout's own header, which would otherwise be sent twice.
            key = f"http.{server}/.extraheader"
            header = "AUTHORIZATION: basic " + base64.b64encode(f"x-access-token:{token}".encode()).decode()
            self._env |= {"GIT_CONFIG_COUNT": "2", "GIT_CONFIG_KEY_0": key, "GIT_CONFIG_VALUE_0": ""}
            self._env |= {"GIT_CONFIG_KEY_1": key, "GIT_CONFIG_VALUE_1": header}

    @property
    def is_shallow(self) -> bool:
        return bool(self._repo.state_file("shallow", self._repo.common_dir).strip())

    def branch(self, name: str) -> bool:
        return self._fetch(f"+refs/heads/{name}:refs/remotes/{self.remote}/{name}")

    def commit(self, commit: str, *other_names: str) -> bool:
        """Makes sure of one commit, which a server may give only by another name."""
        return any(self._has(commit) or (self._fetch(name) and self._has(commit)) for name in (commit, *other_names))

    def deepen(self, names: Sequence[str]) -> None:
        for name in names:
            if self.is_shallow:
                self._fetch(name)
        if self.is_shallow:
            cause = f"the checkout is shallow, and its history could not be fetched: {self.last_failure}"
            raise GateError(cause, "give actions/checkout `fetch-depth: 0`, and the job `contents: read`")

    def _has(self, commit: str) -> bool:
        return bool(self._repo.git.run("rev-parse", "-q", "--verify", f"{commit}^{{commit}}", accept=(0, 1)))

    def _fetch(self, refspec: str) -> bool:
        options = ["--quiet", "--no-tags", "--no-recurse-submodules", *(["--unshallow"] if self.is_shallow else [])]
        try:
            self._repo.git.run("fetch", *options, "--", self.remote, refspec, env=self._env)
        except GateError as error:
            self.last_failure = error.cause
            return False
        return True
