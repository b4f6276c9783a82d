"""Asks git which added files are deleted files under a new name."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from recursive_gate.files import Delta, File
from recursive_gate.repo.repository import Repository

# A limit is needed because git compares every added file with every deleted file that it could
# not pair by identical content or by name.
RENAME_LIMIT = 5000


class Renames(NamedTuple):
    """The result of rename detection."""

    old_names: dict[str, str]  # Maps each new path to its old path.
    hit_limit: bool = False  # Whether there were too many files for git to compare them all.


def find_renames(repo: Repository, deltas: Iterable[Delta]) -> Renames:
    """Return the renames among these deltas, which may span commits or be uncommitted."""
    deleted = {}
    added = {}
    for delta in deltas:
        if delta.old and not delta.new:
            deleted[delta.path] = delta.old
        elif delta.new and not delta.old:
            added[delta.path] = delta.new
    if not deleted or not added:
        return Renames({})

    old_names = _detect_renames(repo, deleted, added)
    unpaired_added = len(added) - len(old_names)
    unpaired_deleted = len(deleted) - len(old_names)
    return Renames(old_names, hit_limit=unpaired_added * unpaired_deleted > RENAME_LIMIT**2)


def _detect_renames(
    repo: Repository, deleted: dict[str, File], added: dict[str, File]
) -> dict[str, str]:
    """Return the old path for each renamed path.

    No existing trees need differ by just these files, so git is given two temporary ones.
    """
    files = [*deleted.values(), *added.values()]
    blobs = [file.blob for file in files if file.is_regular]
    repo.objects.prefetch(repo.objects.without_unstored(blobs))

    # Imported here, because few commits both add and delete files.
    from recursive_gate.repo.scratch import write_tree

    old_tree = write_tree(repo, deleted, repo.empty_tree)
    new_tree = write_tree(repo, added, repo.empty_tree)
    options = ("-r", "-z", "--name-status", "-M", f"-l{RENAME_LIMIT}", "--diff-filter=R")
    output = repo.git.run("diff-tree", *options, old_tree, new_tree)

    # Each rename has three fields: the status, the old path and the new path.
    fields = output.split("\0")
    old_paths = fields[1::3]
    new_paths = fields[2::3]
    return dict(zip(new_paths, old_paths, strict=True))
