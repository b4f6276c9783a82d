"""The working tree as a snapshot, read without touching the index or storing an object."""

from __future__ import annotations

import os
import stat
from collections.abc import Callable

from recursive_gate.files import EXECUTABLE, REGULAR, SUBMODULE, SYMLINK, Delta, File
from recursive_gate.repo.diffs import parse_raw
from recursive_gate.repo.git import encode
from recursive_gate.repo.repository import Repository
from recursive_gate.repo.snapshot import Snapshot, require_work_tree


def working_tree(repo: Repository, counts: Callable[[str], bool]) -> Snapshot:
    """Tracked files as they are on disk, and the untracked ones that git does not ignore and that `counts`."""
    require_work_tree(repo)
    head = Snapshot(repo, repo.head())
    options = ("--raw", "-z", "--no-abbrev", "--no-renames", "--ignore-submodules=dirty")
    raw = repo.git.run("diff-index", *options, repo.tree_of(head.commit), "--")
    deltas = {delta.path: delta for delta in parse_raw(raw)}
    # git gives an id of zeros where it has not looked at the content.
    unread = {path: delta.new.mode for path, delta in deltas.items() if delta.new and not delta.new.blob.strip("0")}

    for entry in repo.git.run("ls-files", "-z", "-v", "--cached", "--others", "--exclude-standard").split("\0")[:-1]:
        tag = entry[0]
        if tag in "HM":
            continue
        path = entry[2:].rstrip("/")
        if tag == "?" and not counts(path):
            continue
        # What is left is untracked, marked assume-unchanged, or outside a sparse checkout.
        mode = _mode_on_disk(repo.on_disk(path))
        if mode is None and tag in "Ss?":
            continue
        old = deltas[path].old if path in deltas else head.file(path)
        deltas[path] = Delta(path, old, None)
        if mode:
            keeps_mode = old and old.is_regular and mode in (REGULAR, EXECUTABLE)
            unread[path] = old.mode if old and keeps_mode else mode

    for path, file in _identify(repo, unread).items():
        delta = deltas[path] = deltas[path]._replace(new=file)
        if delta.old != file and file.is_regular:
            repo.objects.unstored[file.blob] = repo.on_disk(path)
    changed = [delta for delta in deltas.values() if delta.old != delta.new]
    return Snapshot(repo, head.commit, changed, "the working tree")


def _mode_on_disk(path: str) -> str | None:
    try:
        mode = os.lstat(path).st_mode
    except (FileNotFoundError, NotADirectoryError):
        return None
    if stat.S_ISLNK(mode):
        return SYMLINK
    if stat.S_ISDIR(mode):
        return SUBMODULE if os.path.lexists(os.path.join(path, ".git")) else None
    if not stat.S_ISREG(mode):
        return None
    return EXECUTABLE if mode & stat.S_IXUSR else REGULAR


def _identify(repo: Repository, modes: dict[str, str]) -> dict[str, File]:
    """The ids that `git add` would give these files."""
    files = {}
    regular = []
    for path, mode in modes.items():
        on_disk = repo.on_disk(path)
        if mode == SUBMODULE:
            files[path] = File(mode, "0" * len(repo.empty_tree))
        elif os.path.islink(on_disk):
            files[path] = File(SYMLINK, repo.object_id("blob", os.fsencode(os.readlink(on_disk))))
        else:
            regular.append(path)
    if regular:
        blobs = repo.git.run("hash-object", "--stdin-paths", stdin=b"".join(map(_quoted_line, regular))).split()
        files.update((path, File(modes[path], blob)) for path, blob in zip(regular, blobs, strict=True))
    return files


def _quoted_line(path: str) -> bytes:
    for plain, escaped in (("\\", "\\\\"), ('"', '\\"'), ("\n", "\\n"), ("\r", "\\r")):
        path = path.replace(plain, escaped)
    return encode(f'"{path}"\n')
