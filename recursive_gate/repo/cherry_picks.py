"""Finds the source commits that `git cherry-pick -x` names in a commit message."""

from __future__ import annotations

import re
from collections.abc import Sequence

from recursive_gate.repo.repository import Repository

_NOTE_PREFIX = "(cherry picked from commit "
# Matches `(cherry picked from commit <full id>)`, and captures the id.
_NOTE = re.compile(re.escape(_NOTE_PREFIX) + r"([0-9a-f]{40,64})\)")


def cherry_pick_sources(
    repo: Repository, tips: Sequence[str], without: str | None
) -> dict[str, list[str]]:
    """Return the source commits of each cherry-pick in the range `without..tips`."""
    revisions = list(tips)
    if without:
        revisions.append(f"^{without}")
    options = ("--fixed-strings", f"--grep={_NOTE_PREFIX}", "--format=%x00%H %B")
    output = repo.git.run("rev-list", *options, *revisions, "--")

    sources = {}
    for entry in output.split("\0")[1:]:
        commit, _, message = entry.partition(" ")
        sources[commit] = _NOTE.findall(message)
    return sources


def pending_cherry_pick_sources(repo: Repository) -> list[str]:
    """Return the source commits of a cherry-pick that has stopped at a conflict."""
    return _NOTE.findall(repo.read_state_file("MERGE_MSG"))
