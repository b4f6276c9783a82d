"""Asks git which commits changed a file or one of its lines, under whatever name it had then."""

from __future__ import annotations

from collections.abc import Collection
from typing import NamedTuple

from recursive_gate.files import UNCOMMITTED
from recursive_gate.repo.git import decode, encode
from recursive_gate.repo.renames import RENAME_LIMIT, find_renames
from recursive_gate.repo.repository import Repository
from recursive_gate.repo.snapshot import Snapshot


class Touch(NamedTuple):
    commit: str
    path: str  # The file's name in that commit.


def touches_of_file(repo: Repository, tip: str, path: str) -> list[Touch]:
    """In no order. `git log --follow` would lose the commits of a branch that ran beside a rename."""
    touches: dict[Touch, None] = {}
    pending = [(tip, path)]
    while pending:
        start, name = pending.pop()
        commits = repo.walks.touching([], [start], [name])
        for commit in commits:
            touch = Touch(commit, name)
            if touch in touches:
                continue
            touches[touch] = None
            parent = repo.objects.commit(commit).first_parent
            if parent and (old_name := _name_before(repo, parent, touch)):
                pending.append((parent, old_name))
    return list(touches)


def touch_of_line(repo: Repository, path: str, line: int) -> Touch:
    """The commit that last changed a line, which is counted as it stands on disk if there is a working tree."""
    revision = () if repo.has_work_tree else ("HEAD",)
    options = ("--porcelain", "--no-textconv", f"-L{line},{line}")
    blame = repo.git.run("blame", *options, *revision, "--", path).split("\n")
    commit = blame[0].partition(" ")[0]
    if not commit.strip("0"):
        return Touch(UNCOMMITTED, path)
    name = next(field for field in blame if field.startswith("filename ")).removeprefix("filename ")
    return Touch(commit, _unquoted(name))


def later_names(repo: Repository, tip: str, paths: Collection[str]) -> dict[str, str]:
    """For those of `paths` that are gone because `tip` or a first parent renamed them: the name that each has now."""
    tree = Snapshot(repo, tip)
    names = {path: path for path in paths if path.isprintable() and not tree.file(path)}
    found = {}
    tried: set[str] = set()
    while names:
        tried.update(names.values())
        new_names = _last_renames(repo, tip, set(names.values()))
        names = {path: new_names[name] for path, name in names.items() if name in new_names}
        found.update({path: name for path, name in names.items() if tree.file(name)})
        names = {path: name for path, name in names.items() if path not in found and name not in tried}
    return found


def _last_renames(repo: Repository, tip: str, paths: set[str]) -> dict[str, str]:
    """The new name of each path whose last deletion was a rename."""
    new_names = {}
    commits = repo.objects.commits(repo.walks.touching(["--first-parent"], [tip], paths))
    for deltas in list(repo.changes_of(commits)):
        if deleted := paths.intersection(delta.path for delta in deltas if not delta.new):
            paths = paths - deleted
            new_names.update({old: new for new, old in find_renames(repo, deltas).old_names.items() if old in deleted})
    return new_names


def _name_before(repo: Repository, parent: str, touch: Touch) -> str | None:
    if Snapshot(repo, parent).file(touch.path):
        return None
    deltas = repo.changes(parent, touch.commit)
    if all(delta.new for delta in deltas):
        return None
    options = ("-r", "-z", "--name-status", "-M", f"-l{RENAME_LIMIT}", "--diff-filter=R")
    fields = repo.git.run("diff-tree", *options, parent, touch.commit).split("\0")
    return dict(zip(fields[2::3], fields[1::3], strict=True)).get(touch.path)


def _unquoted(name: str) -> str:
    """git writes an unusual name as a C string."""
    if not name.startswith('"'):
        return name
    return decode(encode(name[1:-1]).decode("unicode_escape").encode("latin-1"))
