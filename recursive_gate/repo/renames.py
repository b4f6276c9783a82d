"""Asks git which added files are deleted ones under a new name."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from recursive_gate.files import Delta, File
from recursive_gate.repo.git import encode
from recursive_gate.repo.repository import Repository

# git compares every added file with every deleted one that it could not pair by content or by name.
RENAME_LIMIT = 5000


class Renames(NamedTuple):
    old_names: dict[str, str]  # By the new name.
    cut_short: bool = False


def find_renames(repo: Repository, deltas: Iterable[Delta]) -> Renames:
    """The deltas may span several commits, or hold uncommitted work, so git is given two trees made for them."""
    deltas = list(deltas)
    deleted = {delta.path: delta.old for delta in deltas if delta.old and not delta.new}
    added = {delta.path: delta.new for delta in deltas if delta.new and not delta.old}
    if not deleted or not added:
        return Renames({})
    blobs = [file.blob for file in (*deleted.values(), *added.values()) if file.is_regular]
    repo.objects.prefetch([blob for blob in blobs if blob not in repo.objects.unstored])
    with tempfile.TemporaryDirectory() as scratch:
        env = _writing_only_to(repo, scratch)
        _store_uncommitted(repo, blobs, env)
        trees = []
        for name, files in (("old", deleted), ("new", added)):
            trees.append(_write_tree(repo, files, {**env, "GIT_INDEX_FILE": os.path.join(scratch, name)}))
        options = ("-r", "-z", "--name-status", "-M", f"-l{RENAME_LIMIT}", "--diff-filter=R")
        fields = repo.git.run("diff-tree", *options, *trees, env=env).split("\0")
    old_names = dict(zip(fields[2::3], fields[1::3], strict=True))
    unpaired = (len(added) - len(old_names)) * (len(deleted) - len(old_names))
    return Renames(old_names, unpaired > RENAME_LIMIT**2)


def _writing_only_to(repo: Repository, scratch: str) -> dict[str, str]:
    """A receiving hook has its own variables for the objects of the push."""
    own = os.environ.get("GIT_OBJECT_DIRECTORY") or os.path.join(repo.common_dir, "objects")
    os.mkdir(os.path.join(scratch, "info"))
    with open(os.path.join(scratch, "info", "alternates"), "wb") as file:
        file.write(os.fsencode(os.path.abspath(own)) + b"\n")
    return {"GIT_OBJECT_DIRECTORY": scratch}


def _store_uncommitted(repo: Repository, blobs: list[str], env: Mapping[str, str]) -> None:
    sources = [repo.objects.unstored[blob] for blob in blobs if blob in repo.objects.unstored]
    on_disk = [source for source in sources if isinstance(source, str)]
    for start in range(0, len(on_disk), 100):
        repo.git.run("hash-object", "-w", "--", *on_disk[start : start + 100], env=env)
    for content in sources:
        if isinstance(content, bytes):
            repo.git.run("hash-object", "-w", "--stdin", stdin=content, env=env)


def _write_tree(repo: Repository, files: Mapping[str, File], env: Mapping[str, str]) -> str:
    entries = "".join(f"{file.mode} {file.blob}\t{path}\0" for path, file in files.items() if file.blob.strip("0"))
    repo.git.run("update-index", "--no-split-index", "-z", "--index-info", stdin=encode(entries), env=env)
    return repo.git.run("write-tree", "--missing-ok", env=env).strip()
