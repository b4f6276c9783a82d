"""Reads and writes single entries of the index, in a sparse checkout too."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence

from recursive_gate.errors import GateError
from recursive_gate.files import File
from recursive_gate.repo.git import encode
from recursive_gate.repo.repository import Repository


def off_disk(repo: Repository) -> dict[str, File]:
    """The tracked files that git need not keep on disk: those outside a sparse checkout, or marked to be overlooked."""
    files = {}
    for entry in repo.git.run("ls-files", "-z", "-v", "--stage").split("\0")[:-1]:
        if entry[0] in "Ssh":
            fields, _, path = entry.partition("\t")
            _, mode, blob, _ = fields.split(" ")
            files[path] = File(mode, blob)
    return files


def is_sparse(repo: Repository) -> bool:
    return repo.git.run("config", "--bool", "core.sparseCheckout", accept=(0, 1)).strip() == "true"


def require_unlocked_index(repo: Repository) -> None:
    index = os.environ.get("GIT_INDEX_FILE") or os.path.join(repo.git_dir, "index")
    lock = os.path.join(repo.top, f"{index}.lock")
    if os.path.lexists(lock):
        remedy = "wait for the other git command to end, or delete that file if none is running; then try again"
        raise GateError(f"nothing was written, because {lock} exists", remedy)


def stop_overlooking(repo: Repository, paths: Sequence[str]) -> None:
    """`git add` and `git commit -a` pass over a marked file, whatever it holds."""
    for option in ("--no-skip-worktree", "--no-assume-unchanged") if paths else ():
        repo.git.run("update-index", option, "-z", "--stdin", stdin=_listed(paths))


def stage(repo: Repository, paths: Sequence[str]) -> list[str]:
    """Returns the paths that were left out because git ignores them.

    `git add` would also leave out whatever is outside a sparse checkout.
    """
    # The `./` keeps a leading colon from being read as an option of the path.
    question = _listed(f"./{path}" for path in paths)
    answer = repo.git.run("check-ignore", "-z", "--stdin", stdin=question, accept=(0, 1))
    ignored = [path.removeprefix("./") for path in answer.split("\0")[:-1]]
    wanted = [path for path in paths if path not in ignored]
    repo.git.run("update-index", "--add", "--remove", "--replace", "-z", "--stdin", stdin=_listed(wanted))
    return ignored


def _listed(paths: Iterable[str]) -> bytes:
    return encode("".join(f"{path}\0" for path in paths))
