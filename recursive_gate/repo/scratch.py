"""Writes objects to a temporary folder, so that a check leaves none in the user's repository."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Iterable, Mapping

from recursive_gate.files import File
from recursive_gate.repo.git import encode
from recursive_gate.repo.repository import Repository

_PATHS_PER_COMMAND = 100

# git refuses to make a commit without these, and the user may have set none.
_IDENTITY = {
    "GIT_AUTHOR_NAME": "recursive-gate",
    "GIT_AUTHOR_EMAIL": "recursive-gate@example.invalid",
    "GIT_COMMITTER_NAME": "recursive-gate",
    "GIT_COMMITTER_EMAIL": "recursive-gate@example.invalid",
}


def writing_env(repo: Repository) -> dict[str, str]:
    """Return an environment in which git reads all objects, and writes to the temporary folder.

    Until the repository is closed, every other git command can read what is written there.
    """
    if repo.scratch is None:
        repo.scratch = tempfile.TemporaryDirectory(prefix="recursive-gate-")
        # In a pre-receive hook, this variable points at the objects of the push.
        objects = os.environ.get("GIT_OBJECT_DIRECTORY") or os.path.join(repo.common_dir, "objects")
        os.mkdir(os.path.join(repo.scratch.name, "info"))
        with open(os.path.join(repo.scratch.name, "info", "alternates"), "wb") as file:
            file.write(os.fsencode(os.path.abspath(objects)) + b"\n")

        # The processes that are running do not know the folder. They start again when needed.
        repo.git.add_object_directory(repo.scratch.name)
        repo.objects.close()
        repo.diffs.close()
    return {"GIT_OBJECT_DIRECTORY": repo.scratch.name}


def write_tree(repo: Repository, files: Mapping[str, File | None], start: str) -> str:
    """Write the tree `start` with these files set, and return its id. None deletes a file."""
    env = writing_env(repo)
    write_unstored_blobs(repo, [file.blob for file in files.values() if file])

    entries = []
    for path, file in files.items():
        if file is None:
            entries.append(f"0 {repo.empty_tree}\t{path}\0")  # The mode 0 removes an entry.
        elif file.blob.strip("0"):  # An uncommitted submodule has an id of zeros.
            entries.append(f"{file.mode} {file.blob}\t{path}\0")

    with tempfile.TemporaryDirectory() as folder:
        env["GIT_INDEX_FILE"] = os.path.join(folder, "index")
        # A split index would keep a part of itself in the user's repository.
        plain_index = ("-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false")
        if start != repo.empty_tree:
            repo.git.run(*plain_index, "read-tree", start, env=env)
        stdin = encode("".join(entries))
        repo.git.run(*plain_index, "update-index", "-z", "--index-info", stdin=stdin, env=env)
        return repo.git.run(*plain_index, "write-tree", "--missing-ok", env=env).strip()


def write_commit(repo: Repository, tree: str, parents: Iterable[str]) -> str:
    """Write a commit of a tree, and return its id."""
    arguments = ["commit-tree", "--no-gpg-sign", "-m", "Uncommitted work", tree]
    for parent in parents:
        arguments += ["-p", parent]
    return repo.git.run(*arguments, env=writing_env(repo) | _IDENTITY).strip()


def write_unstored_blobs(repo: Repository, blobs: list[str]) -> None:
    """Write those of the blobs that are not in git's database, such as uncommitted files."""
    env = writing_env(repo)
    paths = []
    contents = []
    for blob in blobs:
        source = repo.objects.unstored.get(blob)
        if isinstance(source, str):
            paths.append(source)
        elif isinstance(source, bytes):
            contents.append(source)

    for start in range(0, len(paths), _PATHS_PER_COMMAND):
        batch = paths[start : start + _PATHS_PER_COMMAND]
        repo.git.run("hash-object", "-w", "--", *batch, env=env)
    for content in contents:
        repo.git.run("hash-object", "-w", "--stdin", stdin=content, env=env)
