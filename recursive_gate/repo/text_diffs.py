"""Compares the contents of files line by line, whether or not they are committed."""

from __future__ import annotations

import re
import tempfile
from collections.abc import Iterable
from pathlib import Path

from recursive_gate.repo.repository import Repository

# Approvers sign a digest of these diffs, so none of the user's git settings may affect them.
_OPTIONS = (
    "--no-index",
    "--text",
    "--no-color",
    "--no-ext-diff",
    "--no-textconv",
    "--no-renames",
    "--no-relative",
    "--unified=3",
    "--diff-algorithm=myers",
    "--indent-heuristic",
)
# Matches `diff --git a/tmp/x/a/7 b/tmp/x/b/7`, and captures the 7. git may quote the paths.
_FILE_HEADER = re.compile(r'^diff --git .*/(\d+)"?\n', re.MULTILINE)


def diff_texts(
    repo: Repository, pairs: Iterable[tuple[bytes, bytes] | None]
) -> list[list[str] | None]:
    """Return the lines of a unified diff for each pair of old and new content.

    The lines start at the first `@@`. Equal contents give an empty list, and None in place of a
    pair gives None. One git process compares all the pairs.
    """
    diffs: list[list[str] | None] = []
    with tempfile.TemporaryDirectory() as scratch:
        old_folder = Path(scratch, "a")
        new_folder = Path(scratch, "b")
        old_folder.mkdir()
        new_folder.mkdir()
        for index, pair in enumerate(pairs):
            if pair is None:
                diffs.append(None)
                continue
            old, new = pair
            (old_folder / str(index)).write_bytes(old)
            (new_folder / str(index)).write_bytes(new)
            diffs.append([])
        folders = (str(old_folder), str(new_folder))
        patch = repo.git.run("diff", *_OPTIONS, "--", *folders, accept=(0, 1))

    parts = _FILE_HEADER.split(patch)
    for file_name, section in zip(parts[1::2], parts[2::2], strict=True):
        first_hunk = section.index("\n@@") + 1
        diffs[int(file_name)] = section[first_hunk:].removesuffix("\n").split("\n")
    return diffs
