"""Fetches what a partial clone lacks in one request. Left to itself, git makes one for each object."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Mapping, Sequence

from recursive_gate.errors import GateError
from recursive_gate.repo.git import Git, as_lines

_FETCH = (
    "-c", "fetch.negotiationAlgorithm=noop", "fetch", "--no-auto-gc", "--no-tags", "--no-write-fetch-head",
    "--recurse-submodules=no", "--filter=blob:none", "--stdin",
)  # fmt: skip


class Promisor:
    """The remote that holds what the clone left out. In a full clone there is none, and nothing is done."""

    def __init__(self, git: Git, settings: Mapping[str, str]) -> None:
        self._git = git
        marked = [key for key, value in settings.items() if key.endswith(".promisor") and value == "true"]
        self._remote = settings.get("extensions.partialclone")
        if marked:
            self._remote = marked[0].removeprefix("remote.").removesuffix(".promisor")
        left_out = re.search(r"tree:(\d+)", settings.get(f"remote.{self._remote}.partialclonefilter", ""))
        self._tree_depth = int(left_out[1]) if left_out else None
        self._with_trees: set[str] = set()
        self._with_all_trees: set[str] = set()  # Their ancestors' too.

    def fetch_blobs(self, blobs: Sequence[str]) -> None:
        if not self._remote or len(blobs) < 2:
            return
        listing = ("rev-list", "--objects", "--ignore-missing", "--missing=allow-any", "--stdin")
        present = set(self._git.run(*listing, stdin=as_lines(blobs)).split())
        self._fetch([blob for blob in blobs if blob not in present])

    def fetch_trees(self, revisions: Sequence[str], *, ancestors: bool) -> None:
        if self._tree_depth is None or not revisions:
            return
        fetched = self._with_all_trees if ancestors else self._with_trees
        if fetched.issuperset(revisions):
            return
        fetched.update(revisions)
        self._with_trees.update(revisions)
        # A tree comes with all that are beneath it, so the first level that the clone left out is enough.
        options = ["--objects", "--missing=print", "--filter=blob:none", f"--filter=tree:{self._tree_depth + 1}"]
        if not ancestors:
            options.append("--no-walk")
        listing = self._git.run("rev-list", *options, "--no-object-names", "--stdin", stdin=as_lines(revisions))
        self._fetch([line[1:] for line in listing.split() if line.startswith("?")])

    def _fetch(self, missing: list[str]) -> None:
        if self._remote and missing:
            # If this fails, reading the object fails too, and says why.
            with contextlib.suppress(GateError):
                self._git.run(*_FETCH, "--", self._remote, stdin=as_lines(missing))
