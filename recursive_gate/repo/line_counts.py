"""Asks git how many lines differ between versions of files, committed or not."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from recursive_gate.files import REGULAR, SUBMODULE, File
from recursive_gate.repo.git import WITHOUT_INDEX, Command, as_lines
from recursive_gate.repo.repository import Repository
from recursive_gate.repo.scratch import write_unstored_blobs, writing_env

# The old and the new version of a file. Either is None if the file does not exist then.
Versions = tuple[File | None, File | None]

_NUMSTAT = ("diff-tree", "--numstat", "--no-renames", "--no-ext-diff", "--no-textconv")
# What git prints in place of a count for a binary file.
_BINARY = "-"


class LineCounts(NamedTuple):
    """Both are None for a binary file or a submodule."""

    added: int | None
    removed: int | None


class LineCounter:
    """Has git count the changed lines of many files, while the caller does other work.

    No existing trees need differ by just these versions, so git is given two temporary ones, in
    which each file is named by its position.
    """

    def __init__(self, repo: Repository, files: Sequence[Versions]) -> None:
        self._counts = []
        old_blobs = {}
        new_blobs = {}
        for position, (old, new) in enumerate(files):
            if any(file and file.mode == SUBMODULE for file in (old, new)):
                self._counts.append(LineCounts(None, None))
                continue
            self._counts.append(LineCounts(0, 0))
            if old:
                old_blobs[position] = old.blob
            if new:
                new_blobs[position] = new.blob

        self._numstat = None
        if old_blobs != new_blobs:
            self._numstat = _start_numstat(repo, old_blobs, new_blobs)

    def wait(self) -> list[LineCounts]:
        """Return the counts for each file, in order. Call this only once."""
        if self._numstat is None:
            return self._counts
        for line in self._numstat.output().splitlines():
            added, removed, name = line.split("\t")
            if added == _BINARY:
                self._counts[int(name)] = LineCounts(None, None)
            else:
                self._counts[int(name)] = LineCounts(int(added), int(removed))
        return self._counts


def _start_numstat(
    repo: Repository, old_blobs: dict[int, str], new_blobs: dict[int, str]
) -> Command:
    blobs = [*old_blobs.values(), *new_blobs.values()]
    repo.objects.prefetch(repo.objects.without_unstored(blobs))

    # In the input of `mktree --batch`, an empty line ends a tree.
    entries = []
    for side in (old_blobs, new_blobs):
        entries += [f"{REGULAR} blob {blob}\t{position}" for position, blob in side.items()]
        entries.append("")

    write_unstored_blobs(repo, blobs)
    stdin = as_lines(entries)
    trees = repo.git.run("mktree", "--batch", "--missing", stdin=stdin, env=writing_env(repo))
    return repo.git.run_in_background(*_NUMSTAT, *trees.split(), env=WITHOUT_INDEX)
