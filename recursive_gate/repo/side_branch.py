"""Commits to a branch that is not checked out, without touching the working tree or the index."""

from __future__ import annotations

import os
import tempfile

from recursive_gate.files import REGULAR
from recursive_gate.repo.repository import Repository


def is_valid_name(repo: Repository, branch: str) -> bool:
    """Return whether git accepts this as the name of a branch."""
    ref = f"refs/heads/{branch}"
    return bool(repo.git.run("check-ref-format", "--normalize", ref, accept=(0, 1)))


def commit_file(
    repo: Repository, branch: str, parent: str, path: str, content: bytes, message: str
) -> None:
    """Commit one file on top of `parent`, and create or move `branch` to point at the commit."""
    tree = _tree_with_file(repo, parent, path, content)
    encoded_message = message.encode(errors="replace")
    commit = repo.git.run("commit-tree", "-p", parent, tree, stdin=encoded_message).strip()
    repo.git.run("branch", "--force", "--", branch, commit)


def _tree_with_file(repo: Repository, commit: str, path: str, content: bytes) -> str:
    blob = repo.git.run("hash-object", "-w", "--path", path, "--stdin", stdin=content).strip()
    with tempfile.TemporaryDirectory() as scratch:
        env = {"GIT_INDEX_FILE": os.path.join(scratch, "index")}
        repo.git.run("read-tree", commit, env=env)
        repo.git.run("update-index", "--add", "--cacheinfo", f"{REGULAR},{blob},{path}", env=env)
        # A partial clone may lack the other files' blobs.
        return repo.git.run("write-tree", "--missing-ok", env=env).strip()
