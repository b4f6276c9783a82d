"""Follows a file through renames: which commits changed it, and what it is called now."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from recursive_gate.files import UNCOMMITTED, join
from recursive_gate.repo.git import decode, encode
from recursive_gate.repo.renames import RENAME_LIMIT, find_renames
from recursive_gate.repo.repository import Repository
from recursive_gate.repo.snapshot import Snapshot


class FileCommit(NamedTuple):
    """A commit that changed a file."""

    commit: str
    path: str  # The file's name in that commit.


def commits_of_file(repo: Repository, tip: str, path: str) -> list[FileCommit]:
    """Return the commits that changed a file, under any of its names, in no particular order.

    `git log --follow` would lose the commits of a branch that ran in parallel with a rename.
    """
    touches: dict[FileCommit, None] = {}
    pending = [(tip, path)]
    while pending:
        start, name = pending.pop()
        for commit in repo.walks.commits_touching([], [start], [name]):
            touch = FileCommit(commit, name)
            if touch in touches:
                continue
            touches[touch] = None

            parent = repo.objects.commit(commit).first_parent
            if not parent:
                continue
            old_name = _renamed_from(repo, parent, touch)
            if old_name:
                pending.append((parent, old_name))
    return list(touches)


def _renamed_from(repo: Repository, parent: str, touch: FileCommit) -> str | None:
    """Return the file's name in `parent`, if the commit renamed it."""
    # A rename adds this path and deletes another. Both are cheaper to rule out than to ask git.
    if Snapshot(repo, parent).file(touch.path):
        return None
    if all(delta.new for delta in repo.changes(parent, touch.commit)):
        return None

    options = ("-r", "-z", "--name-status", "-M", f"-l{RENAME_LIMIT}", "--diff-filter=R")
    # Each rename is three fields: a status such as "R100", the old name and the new name.
    fields = repo.git.run("diff-tree", *options, parent, touch.commit).split("\0")
    old_names = dict(zip(fields[2::3], fields[1::3], strict=True))
    return old_names.get(touch.path)


def blame_line(repo: Repository, path: str, line: int) -> FileCommit:
    """Return the commit that last changed a line of the file on disk, or at HEAD if bare."""
    arguments = ["--porcelain", "--no-textconv", f"-L{line},{line}"]
    if not repo.has_work_tree:
        arguments.append("HEAD")
    blame = repo.git.run("blame", *arguments, "--", path).split("\n")

    # git gives a line that is not committed an id of all zeros.
    commit = blame[0].partition(" ")[0]
    if not commit.strip("0"):
        return FileCommit(UNCOMMITTED, path)

    for header in blame:
        if header.startswith("filename "):
            return FileCommit(commit, _unquote(header.removeprefix("filename ")))
    raise AssertionError("git blame --porcelain always names the file")


def _unquote(name: str) -> str:
    """Undo git's quoting, which writes an unusual name as a C string."""
    if not name.startswith('"'):
        return name
    unescaped = encode(name[1:-1]).decode("unicode_escape")
    return decode(unescaped.encode("latin-1"))


def later_names(repo: Repository, tip: str, paths: Collection[str]) -> dict[str, str]:
    """Return the name at `tip` of each path that is gone because it was renamed.

    Only `tip` and its first parents are searched. A file may have been renamed several times.
    """
    tree = Snapshot(repo, tip)
    # For each path that is still missing, the latest name that is known.
    pending = {path: path for path in paths if path.isprintable() and not tree.file(path)}
    present_names = {}
    tried: set[str] = set()
    while pending:
        tried.update(pending.values())
        new_names = _last_renames(repo, tip, set(pending.values()))

        still_missing = {}
        for path, name in pending.items():
            if name not in new_names:
                continue
            new_name = new_names[name]
            if tree.file(new_name):
                present_names[path] = new_name
            elif new_name not in tried:
                still_missing[path] = new_name
        pending = still_missing
    return present_names


def names_in_renamed_folders(repo: Repository, tip: str, paths: Collection[str]) -> dict[str, str]:
    """Return where each path would be at `tip`, if a folder around it is gone by being renamed.

    The path need never have existed: git moves a branch's new files along with their folder.
    """
    tree = Snapshot(repo, tip)
    new_folders: dict[str, str | None] = {}
    new_paths = {}
    for path in paths:
        folder = path.rpartition("/")[0]
        while folder and folder.isprintable() and not tree.file(folder):
            if folder not in new_folders:
                new_folders[folder] = _later_folder(repo, tip, folder)
            new_folder = new_folders[folder]
            if new_folder is not None:
                new_paths[path] = join(new_folder, path.removeprefix(f"{folder}/"))
                break
            folder = folder.rpartition("/")[0]
    return new_paths


def _later_folder(repo: Repository, tip: str, folder: str) -> str | None:
    """Return the folder that now has most of the files which a removed folder last held."""
    commits = repo.walks.commits_touching(["--first-parent", "--max-count=1"], [tip], [folder])
    if not commits:
        return None
    before = Snapshot(repo, repo.objects.commit(commits[0]).first_parent)
    old_paths = [path for path, _ in before.files_under(folder)]

    targets: Counter[str] = Counter()
    for old_path, new_path in later_names(repo, tip, old_paths).items():
        rest = old_path.removeprefix(folder)
        if f"/{new_path}".endswith(rest):
            targets[f"/{new_path}".removesuffix(rest).lstrip("/")] += 1
    if not targets:
        return None
    return targets.most_common(1)[0][0]


def _last_renames(repo: Repository, tip: str, paths: set[str]) -> dict[str, str]:
    """Return the new name of each path whose last deletion was a rename."""
    new_names = {}
    commits = repo.objects.commits(repo.walks.commits_touching(["--first-parent"], [tip], paths))
    # Read all diffs first, since finding renames runs git too.
    for deltas in list(repo.changes_of(commits)):
        deleted = paths.intersection(delta.path for delta in deltas if not delta.new)
        if not deleted:
            continue
        paths = paths - deleted
        for new_name, old_name in find_renames(repo, deltas).old_names.items():
            if old_name in deleted:
                new_names[old_name] = new_name
    return new_names


def deleted_before(repo: Repository, commit: str, paths: Collection[str]) -> set[str]:
    """Return those of `paths` that were deleted in the first-parent history of `commit`."""
    wanted = {path for path in paths if path.isprintable()}
    if not wanted:
        return set()

    commit_ids = repo.walks.commits_touching(["--first-parent"], [commit], wanted)
    deleted = set()
    for deltas in repo.changes_of(repo.objects.commits(commit_ids)):
        for delta in deltas:
            if not delta.new and delta.path in wanted:
                deleted.add(delta.path)
    return deleted
