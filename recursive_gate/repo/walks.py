"""Has git search history for the commits that touch some paths.

That costs far less than diffing every commit ourselves.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import NamedTuple

from recursive_gate.repo.git import LITERAL_PATHS, Git, as_lines
from recursive_gate.repo.partial_clone import Promisor

_PARENTS_FIRST = ("--topo-order", "--reverse")

# A walk reads each tree once, so git's large caches only cost memory: 170 MB in place of 50.
_SMALL_CACHES = (
    *("-c", "core.deltaBaseCacheLimit=16m"),
    *("-c", "core.packedGitWindowSize=1m"),
    *("-c", "core.packedGitLimit=16m"),
)


class Search(NamedTuple):
    """The part of history that starts at the first commit to touch some paths.

    If only C and E touch the paths in the history A - B - C - D - E, then `matches` has C and E,
    `boundary` has B, and `parents` has entries for C, D and E.
    """

    # Every commit that differs from a parent within the paths, and maybe others. Parents first.
    matches: list[str]
    # Commits that have no match among themselves or their ancestors.
    boundary: tuple[str, ...]
    # The parents of every commit that is not reachable from the boundary. Parents first.
    parents: dict[str, list[str]]


class Walks:
    """Runs history walks that are limited to paths, and caches the searches in memory."""

    def __init__(self, git: Git, promisor: Promisor) -> None:
        self._git = git
        self._promisor = promisor
        self._searches: list[tuple[frozenset[str], frozenset[str], Search]] = []

    def search(self, tips: Sequence[str], paths: frozenset[str]) -> Search:
        """Return the history of `tips`, from the first commit that touches `paths`.

        An earlier search of the same tips is reused if it covered at least these paths.
        """
        tip_set = frozenset(tips)
        for searched_tips, searched_paths, search in self._searches:
            if searched_tips == tip_set and searched_paths >= paths:
                return search

        search = self._run_search(tips, paths)
        self._searches.append((tip_set, paths, search))
        return search

    def commits_touching(
        self, options: Sequence[str], tips: Sequence[str], paths: Collection[str]
    ) -> list[str]:
        """Return the commit ids that `git rev-list OPTIONS TIPS -- PATHS` prints."""
        self._promisor.fetch_trees(tips, ancestors=True)

        # A command line is too short for many paths, so they go to standard input. The exception
        # is a path that might not survive as a line, such as one that contains a newline.
        stdin_paths = set()
        argument_paths = []
        for path in paths:
            if path.isprintable():
                stdin_paths.add(path)
            else:
                argument_paths.append(path)

        arguments = [*options, *tips, "--stdin", "--", *argument_paths]
        stdin = as_lines(["--", *stdin_paths])
        output = self._git.run(
            *_SMALL_CACHES, "rev-list", *arguments, stdin=stdin, env=LITERAL_PATHS
        )
        return output.split()

    def _run_search(self, tips: Sequence[str], paths: frozenset[str]) -> Search:
        matches = self.commits_touching(["--full-history", *_PARENTS_FIRST], tips, paths)
        if not matches:
            return Search(matches, boundary=tuple(tips), parents={})

        # A walk that is limited to paths does not report true parents, so they need a second walk.
        first_match = matches[0]
        revisions = [*tips, "--not", f"{first_match}^@"]
        output = self._git.run("rev-list", *_PARENTS_FIRST, "--parents", *revisions, "--")
        parents = {}
        for line in output.splitlines():
            commit, *commit_parents = line.split()
            parents[commit] = commit_parents
        return Search(matches, boundary=tuple(parents[first_match]), parents=parents)
