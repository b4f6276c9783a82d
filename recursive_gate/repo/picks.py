"""Commits that `git cherry-pick -x` made, and the lines that a commit changes."""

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


def changed_lines(repo: Repository, commit: str) -> dict[str, list[str]]:
    """For each file, what the commit adds and removes, without the lines around it or their numbers."""
    found = repo.objects.commit(commit)
    changed = {}
    for path, patch in repo.diffs.patches(repo.tree_of(found.first_parent), found.tree).items():
        header, _, hunks = patch.partition("\n@@")
        lines = [line for line in header.split("\n") if " mode " in line]
        if hunks:
            lines += [line for line in hunks.split("\n") if line.startswith(("+", "-"))]
        else:
            lines.append(header)  # A binary file's names its blobs.
        changed[path] = lines
    return changed
