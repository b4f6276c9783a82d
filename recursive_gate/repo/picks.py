"""Commits that `git cherry-pick -x` made."""

from __future__ import annotations

import re
from collections.abc import Sequence

from recursive_gate.repo.repository import Repository

_NOTE = "(cherry picked from commit "
_SOURCE = re.compile(rf"{re.escape(_NOTE)}([0-9a-f]{{40,64}})\)")


def sources_of_picks(repo: Repository, tips: Sequence[str], without: str | None) -> dict[str, list[str]]:
    """For each such commit that `tips` reach and `without` does not, the commits that its message names."""
    revisions = [*tips, *([f"^{without}"] if without else [])]
    options = ("--fixed-strings", f"--grep={_NOTE}", "--format=%x00%H %B")
    entries = repo.git.run("rev-list", *options, *revisions, "--").split("\0")[1:]
    return {entry.partition(" ")[0]: _SOURCE.findall(entry) for entry in entries}


def sources_of_pending_pick(repo: Repository) -> list[str]:
    """A pick that stopped at a conflict has its message waiting."""
    return _SOURCE.findall(repo.state_file("MERGE_MSG"))
