"""Asks git which commits changed a file or one of its lines, under whatever name it had then."""

from __future__ import annotations

from typing import NamedTuple

from recursive_gate.files import UNCOMMITTED
from recursive_gate.repo.git import decode, encode
from recursive_gate.repo.renames import RENAME_LIMIT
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
