"""Asks git which added files are deleted files under a new name."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from recursive_gate.files import Delta, File
from recursive_gate.repo.git import encode
from recursive_gate.repo.repository import Repository
from recursive_gate.repo.scratch_objects import create_object_directory, write_unstored_blobs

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

    with tempfile.TemporaryDirectory() as scratch:
        env = create_object_directory(repo, scratch)
        write_unstored_blobs(repo, blobs, env)
        old_tree = _write_tree(repo, deleted, os.path.join(scratch, "old"), env)
        new_tree = _write_tree(repo, added, os.path.join(scratch, "new"), env)
        options = ("-r", "-z", "--name-status", "-M", f"-l{RENAME_LIMIT}", "--diff-filter=R")
        output = repo.git.run("diff-tree", *options, old_tree, new_tree, env=env)

    # Each rename has three fields: the status, the old path and the new path.
    fields = output.split("\0")
    old_paths = fields[1::3]
    new_paths = fields[2::3]
    return dict(zip(new_paths, old_paths, strict=True))


def _write_tree(
    repo: Repository, files: Mapping[str, File], index_file: str, env: Mapping[str, str]
) -> str:
    """Write a tree of these files through a temporary index, and return its id."""
    entries = []
    for path, file in files.items():
        if file.blob.strip("0"):  # An uncommitted submodule has an id of zeros.
            entries.append(f"{file.mode} {file.blob}\t{path}\0")

    env = {**env, "GIT_INDEX_FILE": index_file}
    stdin = encode("".join(entries))
    repo.git.run("update-index", "--no-split-index", "-z", "--index-info", stdin=stdin, env=env)
    return repo.git.run("write-tree", "--missing-ok", env=env).strip()
