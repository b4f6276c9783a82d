"""Checks that a signed waiver about code is used for the change that it was signed for.

A finding's fingerprint holds only a file's new content. That is enough for an unsigned waiver,
which has to land first. A signed one is for one change, from one content and mode to another, and
is spent once that change has landed.
"""

from __future__ import annotations

from collections.abc import Sequence

from recursive_gate.approvals.waivers import as_read_back, signed_waiver
from recursive_gate.changes.ranges import LoadedRange
from recursive_gate.files import WAIVERS_FILE, Delta, File
from recursive_gate.policy.config import WaivedChange, Waiver
from recursive_gate.repo.file_versions import commits_changing
from recursive_gate.repo.first_parent_log import first_parent_commits_changing
from recursive_gate.store.session import Session


def covers_change(
    loaded: LoadedRange, waiver: Waiver, deltas: Sequence[Delta], commit: str | None
) -> bool:
    """Return whether a signed waiver is for these changes, and was not spent before the range.

    `commit` is the one that made them, if the range is judged commit by commit.
    """
    if waiver.changes:
        signed_changes = set(waiver.changes)
        if not all(_is_signed(loaded, signed_changes, delta, commit) for delta in deltas):
            return False

    base = loaded.range.fork.base
    return base is None or not _is_spent(loaded.session, waiver, deltas, base)


def _is_signed(
    loaded: LoadedRange, signed_changes: set[WaivedChange], delta: Delta, commit: str | None
) -> bool:
    """Return whether a file's change is one of those that the waiver was signed for."""
    path = as_read_back(delta.path)
    if WaivedChange.of(Delta(path, delta.old, delta.new)) in signed_changes:
        return True
    for old in _possible_starts(loaded, delta.path, commit):
        if WaivedChange.of(Delta(path, old, delta.new)) in signed_changes:
            return True
    return False


def _possible_starts(loaded: LoadedRange, path: str, end: str | None) -> list[File | None]:
    """Return what a file held before each plain commit that changes it, up to the commit `end`.

    git does not record where a rebased branch began, so any of these may be what was signed.
    """
    commit_range = loaded.range
    if not commit_range.steps or not commit_range.head.commit:
        return []
    repo = loaded.session.repo
    if end and len(repo.objects.commit(end).parents) > 1:
        return []  # A merge is a whole pull request, so its start is known.

    options = ["--first-parent", "--no-merges"]
    if commit_range.fork.base:
        options.append(f"^{commit_range.fork.base}")
    commits = repo.walks.commits_touching(options, [end or commit_range.head.commit], [path])

    files = []
    for commit in repo.objects.commits(commits):
        files.append(loaded.session.commit_snapshot(commit.first_parent).file(path))
    return files


def _is_spent(session: Session, waiver: Waiver, deltas: Sequence[Delta], tip: str) -> bool:
    """Return whether the waived change has already landed, in a commit up to `tip`.

    Only commits after the signing count. A waiver from release 0.2.0 records no base, so for it the
    search starts at the commit that added it.
    """
    if waiver.changes:
        since: str | None = waiver.base
    else:
        arrival = _first_commit_with(session, waiver, tip)
        if arrival is None:
            return False
        since = session.repo.objects.commit(arrival).first_parent
    if since == tip:
        return False

    for commit in commits_changing(session.repo, [delta.path for delta in deltas], tip, since):
        snapshot = session.commit_snapshot(commit)
        if all(_blob(snapshot.file(delta.path)) == _blob(delta.new) for delta in deltas):
            return True
    return False


def _first_commit_with(session: Session, waiver: Waiver, tip: str) -> str | None:
    """Return the commit that first brought a signed waiver to the branch that ends at `tip`."""
    message = signed_waiver(waiver).message
    for commit in first_parent_commits_changing(session.repo, tip, WAIVERS_FILE):
        for other in session.lenient_policy(session.commit_snapshot(commit)).waivers:
            if other.signature and signed_waiver(other).message == message:
                return commit
    return None


def _blob(file: File | None) -> str | None:
    if file is None:
        return None
    return file.blob
