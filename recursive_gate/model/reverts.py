"""Recognises a run whose code was reverted, as the manual's recipe records it."""

from __future__ import annotations

from recursive_gate.model.change import Side
from recursive_gate.model.readings import read_entry
from recursive_gate.runs.member import Member
from recursive_gate.runs.paths import is_in_recursive_folder
from recursive_gate.runs.run import Run


def find_revert(run: Run, side: Side) -> Member | None:
    """Return the locked addendum that reverts the run, or None if its code stands.

    Such an addendum starts a line with `Reverted:`, and lists most of the summary's files. So
    "Reverted: the rename" on a few of them does not count. A later addendum that lists most of them
    again brings the work back.
    """
    summary = run.member_for("summary")
    addenda = [member for member in run.file_list_members if member in run.addenda]
    if summary is None or not any(_says_reverted(addendum) for addendum in addenda):
        return None

    summary_files = _listed_files(run, summary, side)
    for addendum in reversed(addenda):
        shared_files = summary_files & _listed_files(run, addendum, side)
        if addendum.locked and len(shared_files) * 2 > len(summary_files):
            return addendum if _says_reverted(addendum) else None
    return None


def _says_reverted(addendum: Member) -> bool:
    document = addendum.locked_document
    return document is not None and document.reverted_line is not None


def _listed_files(run: Run, member: Member, side: Side) -> set[str]:
    """Return the paths that a document claims to change, without the workflow's own files."""
    files = set()
    for entry in side.listing(member).entries:
        paths = read_entry(entry.text, run.home, run.folder).paths
        if not entry.is_claimed or not paths:
            continue
        if not run.contains_path(paths[0]) and not is_in_recursive_folder(paths[0]):
            files.add(paths[0])
    return files
