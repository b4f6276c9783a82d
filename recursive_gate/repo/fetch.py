"""Fetches the history that a CI checkout lacks."""

from __future__ import annotations

from collections.abc import Sequence

from recursive_gate.errors import GateError
from recursive_gate.repo.repository import Repository

CANNOT_FETCH = "give actions/checkout `fetch-depth: 0`, and the job `contents: read`"


class Fetcher:
    """Failures are kept, not raised: only the caller knows whether it can do without."""

    def __init__(self, repo: Repository) -> None:
        self._repo = repo
        self._fetched: set[str] = set()
        self.remote = repo.remotes()[0]
        self.last_failure = ""

    @property
    def is_shallow(self) -> bool:
        return bool(self._repo.state_file("shallow", self._repo.common_dir).strip())

    def is_from(self, repository: str) -> bool:
        """Whether the remote's address ends in this `owner/name`."""
        url = self._repo.git.run("config", f"remote.{self.remote}.url", accept=(0, 1))
        path = url.strip().rstrip("/").removesuffix(".git").replace(":", "/")
        return path.lower().endswith(f"/{repository.lower()}")

    def tracking_ref(self, branch: str) -> str:
        return f"refs/remotes/{self.remote}/{branch}"

    def find(self, name: str) -> str:
        """The commit that `name` means after the fetches so far; empty if there is none."""
        arguments = ("rev-parse", "-q", "--verify", f"{name}^{{commit}}")
        return self._repo.git.run(*arguments, accept=(0, 1)).strip()

    def branch(self, name: str) -> None:
        if name not in self._fetched and self._fetch(f"+refs/heads/{name}:{self.tracking_ref(name)}"):
            self._fetched.add(name)

    def commit(self, commit: str, *other_names: str) -> bool:
        """Makes sure of one commit, which a server may give only by another name."""
        for name in (commit, *other_names):
            if self.find(commit):
                return True
            self._fetch(name)
        return bool(self.find(commit))

    def deepen(self, names: Sequence[str]) -> None:
        for name in names:
            if self.is_shallow:
                self._fetch(name)
        if self.is_shallow:
            cause = f"the checkout is shallow, and its history could not be fetched: {self.last_failure}"
            raise GateError(cause, CANNOT_FETCH)

    def _fetch(self, refspec: str) -> bool:
        options = ["--quiet", "--no-tags", "--no-recurse-submodules"]
        if self.is_shallow:
            options.append("--unshallow")
        try:
            self._repo.git.run("fetch", *options, "--", self.remote, refspec)
        except GateError as error:
            self.last_failure = error.cause
            return False
        return True
