"""Lets git write temporary objects outside the repository, so that a check leaves none in it."""

from __future__ import annotations

import os
from collections.abc import Mapping

from recursive_gate.repo.repository import Repository

_PATHS_PER_COMMAND = 100


def create_object_directory(repo: Repository, scratch: str) -> dict[str, str]:
    """Return an environment in which git reads the repository's objects but writes to `scratch`."""
    # In a pre-receive hook, this variable points at the objects of the push.
    objects = os.environ.get("GIT_OBJECT_DIRECTORY") or os.path.join(repo.common_dir, "objects")
    os.mkdir(os.path.join(scratch, "info"))
    with open(os.path.join(scratch, "info", "alternates"), "wb") as file:
        file.write(os.fsencode(os.path.abspath(objects)) + b"\n")
    return {"GIT_OBJECT_DIRECTORY": scratch}


def write_unstored_blobs(repo: Repository, blobs: list[str], env: Mapping[str, str]) -> None:
    """Write those of the blobs that are not in git's database, such as uncommitted files."""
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
