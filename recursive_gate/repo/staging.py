"""Reads and writes single entries of the index, in a way that also works in a sparse checkout."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence

from recursive_gate.errors import GateError
from recursive_gate.files import File
from recursive_gate.repo.git import LITERAL_PATHS, encode
from recursive_gate.repo.repository import Repository

# The tags of `git ls-files -v` for skip-worktree (S), assume-unchanged (h), and both (s).
_UNWATCHED_TAGS = "Ssh"


def unwatched_files(repo: Repository) -> dict[str, File]:
    """Return the tracked files that git does not look for on disk, by path.

    These are the files outside a sparse checkout, and any that the user has marked skip-worktree
    or assume-unchanged.
    """
    files = {}
    output = repo.git.run("ls-files", "-z", "-v", "--stage")
    for entry in output.split("\0")[:-1]:
        if entry[0] in _UNWATCHED_TAGS:
            fields, _, path = entry.partition("\t")
            _tag, mode, blob, _stage = fields.split(" ")
            files[path] = File(mode, blob)
    return files


def is_sparse(repo: Repository) -> bool:
    """Return whether the working tree is a sparse checkout."""
    value = repo.git.run("config", "--bool", "core.sparseCheckout", accept=(0, 1))
    return value.strip() == "true"


def require_unlocked_index(repo: Repository) -> None:
    """Raise GateError if another git command has locked the index."""
    index_file = os.environ.get("GIT_INDEX_FILE") or os.path.join(repo.git_dir, "index")
    lock_file = os.path.join(repo.top, f"{index_file}.lock")
    if os.path.lexists(lock_file):
        raise GateError(
            f"nothing was written, because {lock_file} exists",
            "wait for the other git command to end, or delete that file if none is running; "
            "then try again",
        )


def clear_unwatched_flags(repo: Repository, paths: Sequence[str]) -> None:
    """Clear the skip-worktree and assume-unchanged flags of these paths.

    `git add` and `git commit -a` ignore a file with either flag, whatever it contains.
    """
    if not paths:
        return
    for option in ("--no-skip-worktree", "--no-assume-unchanged"):
        repo.git.run("update-index", option, "-z", "--stdin", stdin=_nul_terminated(paths))


def stage(repo: Repository, paths: Sequence[str]) -> list[str]:
    """Stage these paths, and return those that were left out because git ignores them.

    This avoids `git add`, which would also leave out any path outside a sparse checkout.
    """
    ignored = _ignored_paths(repo, paths)
    to_stage = [path for path in paths if path not in ignored]
    options = ("--add", "--remove", "--replace", "-z", "--stdin")
    repo.git.run("update-index", *options, stdin=_nul_terminated(to_stage))
    return ignored


def check_out(repo: Repository, commit: str, paths: Sequence[str]) -> None:
    """Write these files as `commit` has them, on disk and in the index."""
    options = ("--ignore-skip-worktree-bits", "--pathspec-from-file=-", "--pathspec-file-nul")
    stdin = _nul_terminated(paths)
    repo.git.run(
        "restore",
        f"--source={commit}",
        "--staged",
        "--worktree",
        *options,
        stdin=stdin,
        env=LITERAL_PATHS,
    )


def _ignored_paths(repo: Repository, paths: Sequence[str]) -> list[str]:
    # The `./` keeps git from reading a leading colon as pathspec magic.
    stdin = _nul_terminated(f"./{path}" for path in paths)
    output = repo.git.run("check-ignore", "-z", "--stdin", stdin=stdin, accept=(0, 1))
    return [path.removeprefix("./") for path in output.split("\0")[:-1]]


def _nul_terminated(paths: Iterable[str]) -> bytes:
    return encode("".join(f"{path}\0" for path in paths))
