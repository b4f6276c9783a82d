"""`addendum --from-edit`: turns an edit of a locked document into the contents of an addendum."""

from __future__ import annotations

import re
from typing import NamedTuple

from recursive_gate.author import restore
from recursive_gate.author.disk import WritePlan
from recursive_gate.author.formatting import fenced_diff
from recursive_gate.author.unlisted_files import anchor_at_root
from recursive_gate.documents import edits, header
from recursive_gate.documents.file_lists import read_listing
from recursive_gate.documents.text import to_text
from recursive_gate.errors import Refusal, Unreadable
from recursive_gate.model.coverage import Claim, Coverage
from recursive_gate.runs.member import Member
from recursive_gate.runs.run import Run
from recursive_gate.views.workspace import Workspace
from recursive_gate.wording import command

# A whole line that holds one field of the lock, such as "Status: `LOCKED`".
_LOCK_LINE = re.compile(
    r"""
    ^[-*> \t]*+                                       # A bullet, emphasis or a quote.
    (?: status      \W++ (?:draft|locked)
      | lock[ _]?hash \W++ (?:[0-9a-f]{64}|pending)
      | locked[ _]?at \W++ [-+:.\dTZ]++               # 2026-01-01T09:30:00Z
    )
    [`"'* \t]*+ \n
    """,
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)


class Correction(NamedTuple):
    """What an addendum changes about a locked document."""

    markdown: str  # The edit as a diff. Empty if the text stays as it is.
    listed: list[str]  # The files to add to the run's lists.
    retracted: list[str]  # The entries to withdraw from them.


def extract_correction(
    workspace: Workspace, plan: WritePlan, run: Run, member: Member
) -> Correction:
    """Plan to restore the document's sealed text, and return the edit that this removes."""
    data = _read_edited(workspace, plan, run, member)
    sealed = restore.approved_text(workspace, run, member)
    try:
        edited = to_text(data)
        sealed_entries = _firm_entries(run, member, sealed)
        edited_entries = _firm_entries(run, member, edited)
    except Unreadable as error:
        raise restore.unreadable_refusal(member, error) from None
    restore.restore_member(workspace, plan, run, member)
    restore.mention_restored_receipts(plan)

    # Reopening or rehashing a document is not a correction.
    sealed = _LOCK_LINE.sub("", sealed)
    edited = _LOCK_LINE.sub("", edited)
    if sealed == edited:
        return Correction("", [], [])

    diff = fenced_diff(edits.unified_diff(sealed, edited))
    markdown = f"Read `{member.name}` with these lines changed:\n\n{diff}"

    # An old edit may name files that have since gone, so list only those of this change again.
    unlisted = []
    if edited_entries:
        unlisted = workspace.with_files(plan.contents).unlisted_files()
    listed = _files_named_by(workspace, run, member, unlisted)

    retracted = []
    if _is_added_by_this_change(workspace, member):
        retracted = [entry for entry in sealed_entries if entry not in edited_entries]
    return Correction(markdown, listed, retracted)


def _read_edited(workspace: Workspace, plan: WritePlan, run: Run, member: Member) -> bytes:
    """Return the edited document from the working tree, or else from the index."""
    if member.seal is None:
        lock = command("lock", member.path)
        raise Refusal(
            f"{member.path} has no sealed text to go back to",
            f"no commit has it with a valid lock, so lock it as it is with `{lock}`",
        )

    if member.altered:
        restore.require_not_waived(workspace, run, member, "an addendum")
        data = plan.read(member.path)
    else:
        data = restore.staged_edit(workspace, member)

    if not data:
        raise restore.no_edit_refusal(member, is_gone=member.altered or data is not None)
    return data


def _firm_entries(run: Run, member: Member, text: str) -> list[str]:
    """Return the entries that `text`, a version of the document, definitely lists as changed."""
    if not run.counts_file_list_of(member):
        return []
    listing = read_listing(header.parse(text))
    return [entry.text for entry in listing.entries if entry.is_claimed]


def _files_named_by(workspace: Workspace, run: Run, member: Member, files: list[str]) -> list[str]:
    """Return those of `files` that the edited document's list covers."""
    entries = workspace.change.head.listing(member).entries
    claims = [Claim(run, member, entry) for entry in entries]
    covered = Coverage(claims, workspace.change.deltas, workspace.snapshot).claims
    return anchor_at_root([path for path in files if path in covered], run)


def _is_added_by_this_change(workspace: Workspace, member: Member) -> bool:
    return any(added.path == member.path for _, added in workspace.change.added_documents)
