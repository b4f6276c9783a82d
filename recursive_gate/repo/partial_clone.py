"""Fetches the objects that a partial clone lacks, many in one request.

Left to itself, git would make one request for each missing object.
"""

from __future__ import annotations

import contextlib
import re
from collections.abc import Mapping, Sequence

from recursive_gate.errors import GateError
from recursive_gate.repo.git import Git, as_lines

_FETCH_OBJECTS = (
    "-c",
    "fetch.negotiationAlgorithm=noop",
    "fetch",
    "--no-auto-gc",
    "--no-tags",
    "--no-write-fetch-head",
    "--recurse-submodules=no",
    "--filter=blob:none",
    "--stdin",
)
_LIST_PRESENT = ("rev-list", "--objects", "--ignore-missing", "--missing=allow-any", "--stdin")

# Matches the clone filter `tree:0`, and captures the depth from which it omits trees.
_TREE_FILTER = re.compile(r"tree:(\d+)")


class Promisor:
    """The remote that has the objects which a partial clone omitted.

    A full clone has no such remote, and there the methods do nothing.
    """

    def __init__(self, git: Git, settings: Mapping[str, str]) -> None:
        self._git = git
        self._remote = _promisor_remote(settings)

        self._tree_depth: int | None = None  # None if the clone has all its trees.
        clone_filter = settings.get(f"remote.{self._remote}.partialclonefilter", "")
        match = _TREE_FILTER.search(clone_filter)
        if match:
            self._tree_depth = int(match[1])

        # The revisions whose trees have been fetched, and those whose ancestors' trees have too.
        self._fetched: set[str] = set()
        self._fetched_with_ancestors: set[str] = set()

    def fetch_blobs(self, blobs: Sequence[str]) -> None:
        """Fetch those of the blobs that are missing. A single blob is left for git to fetch."""
        if not self._remote or len(blobs) < 2:
            return
        present = set(self._git.run(*_LIST_PRESENT, stdin=as_lines(blobs)).split())
        self._fetch([blob for blob in blobs if blob not in present])

    def fetch_trees(self, revisions: Sequence[str], *, ancestors: bool) -> None:
        """Fetch the missing trees of these revisions, and optionally of all their ancestors."""
        if self._tree_depth is None or not revisions:
            return
        if self._fetched_with_ancestors.issuperset(revisions):
            return
        if not ancestors and self._fetched.issuperset(revisions):
            return

        # A tree arrives with all its subtrees, so it is enough to list the first omitted level.
        depth = self._tree_depth + 1
        options = ["--objects", "--missing=print", "--filter=blob:none", f"--filter=tree:{depth}"]
        self._fetched.update(revisions)
        if ancestors:
            self._fetched_with_ancestors.update(revisions)
        else:
            options.append("--no-walk")
        output = self._git.run(
            "rev-list", *options, "--no-object-names", "--stdin", stdin=as_lines(revisions)
        )
        # git marks each missing object with a question mark.
        self._fetch([line[1:] for line in output.split() if line.startswith("?")])

    def _fetch(self, object_ids: list[str]) -> None:
        if not self._remote or not object_ids:
            return
        # If this fails, reading the object will fail too, and report why.
        with contextlib.suppress(GateError):
            self._git.run(*_FETCH_OBJECTS, "--", self._remote, stdin=as_lines(object_ids))


def _promisor_remote(settings: Mapping[str, str]) -> str | None:
    for key, value in settings.items():
        if key.endswith(".promisor") and value == "true":
            return key.removeprefix("remote.").removesuffix(".promisor")
    return settings.get("extensions.partialclone")
