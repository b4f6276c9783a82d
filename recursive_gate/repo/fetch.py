"""Fetches the history that a CI checkout lacks."""

from __future__ import annotations

from collections.abc import Sequence

from recursive_gate.errors import GateError
from recursive_gate.repo.repository import Repository

FETCH_REMEDY = "give actions/checkout `fetch-depth: 0`, and the job `contents: read`"


class Fetcher:
    """Fetches branches and commits from the repository's first remote.

    A failed fetch is recorded in `last_failure` rather than raised, because only the caller knows
    whether it can do without the result.
    """

    def __init__(self, repo: Repository) -> None:
        self._repo = repo
        self._fetched_branches: set[str] = set()
        self.remote = repo.remotes()[0]
        self.last_failure = ""

    @property
    def is_shallow(self) -> bool:
        """Whether the clone is shallow now. `Repository.shallow` is not updated by a fetch."""
        return bool(self._repo.read_state_file("shallow", self._repo.common_dir).strip())

    def remote_matches(self, repository: str) -> bool:
        """Return whether the remote's URL ends in this `owner/name`."""
        url = self._repo.git.run("config", f"remote.{self.remote}.url", accept=(0, 1))
        path = url.strip().rstrip("/").removesuffix(".git").replace(":", "/")
        return path.lower().endswith(f"/{repository.lower()}")

    def tracking_ref(self, branch: str) -> str:
        """Return the full name of the remote-tracking ref for a branch."""
        return f"refs/remotes/{self.remote}/{branch}"

    def resolve_commit(self, name: str) -> str:
        """Return the commit that `name` refers to after the fetches so far, or "" if none."""
        arguments = ("rev-parse", "-q", "--verify", f"{name}^{{commit}}")
        return self._repo.git.run(*arguments, accept=(0, 1)).strip()

    def fetch_branch(self, name: str) -> None:
        """Fetch a branch into its tracking ref, unless that has been done already."""
        if name in self._fetched_branches:
            return
        if self._fetch(f"+refs/heads/{name}:{self.tracking_ref(name)}"):
            self._fetched_branches.add(name)

    def fetch_commit(self, commit: str, *other_names: str) -> bool:
        """Fetch a commit if it is missing, and return whether it is present now.

        A server may refuse a request by id, so `other_names` are refs to try next.
        """
        for name in (commit, *other_names):
            if self.resolve_commit(commit):
                return True
            self._fetch(name)
        return bool(self.resolve_commit(commit))

    def deepen(self, names: Sequence[str]) -> None:
        """Fetch each name until the clone is no longer shallow. Raise GateError if it still is."""
        for name in names:
            if self.is_shallow:
                self._fetch(name)
        if self.is_shallow:
            cause = "the checkout is shallow, and its history could not be fetched"
            raise GateError(f"{cause}: {self.last_failure}", FETCH_REMEDY)

    def _fetch(self, refspec: str) -> bool:
        """Run `git fetch`, and return whether it succeeded."""
        options = ["--quiet", "--no-tags", "--no-recurse-submodules"]
        if self.is_shallow:
            options.append("--unshallow")
        try:
            self._repo.git.run("fetch", *options, "--", self.remote, refspec)
        except GateError as error:
            self.last_failure = error.cause
            return False
        return True
