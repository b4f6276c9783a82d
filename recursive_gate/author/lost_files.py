"""For `restore`: brings back the rest of a run's record, such as its evidence and signatures.

Nothing seals these files, so they come from the last commit that had them. git writes them, since
evidence may be large, binary or kept in LFS.
"""

from __future__ import annotations

from collections.abc import Iterator

from recursive_gate.files import STEM, File, basename
from recursive_gate.model.approval import signature_path
from recursive_gate.repo import staging
from recursive_gate.repo.snapshot import Snapshot
from recursive_gate.runs.kinds import ADDENDUM, PHASE, RECEIPT
from recursive_gate.runs.member import Member
from recursive_gate.runs.run import Run
from recursive_gate.views.workspace import Workspace


def restore_lost_files(workspace: Workspace, run: Run) -> list[str]:
    """Write and stage the files that the run has lost, and return their paths."""
    repo = workspace.session.repo
    restored: list[str] = []
    seen = {member.path for member in run.members if member.seal}
    for commit in _commits_to_search(workspace, run):
        paths = []
        for path, file in _files_of(run, workspace.session.commit_snapshot(commit)):
            if path not in seen and _is_lost(workspace, run, path, file):
                paths.append(path)
            seen.add(path)
        if paths:
            staging.require_unlocked_index(repo)
            staging.check_out(repo, commit, paths)
            restored += paths
    return restored


def last_text(workspace: Workspace, run: Run, path: str) -> bytes | None:
    """Return what a deleted document held in the last commit that had it, if that is known."""
    texts = workspace.session.texts
    location = workspace.store.locator.locate(path)
    assert location
    for commit in _commits_to_search(workspace, run):
        file = workspace.session.commit_snapshot(commit).file(path)
        if file and texts.document(location, file).readable:
            return texts.data(file.blob)
    return None


def deleted_documents(run: Run) -> list[Member]:
    """Return the run's sealed documents that are gone, and have not merely moved."""
    deleted = []
    for member in run.members:
        if member.seal and member.document is None and not member.seal.moved_to:
            deleted.append(member)
    return deleted


def _commits_to_search(workspace: Workspace, run: Run) -> list[str]:
    """Return the commits that may hold the lost files, best first.

    Older ones are left alone: a file that an earlier change took out may have held a secret.
    """
    commits = [workspace.snapshot.commit]
    for member in deleted_documents(run):
        if member.version.commit:
            deletion = workspace.session.repo.objects.commit(member.version.commit)
            commits.append(deletion.first_parent)
    commits.append(workspace.range.fork.base)
    return [commit for commit in dict.fromkeys(commits) if commit]


def _files_of(run: Run, snapshot: Snapshot) -> Iterator[tuple[str, File]]:
    """Yield the run's files in a commit. For a run without a folder, only its signatures."""
    if not run.folder.endswith(STEM):
        yield from snapshot.files_under(run.folder)
        return

    # A run without a folder shares `approvals/` with others. A signature is named after its text.
    digests = [member.seal.digest[:12] for member in run.members if member.seal]
    for path, file in snapshot.files_under(signature_path(run.folder, "").rstrip("/")):
        if any(digest in basename(path) for digest in digests):
            yield path, file


def _is_lost(workspace: Workspace, run: Run, path: str, file: File) -> bool:
    """Return whether `file` should be put back at `path`."""
    present = workspace.snapshot.file(path)
    if present == file:
        return False
    if workspace.index.file(path) not in (present, file):
        return False  # Putting it back would lose work that is in no commit.

    # A draft is its author's to delete, unless it went with the sealed documents.
    location = workspace.store.locator.locate(path)
    if location and location.kind == RECEIPT:
        return False
    if location and location.kind in (PHASE, ADDENDUM):
        return present is None and bool(deleted_documents(run))

    if present is None:
        return True
    # Reverting a follow-up does not delete a log or a signature, but brings back an older one.
    return workspace.session.repo.is_reverting() and workspace.index.file(path) == present
