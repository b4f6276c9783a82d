"""Has git search history for the commits that touch some paths, which costs far less than diffing each."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import NamedTuple

from recursive_gate.repo.git import LITERAL_PATHS, Git, as_lines
from recursive_gate.repo.partial import Promisor

_PARENTS_FIRST = ("--topo-order", "--reverse")


class Search(NamedTuple):
    found: list[str]  # Every commit that differs from a parent within the paths, and maybe others; parents first.
    before: tuple[str, ...]  # Commits that reach none of those.
    parents: dict[str, list[str]]  # Of every commit that `before` does not reach; parents first.


class Walks:
    def __init__(self, git: Git, promisor: Promisor) -> None:
        self._git = git
        self._promisor = promisor
        self._searches: list[tuple[frozenset[str], frozenset[str], Search]] = []

    def search(self, tips: Sequence[str], paths: frozenset[str]) -> Search:
        """The history of `tips` from the first commit that touches `paths`."""
        for known_tips, known_paths, search in self._searches:
            if known_tips == frozenset(tips) and known_paths >= paths:
                return search
        found = self.touching(["--full-history", *_PARENTS_FIRST], tips, paths)
        search = Search(found, tuple(tips), {})
        if found:
            # A walk that is limited to paths does not tell true parents, so that takes a second.
            listing = self._git.run("rev-list", *_PARENTS_FIRST, "--parents", *tips, "--not", f"{found[0]}^@", "--")
            parents = {ids[0]: ids[1:] for ids in map(str.split, listing.splitlines())}
            search = Search(found, tuple(parents[found[0]]), parents)
        self._searches.append((frozenset(tips), paths, search))
        return search

    def touching(self, options: Sequence[str], tips: Sequence[str], paths: Collection[str]) -> list[str]:
        """What `git rev-list` names with these options."""
        self._promisor.fetch_trees(tips, ancestors=True)
        # A command line is too short for many paths, and a line cannot hold every name.
        plain = {path for path in paths if path.isprintable()}
        arguments = [*options, *tips, "--stdin", "--", *(path for path in paths if path not in plain)]
        return self._git.run("rev-list", *arguments, stdin=as_lines(["--", *plain]), env=LITERAL_PATHS).split()
