"""Reads the working tree as a snapshot, without changing the index or storing any object."""

from __future__ import annotations

import os
import stat
from collections.abc import Callable, Iterator

from recursive_gate.files import EXECUTABLE, REGULAR, SUBMODULE, SYMLINK, Delta, File
from recursive_gate.repo.diffs import parse_raw
from recursive_gate.repo.git import encode
from recursive_gate.repo.repository import Repository
from recursive_gate.repo.snapshot import Snapshot, require_work_tree

# The tags that `git ls-files -v` puts before each path.
_WATCHED_TAGS = "HM"  # Tracked or unmerged, and so already covered by `git diff-index`.
_SKIP_WORKTREE_TAGS = "Ss"
_UNTRACKED_TAG = "?"


def working_tree(repo: Repository, include_untracked: Callable[[str], bool]) -> Snapshot:
    """Return a snapshot of the files as they are on disk.

    An untracked file is included if git does not ignore it and `include_untracked` accepts it.
    """
    require_work_tree(repo)
    head = Snapshot(repo, repo.head())
    deltas = _tracked_changes(head)

    # The modes of the files whose ids we have to compute, by path.
    unhashed = {}
    for path, delta in deltas.items():
        # git reports an id of zeros where it has not read the content.
        if delta.new and not delta.new.blob.strip("0"):
            unhashed[path] = delta.new.mode

    for path, mode in _unwatched_files(repo, include_untracked):
        old = deltas[path].old if path in deltas else head.file(path)
        deltas[path] = Delta(path, old, None)
        if mode:
            unhashed[path] = _mode_to_record(old, mode)

    for path, file in _hash_files(repo, unhashed).items():
        old = deltas[path].old
        deltas[path] = Delta(path, old, file)
        if old != file and file.is_regular:
            repo.objects.unstored[file.blob] = repo.disk_path(path)

    changed = [delta for delta in deltas.values() if delta.old != delta.new]
    return Snapshot(repo, head.commit, changed, "the working tree")


def _tracked_changes(head: Snapshot) -> dict[str, Delta]:
    """Return the tracked files that git thinks may differ from HEAD, by path."""
    repo = head.repo
    options = ("--raw", "-z", "--no-abbrev", "--no-renames", "--ignore-submodules=dirty")
    output = repo.git.run("diff-index", *options, repo.tree_of(head.commit), "--")
    return {delta.path: delta for delta in parse_raw(output)}


def _unwatched_files(
    repo: Repository, include_untracked: Callable[[str], bool]
) -> Iterator[tuple[str, str | None]]:
    """Yield the path and mode of each file that `git diff-index` does not look at on disk.

    These are untracked, marked assume-unchanged, or outside a sparse checkout. The mode is None
    for a file that has been deleted.
    """
    output = repo.git.run("ls-files", "-z", "-v", "--cached", "--others", "--exclude-standard")
    for entry in output.split("\0")[:-1]:
        tag = entry[0]
        if tag in _WATCHED_TAGS:
            continue
        path = entry[2:].rstrip("/")
        is_untracked = tag == _UNTRACKED_TAG
        if is_untracked and not include_untracked(path):
            continue

        mode = _mode_on_disk(repo.disk_path(path))
        may_be_absent = is_untracked or tag in _SKIP_WORKTREE_TAGS
        if mode is None and may_be_absent:
            continue
        yield path, mode


def _mode_on_disk(path: str) -> str | None:
    """Return the git mode of a path, or None if it is nothing that git can track."""
    try:
        mode = os.lstat(path).st_mode
    except (FileNotFoundError, NotADirectoryError):
        return None
    if stat.S_ISLNK(mode):
        return SYMLINK
    if stat.S_ISDIR(mode) and os.path.lexists(os.path.join(path, ".git")):
        return SUBMODULE
    if not stat.S_ISREG(mode):
        return None
    if mode & stat.S_IXUSR:
        return EXECUTABLE
    return REGULAR


def _mode_to_record(old: File | None, mode_on_disk: str) -> str:
    """Return the mode on disk, but ignore a change to only the executable bit."""
    if old and old.is_regular and mode_on_disk in (REGULAR, EXECUTABLE):
        return old.mode
    return mode_on_disk


def _hash_files(repo: Repository, modes: dict[str, str]) -> dict[str, File]:
    """Return each path as a File, with the id that `git add` would give it."""
    files = {}
    regular_paths = []
    for path, mode in modes.items():
        on_disk = repo.disk_path(path)
        if mode == SUBMODULE:
            files[path] = File(mode, "0" * len(repo.empty_tree))
        elif os.path.islink(on_disk):
            target = os.fsencode(os.readlink(on_disk))
            files[path] = File(SYMLINK, repo.object_id("blob", target))
        else:
            regular_paths.append(path)

    if regular_paths:
        stdin = b"".join(_quoted_line(path) for path in regular_paths)
        blobs = repo.git.run("hash-object", "--stdin-paths", stdin=stdin).split()
        for path, blob in zip(regular_paths, blobs, strict=True):
            files[path] = File(modes[path], blob)
    return files


def _quoted_line(path: str) -> bytes:
    """Return a path as a C-style quoted line, so that it may contain a newline."""
    for character, escaped in (("\\", "\\\\"), ('"', '\\"'), ("\n", "\\n"), ("\r", "\\r")):
        path = path.replace(character, escaped)
    return encode(f'"{path}"\n')
