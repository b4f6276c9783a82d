"""Finds what a document was before a change, also if the change moves it."""

from __future__ import annotations

from recursive_gate.model.change import RunMember, Side
from recursive_gate.runs.member import Member
from recursive_gate.runs.run import Run


def earlier_version(base: Side, run: Run, member: Member) -> RunMember | None:
    """Return the document at `base` that has the member's path, or else its sealed text."""
    old_run = base.run(run.folder)
    if old_run:
        old_member = old_run.member_at(member.path)
        if old_member and old_member.document:
            return old_run, old_member

    digest = member.version.digest
    for folder, lazy_folder in base.record.lazy_folders():
        # Searching the prefixes first avoids loading folders that cannot have the text.
        if digest[:8] not in lazy_folder.digest_prefixes:
            continue
        old_run = base.run(folder)
        assert old_run
        for old_member in old_run.members:
            if old_member.document and old_member.version.digest == digest:
                return old_run, old_member
    return None


def was_finished(base: Side, run: Run) -> bool:
    """Return whether a run without lock headers was already finished at `base`.

    Any edit of such a run, even ticking a box, makes it the owner of the code beside it. A run
    with lock headers takes more code only through an addendum that lists it.
    """
    if run.sealing.has_lock_header:
        return False
    for member in run.phases.values():
        earlier = earlier_version(base, run, member)
        if earlier:
            old_run, _ = earlier
            return old_run.is_finished
    return False
